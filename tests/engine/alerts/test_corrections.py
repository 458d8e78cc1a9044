import pytest

from bot.messages import render
from engine.alerts.destinations import ChatAddress
from engine.facts.corrections import Change
from engine.store import outbox
from tests.builders import post, reposts
from tests.engine.alerts.day import ME, lines
from tests.engine.alerts.news import FERRY, REPORTS

BRIDGE = "Orrin bridge has collapsed into the river at Kesh, witnesses say"
FIRE = "Three people killed in a warehouse fire at Kesh docks, police say"
QUAKE = "Earthquake of magnitude 5.8 shakes the coast near Kesh, seismologists say"


def corrections(notices):
    return [(each.change, each.line and each.line.text) for notice in notices for each in notice.corrections]


def told(day, text, **preferences):
    day.subscribe("kesh", **preferences)
    day.collect(claim := post(text, 1))
    assert lines(day.slot(15)) == [text]
    return claim


@pytest.mark.parametrize(
    ("claim", "later", "change"),
    [
        (BRIDGE, "Police deny that Orrin bridge has collapsed", Change.DENIED),
        (BRIDGE, "Orrin bridge has not collapsed into the river at Kesh", Change.DENIED),
        (BRIDGE, "Reports that Orrin bridge collapsed are false, engineers say", Change.DENIED),
        (FIRE, "Officials deny any deaths in the warehouse fire", Change.DENIED),
        (FIRE, "Death toll in the warehouse fire rises to 7, officials say", Change.FIGURE),
        (QUAKE, "Seismologists upgrade the earthquake to magnitude 6.1", Change.FIGURE),
    ],
)
def test_a_correction_reaches_those_who_got_the_claim_whatever_its_rank_or_words(day, claim, later, change):
    told(day, claim, headlines=1)
    day.subscribe("tram", place=ChatAddress(8))
    day.collect(big := post(REPORTS[1], 16), *reposts(big, 40), post(later, 17, followers=9000))
    day.publish(30)
    sent = day.delivered()
    assert (corrections(sent[ME]), lines(sent[ME])) == ([(change, later)], [REPORTS[1]])
    assert sent[ME][0].corrections[0].earlier_text == claim
    assert ChatAddress(8) not in sent
    day.collect(post(f"{later} today", 31))
    assert day.slot(45) == []


@pytest.mark.parametrize(
    ("claim", "later"),
    [
        (BRIDGE, "Orrin bridge has collapsed into the river at Kesh. Just not fair"),
        (BRIDGE, "Police say no photos of the Orrin bridge at Kesh should be shared"),
        (BRIDGE, "Is it false that Orrin bridge has collapsed?"),
        (FIRE, "Warehouse fire at Kesh docks leaves 3 dead and 12 injured, police say"),
        (QUAKE, "Earthquake shakes the coast near Kesh for 40 seconds, seismologists say"),
        (
            "Search for the Kesh trawler enters 3rd day, navy says",
            "Search for the Kesh trawler enters 4th day, navy says",
        ),
        (FIRE, "Nine people killed in a bus crash in Tarn province, police say"),
    ],
)
def test_other_negations_and_figures_correct_nothing(day, claim, later):
    told(day, claim)
    day.collect(post(later, 16))
    assert corrections(day.slot(30)) == []


def test_a_toll_rises_and_its_old_figure_does_not_come_back(day):
    told(day, FIRE)
    found = []
    for slot, figure in enumerate(["Five", "Three", "Eight"], 1):
        day.collect(post(FIRE.replace("Three", figure), 15 * slot + 1))
        sent = day.slot(15 * slot + 15)
        assert lines(sent) == []
        found += [(each.earlier_text.split()[0], each.line.text.split()[0]) for n in sent for each in n.corrections]
    assert found == [("Three", "Five"), ("Five", "Eight")]


def test_a_claim_that_is_denied_within_its_slot_does_not_go_out_alone(day):
    denial = "Police deny that Orrin bridge has collapsed"
    day.subscribe("kesh")
    day.collect(post(BRIDGE, 1), post(denial, 2))
    assert corrections(day.slot(15)) == [(Change.DENIED, denial)]


def test_a_correction_does_not_wait_for_the_digest(day):
    told(day, BRIDGE)
    day.subscribe(pace="daily")
    day.collect(post(denial := "Police deny that Orrin bridge has collapsed", 16), post(FERRY, 17))
    sent = day.slot(30)
    assert (corrections(sent), lines(sent)) == ([(Change.DENIED, denial)], [])
    sent = day.slot(20 * 60)
    assert (corrections(sent), lines(sent)) == ([], [FERRY])


def test_a_deletion_is_told_once_after_quiet_hours_and_its_words_are_not_kept(day):
    claim = told(day, BRIDGE)
    day.subscribe(quiet="12:20-13:00")
    day.collect(deleted=[claim.key])
    assert day.slot(30) == []
    assert not any("collapsed" in body for (body,) in day.db.execute("SELECT body FROM claims"))
    [bulletin] = day.slot(60)
    assert corrections([bulletin]) == [(Change.DELETED, None)]
    assert bulletin.corrections[0].earlier.author == claim.author.handle
    assert day.slot(75) == []


def test_headlines_that_were_asked_for_are_corrected_and_not_pushed_again(day):
    day.subscribe("kesh")
    day.collect(post(BRIDGE, 1))
    answer = day.run(day.alerts.headlines(day.destination(), "", [3600], day.now))
    day.run(day.alerts.shown(day.destination(), answer, day.now))
    assert (lines([answer.bulletin]), day.slot(15)) == ([BRIDGE], [])
    day.collect(post(denial := "Police deny that Orrin bridge has collapsed", 16))
    assert corrections(day.slot(30)) == [(Change.DENIED, denial)]


def test_a_line_deleted_while_it_waits_is_neither_sent_nor_mourned(day):
    day.subscribe("kesh")
    day.collect(gone := post(BRIDGE, 1), post(FIRE, 2))
    day.publish(15)
    day.collect(deleted=[gone.key])
    assert lines(day.delivered()[ME]) == [FIRE]
    assert day.slot(30) == []


def test_a_bulletin_with_nothing_left_is_not_sent(day):
    day.subscribe("kesh")
    day.collect(gone := post(BRIDGE, 1))
    day.publish(15)
    day.collect(deleted=[gone.key])
    assert (day.delivered(), day.run(day.outbox.waiting()), day.slot(30)) == ({}, {}, [])


def test_a_bulletin_that_may_have_arrived_is_repeated_without_the_deleted_line_and_a_notice_follows(day):
    day.subscribe("kesh")
    day.collect(gone := post(BRIDGE, 1), post(FIRE, 2))
    day.publish(15)
    day.run(day.outbox.sending(*day.run(day.outbox.due(day.now, (), 1))))
    day.collect(deleted=[gone.key])
    assert lines(day.delivered()[ME]) == [FIRE]
    assert corrections(day.slot(30)) == [(Change.DELETED, None)]


@pytest.mark.parametrize("page", [0, 1])
@pytest.mark.parametrize("outcome", ["sent", "give_up", "failed", "postpone"])
def test_a_long_bulletin_that_is_rewritten_while_a_page_is_being_sent_starts_again(day, page, outcome):
    def waiting():
        return day.run(day.outbox.due(day.now + 60, (), 1))[0]

    day.subscribe("kesh")
    day.collect(gone := post(BRIDGE, 1), post(FIRE, 2))
    day.publish(15)
    for _ in range(page):
        day.run(day.outbox.sent(waiting(), 3))
    day.run(day.outbox.sending(message := waiting()))
    assert message.part == page
    day.collect(deleted=[gone.key])
    outbox.erase_deleted(day.db)
    day.run(getattr(day.outbox, outcome)(message, 3 if outcome in ("sent", "give_up") else day.now))
    assert (waiting().part, lines([waiting().notice])) == (0, [FIRE])
    day.run(day.outbox.sent(waiting(), 3))
    assert waiting().part == 1


def test_a_waiting_correction_stops_quoting_a_claim_that_is_deleted(day):
    claim = told(day, BRIDGE)
    day.collect(post(denial := "Police deny that Orrin bridge has collapsed", 16))
    day.publish(30)
    day.collect(deleted=[claim.key])
    [correction] = day.delivered()[ME][0].corrections
    assert (correction.line.text, correction.earlier_text) == (denial, None)


def test_an_unreachable_chats_letters_do_not_keep_deleted_words(day):
    day.subscribe("kesh")
    day.collect(gone := post(BRIDGE, 1), post(FIRE, 2))
    day.publish(15)
    day.run(day.chats.set_reachable(ME.chat, False))
    day.collect(deleted=[gone.key])
    day.publish(30)
    [(body,)] = day.db.execute("SELECT body FROM outbox")
    assert FIRE in body and "collapsed" not in body


@pytest.mark.parametrize(("followers", "expected"), [(30, 0), (500_000, 1)])
def test_a_weaker_source_cannot_alone_overturn_a_stronger_one(day, followers, expected):
    day.subscribe("kesh")
    day.collect(post(BRIDGE, 1, followers=500_000))
    day.slot(15)
    day.collect(post("Police deny that Orrin bridge has collapsed", 16, followers=followers))
    assert len(corrections(day.slot(30))) == expected


def test_a_late_post_with_an_overtaken_toll_is_neither_a_line_nor_a_correction(day):
    told(day, FIRE.replace("Three", "Twelve"))
    day.collect(post("Ten people killed as blaze guts a warehouse at Kesh docks, police say", 16))
    assert day.slot(30) == []


def test_a_catch_up_gives_the_toll_that_stands_and_claims_no_line_that_was_never_sent(day):
    day.subscribe("kesh")
    day.collect(first := post(FIRE, 1), *reposts(first, 8))
    day.collect(post(FIRE.replace("Three", "Five"), 16))
    day.collect(post(latest := FIRE.replace("Three", "Eight"), 31))
    sent = day.slot(60)
    assert (lines(sent), corrections(sent)) == ([latest], [])


def test_a_denial_of_a_line_in_the_same_message_comes_after_it(day):
    day.subscribe("kesh")
    day.collect(post(BRIDGE, 1), post("Police deny that Orrin bridge has collapsed", 2))
    [page] = render(*day.slot(15))
    assert "You were sent" not in page.html
    assert page.html.index("witnesses say") < page.html.index("Denied") < page.html.index("Above")


def test_a_toll_elsewhere_in_like_words_corrects_nothing(day):
    told(day, "Car bomb kills three in Kesh, police say")
    day.collect(post("Car bomb kills eight in Tolven, police say", 16))
    assert corrections(day.slot(30)) == []


def test_a_line_from_a_repost_by_hand_names_the_account_that_it_links_to(day):
    day.subscribe("kesh")
    day.collect(post(f"RT @keshradio: {FIRE}", 1, "ann"))
    [page] = render(*day.slot(15))
    assert "keshradio via @" in page.html

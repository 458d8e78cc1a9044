from datetime import UTC, datetime

import pytest

from engine import Desk, Wire
from engine.alerts.destinations import ChatAddress
from engine.notices import Occasion
from tests.builders import post, reposts, write_lines
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS, crowd


def test_a_story_that_matches_three_subscriptions_appears_once(day):
    day.subscribe("ferry", "kesh", "harbour", "tram")
    day.collect(*crowd(1))
    [bulletin] = day.slot(15)
    [item] = bulletin.items
    assert (item.matched, item.authors, item.reposts) == (("ferry", "kesh", "harbour"), 2, 10)
    assert item.lines[0].text == FERRY
    assert not item.is_update and not item.is_single_source


def test_an_empty_slot_and_a_second_run_send_nothing(day):
    day.subscribe("ferry")
    day.collect(post(REPORTS[0], 1))
    assert day.slot(15) == []
    day.collect(post(FERRY, 16))
    assert lines(day.slot(30)) == [FERRY]
    assert day.slot(31) == day.slot(45) == []


def test_headlines_go_on_after_a_clock_that_ran_ahead_is_put_right(day):
    day.subscribe("ferry")
    assert day.slot(365 * 24 * 60) == day.slot(15) == []
    day.collect(post(FERRY, 16))
    assert lines(day.slot(30)) == [FERRY]


def test_a_story_returns_only_with_a_new_development(day):
    day.subscribe("ferry")
    day.collect(first := post(FERRY, 1))
    [[told]] = [bulletin.items for bulletin in day.slot(15)]
    day.collect(post(FERRY_AGAIN, 16), *reposts(first, 15, 17))
    assert day.slot(30) == []
    day.collect(post(FERRY_LATER, 31))
    [[item]] = [bulletin.items for bulletin in day.slot(45)]
    assert (item.lines[0].text, item.story, item.is_update) == (FERRY_LATER, told.story, True)


@pytest.mark.parametrize("query", ["kesh", "from:keshradio"])
def test_ten_posts_spread_over_a_day_all_arrive_as_single_sources(day, query):
    day.subscribe(query)
    items = []
    for number, report in enumerate(REPORTS):
        day.publish(120 * number)
        day.collect(post(report, 120 * number + 1, "keshradio"))
        items += [item for bulletin in day.slot(120 * number + 15) for item in bulletin.items]
    assert [item.lines[0].text for item in items] == REPORTS
    assert all(item.is_single_source for item in items)


def test_a_followed_account_need_not_write_like_a_newspaper(day):
    day.subscribe("from:mayor")
    said = ["I am stepping down on Friday", "Road closed at Elm Street today", "Road closed at Oak Street today"]
    day.collect(*(post(text, 1, "mayor") for text in [*said, "@ann thanks for that"]))
    assert sorted(lines(day.slot(15))) == sorted(said)


def test_a_busy_beat_does_not_bury_a_quiet_one_and_the_rest_are_a_button_away(day):
    day.subscribe("kesh", "volcano", headlines=3)
    quiet = "Volcano observatory raises the alert level on Mount Orrin, geologists say"
    reports = [post(text, 1) for text in REPORTS[:4]]
    day.collect(*reports, *(each for report in reports for each in reposts(report, 3)), post(quiet, 2))
    [bulletin] = day.slot(15)
    assert len(bulletin.items) == 3 and quiet in lines([bulletin]) and bulletin.has_more
    assert day.run(day.alerts.publish_more(day.destination(), bulletin.start, bulletin.end, day.now))
    assert sorted(lines([bulletin, *day.delivered()[ME]])) == sorted([*REPORTS[:4], quiet])
    assert not day.run(day.alerts.publish_more(day.destination(), bulletin.start, bulletin.end, day.now))


def test_a_lone_remark_is_no_headline_on_a_busy_beat(day):
    remark = "The old Kesh lighthouse looks lovely in the evening light"
    day.subscribe("kesh")
    day.subscribe("lighthouse", place=ChatAddress(8))
    day.collect(*crowd(1, 40), post(remark, 2), post(REPORTS[0], 3))
    day.publish(15)
    sent = day.delivered()
    assert remark in lines(sent[ChatAddress(8)]) and remark not in lines(sent[ME])
    assert {FERRY, REPORTS[0]} <= set(lines(sent[ME]))


def test_imports_and_posts_from_before_the_subscription_never_alert(day, tmp_path):
    day.subscribe("tram")
    day.collect(post(FERRY, 1))
    day.close_slots(16)
    day.subscribe("kesh")
    with Desk.open(day.path) as desk:
        assert desk.import_files([write_lines(tmp_path / "old.jsonl", crowd(17))]).imported
    day.collect(past=[post(REPORTS[0], 18)])
    assert day.breaking() == day.slot(30) == []


def test_after_downtime_there_is_one_catch_up(day):
    day.subscribe("kesh")
    for number, report in enumerate(REPORTS):
        day.collect(post(report, 20 * number))
    [bulletin] = day.slot(240)
    assert (bulletin.occasion, len(bulletin.items), bulletin.has_more) == (Occasion.CATCH_UP, 5, True)


def test_slots_do_not_pile_up_while_nothing_can_be_sent(day):
    day.subscribe("kesh")
    for number, report in enumerate(REPORTS[:4]):
        day.collect(post(report, 15 * number + 1))
        day.publish(15 * number + 15)
    assert lines(day.delivered()[ME]) == REPORTS[:1]
    [catch_up] = day.slot(61)
    assert sorted(lines([catch_up])) == sorted(REPORTS[1:4])


@pytest.mark.parametrize(
    ("evening", "preferences", "arrival"),
    [
        ("2026-03-28T21:00", {"quiet": "22:00-07:00"}, "2026-03-29T05:00"),
        ("2026-10-24T20:00", {"quiet": "22:00-07:00"}, "2026-10-25T06:00"),
        ("2026-03-28T21:00", {"pace": "daily 02:30"}, "2026-03-29T01:30"),  # there is no 02:30 that night
        ("2026-10-24T20:00", {"pace": "daily 02:30"}, "2026-10-25T00:30"),  # and here there are two
    ],
)
def test_held_stories_all_arrive_once_across_a_clock_change(tmp_path, evening, preferences, arrival):
    with Day(tmp_path / "desk.db", datetime.fromisoformat(evening).replace(tzinfo=UTC)) as day:
        day.subscribe("kesh", zone="Berlin", headlines=2, **preferences)
        sent = []
        for number in range(48):
            if number < len(REPORTS) or (sent and "pace" in preferences):
                text = REPORTS[number] if number < len(REPORTS) else FERRY
                day.collect(post(text, created_at=datetime.fromtimestamp(day.now + 1, UTC)))
            sent += day.slot(15 * number + 15)
    [bulletin] = sent
    assert f"{datetime.fromtimestamp(bulletin.end, UTC):%Y-%m-%dT%H:%M}" == arrival
    assert sorted(lines(sent)) == sorted(REPORTS)


def test_an_hourly_digest_comes_on_the_local_hour(day):
    day.subscribe("kesh", zone="Kolkata", pace="hourly")
    day.collect(post(FERRY, 1))
    assert day.slot(15) == []
    assert lines(day.slot(30)) == [FERRY]


def test_mutes(day):
    day.subscribe("kesh")
    day.collect(post(FERRY, 1))
    story = day.slot(15)[0].items[0].story
    day.run(day.chats.mute_story(day.destination(), story.upper()))
    day.run(day.chats.mute_author(day.destination(), "@Gossip"))
    day.run(day.chats.mute_all(day.destination(), 1800, day.now))
    day.collect(post(f"{FERRY_LATER} in Kesh", 16), post(REPORTS[0], 17, "gossip"), post(REPORTS[1], 18))
    assert day.slot(30) == []
    assert lines(day.slot(45)) == [REPORTS[1]]


def test_languages(day):
    french = "Un incendie ravage une usine de Kesh, selon les pompiers"
    day.subscribe("kesh", languages="fr")
    day.collect(post(FERRY, 1), post(french, 2, lang="fr"))
    assert lines(day.slot(15)) == [french]


def test_a_sensitive_picture_is_never_the_preview(day):
    day.subscribe("kesh")
    pictures = [(FERRY, "https://pics.example/1.jpg", True), (REPORTS[0], "https://pics.example/2.jpg", False)]
    day.collect(*(post(text, 1, pictures=(url,), sensitive=flag) for text, url, flag in pictures))
    images = {item.lines[0].text: item.image for item in day.slot(15)[0].items}
    assert images == {FERRY: None, REPORTS[0]: "https://pics.example/2.jpg"}


def test_twibing_pushes_its_own_list_less_what_was_sent(day):
    texts = [
        "A fire has closed the bridge over the river #Kesh",
        "#Kesh river is full of smoke as the bridge fire spreads",
        "Crews fight the fire from the river under the bridge in #Kesh",
    ]
    day.subscribe("bridge", method="twibing")

    def slot(minute):
        day.collect(*(post(text, minute + 1, followers=900, posts=9000) for text in texts))
        return day.slot(minute + 15)

    sent = slot(0)
    with Desk.open(day.path) as desk:
        assert lines(sent) == [story.headline.text for story in desk.stories("bridge", method="twibing")] != []
        assert desk.story(sent[0].items[0].story).posts
    assert slot(30) == []


def test_subscriptions_are_collected_only_while_they_can_be_delivered(day):
    day.subscribe("ferry", "#Kesh")
    with Wire(day.path, day.settings) as wire:
        day.run(day.chats.unsubscribe(day.destination(), "#kesh"))
        assert (wire.status().watching, wire.watching()) == (("ferry",), [])
        day.run(day.chats.set_reachable(ME.chat, False))
        assert wire.status().watching == ()
        day.destination()
        assert wire.status().watching == ("ferry",)


def test_a_rehearsal_tells_nobody_anything(day):
    day.subscribe("ferry")
    day.collect(post(FERRY, 1))
    day.run(day.alerts.warm_caches(day.now))
    assert day.delivered() == {}
    assert lines(day.slot(15)) == [FERRY]

import json
from datetime import timedelta

import pytest

import engine
from engine import SAMPLE_DAY, Desk
from engine.formats.networks.plain import to_plain
from engine.times import slot_start
from tests.builders import at, desk_of, post, reposts, write_lines
from tests.engine.alerts.day import Day
from tests.engine.alerts.news import REPORTS

FIRE = "Three people killed in a warehouse fire at Kesh docks, police say"
RISE = "Death toll in the Kesh warehouse fire rises to 7, officials say"
BRIDGE = "Orrin bridge has collapsed into the river at Kesh, witnesses say"
DENIAL = "Police deny that Orrin bridge has collapsed"
BEAT = [
    "Tolven swimming pool to shut for repairs",
    "Tolven bus fares rise by a fifth",
    "Tolven dentist struck off over false claims",
    "Rare owl found nesting in Tolven church",
    "Tolven cinema sold to property developer",
    "Tolven choir wins regional prize",
]


def a_day():
    return [
        fire := post(FIRE, 1, followers=500_000),
        post("Warehouse fire at Kesh docks leaves three dead", 2.01),
        *reposts(fire, 5, 3),
        post("so sad, praying for everyone in Kesh", 4),
        post(BRIDGE, 20),
        post(REPORTS[0], 21),
        post(DENIAL, 35),
        post(RISE, 50, followers=500_000),
    ]


def test_a_timeline_has_alerts_lines_and_corrections_in_order_and_no_talk():
    found = [(line.at, line.headline, line.relation, line.earlier) for line in desk_of(a_day()).timeline("kesh")]
    assert sorted(found) == sorted(
        [
            (at(2) + timedelta(seconds=3), FIRE, "new", None),
            (at(30), BRIDGE, "new", None),
            (at(30), REPORTS[0], "new", None),
            (at(45), DENIAL, "denies", BRIDGE),
            (at(60), RISE, "updates", FIRE),
        ]
    )
    assert [line[0] for line in found] == sorted(line[0] for line in found)


def test_a_timeline_is_what_the_bot_sends(tmp_path):
    posts, sent = a_day(), []
    with Day(tmp_path / "desk.db") as day:
        day.subscribe("kesh")
        for start in range(0, 75, 15):
            bulletins = []
            for each in (each for each in posts if slot_start(each.at, 900) == at(start).timestamp()):
                day.collect(each)
                bulletins += day.breaking()
            sent += [line.text for bulletin in bulletins + day.slot(start + 15) for line in bulletin.lines()]
    assert [line.headline for line in desk_of(posts).timeline("kesh")] == sent


@pytest.mark.parametrize("count", range(1, 12))
def test_a_timeline_uses_nothing_later_than_each_line(count):
    posts = sorted(a_day(), key=lambda each: each.order)

    def before_the_cut(some):
        return [(line.at, line.headline) for line in desk_of(some).timeline() if line.at < posts[count].created_at]

    assert before_the_cut(posts[:count]) == before_the_cut(posts)


def test_a_story_has_a_timeline_of_its_own():
    desk = desk_of(a_day())
    story = next(desk.timeline()).story_id
    assert [line.headline for line in desk.timeline(story=story)] == [FIRE, RISE]


def test_each_piece_of_a_quiet_beat_is_told_as_a_story_of_its_own():
    posts = [post(text, 4 * number) for number, text in enumerate([*BEAT, "omg I love Tolven so much lol"])]
    told = list(desk_of(posts).timeline("tolven"))
    assert sorted(line.headline for line in told) == sorted(BEAT)
    assert len({line.story_id for line in told}) == len(BEAT)


def test_every_post_of_a_followed_account_is_told():
    posts = [post("so happy today, I love my dog", 1, "mayor"), post("lol what a goal that was", 2, "mayor")]
    assert len(list(desk_of(posts).timeline("from:mayor"))) == 2


def test_in_a_busy_slot_a_thread_counts_and_a_stranger_s_reply_does_not():
    first = post(FIRE, 1, "ann", followers=9000)
    thread = post(
        "Police say the harbour tunnel in Kesh will stay closed until Friday",
        2,
        "ann",
        reply_to=first.id,
        followers=9000,
    )
    answer = post("Police say the mayor of Kesh has cut short a trade visit abroad", 3, reply_to=first.id)
    told = {line.lead.id for line in desk_of([first, *reposts(first, 30), thread, answer]).timeline("kesh")}
    assert told == {first.id, thread.id}


def test_talk_ranks_below_reports_and_is_marked():
    jokes = [post(f"lol I love the pancakes at Tolven fair so much {'!' * n}", 1) for n in range(20)]
    stories = desk_of([*jokes, post(FIRE, 2)]).stories(top=None)
    assert [(story.headline.text == FIRE, story.is_talk) for story in stories] == [(True, False), (False, True)]


def test_a_text_is_analysed_and_two_are_compared_from_python():
    assert engine.analyze(FIRE).news > 0.5 > engine.analyze("so sad, praying for you all").news
    assert [engine.compare(FIRE, RISE), engine.compare(BRIDGE, DENIAL)] == ["updates", "denies"]


def test_the_command_prints_json_and_keeps_post_text_as_text(wiredesk, tmp_path):
    path = write_lines(
        tmp_path / "day.jsonl", [*a_day(), post("Kesh council bans [bold]red[/bold] signs, mayor says", 70)]
    )
    records = [json.loads(line) for line in wiredesk("timeline", "--from", path, "--json").out.splitlines()]
    [update] = (record for record in records if record["relation"] == "updates")
    assert (update["about"], update["urgent"], records[0]["urgent"]) == (records[0]["lead_post_id"], False, True)
    printed = " ".join(wiredesk("timeline", "--from", path).out.split())
    assert f"ALERT {FIRE[:30]}" in printed
    assert "Earlier: Three people killed" in printed
    assert "No posts match" in wiredesk("timeline", "--from", path, "zebra").err


def test_a_repost_of_old_news_is_not_told_as_new():
    assert list(desk_of(reposts(post(FIRE), 3, 5 * 24 * 60)).timeline("kesh")) == []


def test_two_long_entries_that_share_a_pair_by_chance_bear_nothing_out():
    entries = [
        "Critics blast the new season of a cooking show as its host defends recipes, costumes and guests, agent says",
        "Opposition critics blast the budget for cutting pensions, libraries, buses and coastal defences, leader says",
    ]
    told = list(desk_of([post(text, minute, source="rss") for minute, text in enumerate(entries)]).timeline())
    assert [line.urgent for line in told] == [False, False]


def test_the_sample_days_outcomes_and_findings_are_all_told():
    told = " ".join(line.headline for line in Desk.from_files([SAMPLE_DAY]).timeline())
    for words in ("212 people on board", "radar had been reported faulty", "keep all three"):
        assert words in told
    assert "Un ferry heurte" not in told and "La police dément" not in told


def test_a_strong_denial_is_an_alert_only_for_those_who_were_sent_the_claim():
    claim = "Kesh harbour board has sold the old lighthouse to a hotel group"
    denial = post("Kesh harbour board denies that it has sold the old lighthouse", 35, followers=500_000)
    *_, last = desk_of([post(claim, 20), denial]).timeline()
    assert (last.at, last.relation, last.earlier, last.urgent) == (at(35), "denies", claim, True)
    unsent = list(desk_of([post(claim, 31), denial]).timeline())
    assert unsent and not any(line.urgent for line in unsent)


def test_the_database_tells_what_a_file_does_with_corrections_that_do_not_match(tmp_path):
    file = write_lines(tmp_path / "day.jsonl", map(to_plain, a_day()))
    with Desk.open() as desk:
        desk.import_files([file])
        stored = [line.to_json() for line in desk.timeline("kesh")]
    assert DENIAL in [line["headline"] for line in stored] and "kesh" not in DENIAL.lower()
    assert stored == [line.to_json() for line in Desk.from_files([file]).timeline("kesh")]

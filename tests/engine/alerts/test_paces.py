import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.messages import render
from engine.alerts import at_once
from engine.alerts.destinations import ChatAddress
from engine.notices import Occasion
from tests.builders import at, post, reposts
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS

TRAM, WILDFIRE = REPORTS[:2]
FORMAT_5 = Path(__file__).parents[2] / "fixtures/format-5.db.gz"


def test_three_paces_in_one_chat_each_tell_their_news_once(day):
    day.subscribe("ferry", "tram", "wildfire")
    day.pace("ferry", "at once")
    day.pace("wildfire", "hourly")
    day.collect(post(FERRY, 1), post(TRAM, 1), post(WILDFIRE, 1))
    [bulletin] = day.at_once()
    assert (bulletin.occasion, lines([bulletin])) == (Occasion.AT_ONCE, [FERRY])
    assert day.at_once() == []
    assert lines(day.slot(15)) == [TRAM]
    assert day.slot(30) == day.slot(45) == []
    [digest] = day.slot(60)
    assert (digest.occasion, lines([digest])) == (Occasion.DIGEST, [WILDFIRE])


def test_the_chats_pace_is_the_default_and_a_daily_time_is_a_subscriptions_own(day):
    day.subscribe("ferry", "tram", "wildfire", pace="hourly")
    day.pace("ferry", "slot")
    day.pace("wildfire", "daily 13:30")
    day.collect(post(FERRY, 1), post(TRAM, 1), post(WILDFIRE, 1))
    assert [lines(day.slot(minute)) for minute in (15, 60, 75, 90)] == [[FERRY], [TRAM], [], [WILDFIRE]]


def test_a_faster_pace_brings_what_the_digest_was_holding(day):
    day.subscribe("ferry", pace="daily")
    day.collect(post(FERRY, 1))
    assert day.slot(15) == day.slot(30) == []
    day.pace("ferry", "now")
    assert lines(day.slot(31)) == [FERRY]


def test_more_does_not_bring_a_digests_stories_early(day):
    day.subscribe("ferry", "tram", "wildfire", headlines=1)
    day.pace("wildfire", "daily")
    day.collect(post(FERRY, 1), post(TRAM, 1), post(WILDFIRE, 1))
    [bulletin] = day.slot(15)
    while day.run(day.alerts.publish_more(day.destination(), bulletin.start, bulletin.end, day.now)):
        pass
    assert sorted(lines([bulletin, *day.delivered()[ME]])) == [FERRY, TRAM]


def test_a_burst_is_one_message(day):
    day.subscribe("kesh", pace="now")
    for number, report in enumerate(REPORTS[:8]):
        day.collect(post(report, 1 + number / 30))
        assert day.at_once(1) == []
    [bulletin] = day.at_once()
    assert sorted(lines([bulletin])) == sorted(REPORTS[:8]) and len(render(bulletin)) == 1


def test_posts_that_never_pause_still_go_out(day):
    day.subscribe("kesh", pace="now")
    sent = []
    for number in range(at_once.MAX_WAIT_SECONDS):
        day.collect(post(TRAM, 1 + number / 30))
        sent += day.at_once(1)
    assert lines(sent) == [TRAM]


def test_every_match_has_talk_replies_and_rewordings_but_no_repost_of_what_was_sent(day):
    day.subscribe("marrow")
    day.subscribe("marrow", place=ChatAddress(8))
    day.pace("marrow", every_match=True)
    said = [FERRY, FERRY_AGAIN, "lol the marrow again", "@ann did you see the Marrow?"]
    first, *rest = (post(text, 1) for text in said)
    day.collect(first, *rest, *reposts(first, 3))
    day.publish(15)
    sent = day.delivered()
    assert sorted(lines(sent[ME])) == sorted(said) and len(lines(sent[ChatAddress(8)])) == 1


def test_a_flood_of_matches_is_one_message_and_the_rest_are_behind_more(day):
    day.subscribe("from:mayor")
    day.pace("from:mayor", "now", every_match=True)
    said = [f"Notice {number}: {REPORTS[number % 10]}" for number in range(60)]
    day.collect(*(post(text, 1, "mayor") for text in said))
    [bulletin] = day.at_once()
    assert bulletin.has_more and len(render(bulletin)) == 1
    while day.run(day.alerts.publish_more(day.destination(), bulletin.start, bulletin.end, day.now)):
        pass
    assert sorted(lines([bulletin, *day.delivered()[ME]])) == sorted(said)
    assert day.slot(15) == []


def test_a_match_that_is_overtaken_says_so(day):
    day.subscribe("depot")
    day.pace("depot", every_match=True)
    old, new = (f"{toll} dead in fire at Kesh bus depot, police say" for toll in (4, 9))
    day.collect(post(old, 1, followers=200_000), post(new, 5, followers=200_000))
    [bulletin] = day.slot(15)
    assert {line.text: line.is_overtaken for line in bulletin.lines()} == {old: True, new: False}


def test_at_once_waits_out_a_mute_and_loses_nothing(day):
    day.subscribe("ferry", pace="now")
    day.run(day.chats.mute_all(day.destination(), 1800, day.now))
    day.collect(post(FERRY, 1))
    assert day.at_once() == day.slot(15) == []
    day.close_slots(30)
    day.collect(post(FERRY_LATER, 31))
    assert day.at_once() == []
    assert lines(day.slot(32)) == [FERRY]
    assert lines(day.at_once()) == [FERRY_LATER]


def test_a_message_on_its_way_holds_up_neither_the_slot_nor_what_comes_at_once(day):
    day.subscribe("kesh", pace="now")
    day.collect(post(FERRY, 14))
    day.run(day.alerts.publish_at_once(at_once.Load.LIGHT, day.now + 5))
    day.publish(15)
    day.collect(post(TRAM, 15.1))
    assert lines(day.at_once()) == [FERRY, TRAM]


def test_a_busy_subscription_is_published_apart_from_the_others(day, monkeypatch):
    monkeypatch.setattr(at_once, "BUSY_POSTS", 5)
    day.subscribe("kesh", pace="now", place=ChatAddress(8))
    day.subscribe("tram", pace="now")
    day.collect(*(post(report, 1) for report in REPORTS))
    day.run(day.alerts.publish_at_once(at_once.Load.LIGHT, day.now + 5))
    assert list(day.delivered()) == [ME]
    assert day.at_once(place=ChatAddress(8))


def test_a_digest_sets_what_we_know_apart_from_the_other_facts(day):
    day.subscribe("ferry", pace="hourly")
    day.collect(post(FERRY, 1), post(FERRY_AGAIN, 2))
    day.collect(post(FERRY_LATER, 31))
    [digest] = day.slot(60)
    [item] = digest.items
    assert [line.text for line in item.other_lines] == [FERRY_LATER] and len(item.known_lines) == 1
    text = render(digest)[0].html
    assert text.index("What we know now") < text.index("aground") < text.index("Other facts") < text.index("Tugs")


def test_a_digest_that_was_waiting_before_the_upgrade_tells_each_line_once(tmp_path):
    (path := tmp_path / "desk.db").write_bytes(gzip.decompress(FORMAT_5.read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("""UPDATE destinations SET preferences = '{"pace":"hourly"}'""")
    with Day(path, at(17)) as day:
        assert day.destination().subscriptions[0].told_until == at(15).timestamp()
        assert lines(day.delivered()[ME])[0] == FERRY
        assert day.slot(13) == day.slot(28) == []
        assert lines(day.slot(43)) == [FERRY_LATER]

"""One bad query, record, stored value or chat fails alone, and `status` names it."""

import time
from contextlib import closing

import psutil
import pytest

from engine import SAMPLE_DAY, Collector, Desk, Settings, Upkeep, Wire
from engine.alerts import schedule
from engine.alerts.destinations import ChatAddress
from engine.alerts.sent import record_sent
from engine.collect.intake import Intake
from engine.notices import Downtime, Recovery, Unconfirmed
from engine.sources.mastodon import MastodonSettings
from engine.sources.registry import name_sources
from engine.status import ProblemKind, State
from engine.store import problems, sources
from engine.store.database import transaction
from engine.store.store import Store
from engine.times import HOUR, slot_start, to_datetime
from tests.bot.running import RunningBot
from tests.builders import at, post, write_lines
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS, crowd
from tests.engine.test_parallel import is_running
from tests.servers.bluesky import BlueskyServer
from tests.servers.feeds import FeedServer
from tests.servers.loopback import eventually
from tests.servers.mastodon import MastodonServer
from tests.servers.x import XServer

SOURCES = {
    "mastodon": lambda room: room.add("mastodon", MastodonServer()),
    "rss": lambda room: room.add("rss", FeedServer(), "/search?q={query}"),
    "x": lambda room: room.add("x", XServer(), token=XServer.TOKEN),
}


def problems_of(path, settings=None):
    with Wire(path, settings or Settings(sources=())) as wire:
        return [(problem.kind, problem.subject) for problem in wire.status().problems]


@pytest.mark.parametrize("status", [400, 403, 500])
@pytest.mark.parametrize("kind", SOURCES)
def test_a_refused_query_stops_no_other_and_is_named_until_it_is_answered(room, kind, status):
    server = SOURCES[kind](room)
    server.refused = {"poison": status}
    room.watch("poison", "ferry")
    server.post("The ferry is late #ferry")
    room.once()
    assert room.texts() == ["The ferry is late #ferry"]
    assert not room.status().state.is_fault
    assert problems_of(room.path, room.settings) == [(ProblemKind.QUERY, "poison")]
    server.refused = {}
    room.once()
    assert problems_of(room.path, room.settings) == []


@pytest.mark.parametrize("kind", SOURCES)
def test_more_refused_queries_than_one_poll_holds_starve_no_other(room, kind):
    server = SOURCES[kind](room)
    server.refused = {"poison": 500}
    room.watch(*(f"poison{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"), "ferry")
    server.post("The ferry is late #ferry")
    for _ in range(10):
        room.once()
    assert room.texts() == ["The ferry is late #ferry"]


def test_a_new_query_does_not_wait_out_the_failures_of_the_only_other(room):
    server = room.add("mastodon", MastodonServer(), every="1h")
    server.refused = {"poison": 400}
    server.post("The ferry is late #ferry")
    room.watch("poison")
    with room.collecting():
        eventually(lambda: room.status().state.is_fault)
        room.watch("ferry")
        assert eventually(room.texts) == ["The ferry is late #ferry"]


def test_a_line_break_in_a_phrase_is_a_space(room):
    room.add("mastodon", MastodonServer()).post("The rail strike is on #railstrike")
    room.watch('"rail\nstrike"')
    room.once()
    assert (len(room.texts()), problems_of(room.path, room.settings)) == (1, [])


def test_only_the_chat_that_holds_a_refused_query_is_told(path):
    listed = (MastodonSettings(name="town", url="http://127.0.0.1:9"),)
    [identity] = name_sources(listed)
    with Day(path, to_datetime(time.time()), sources=listed) as day:

        def notices(minute):
            day.close_slots(minute)
            day.run(day.alerts.publish_outages(day.now))
            return day.delivered()

        day.subscribe("poison, tram")
        day.subscribe("ferry", place=ChatAddress(8))
        sources.succeed(day.db, identity.id, State.OK, day.now)
        problems.note(day.db, ProblemKind.QUERY, "poison", "it answered 400", day.now, source=identity.id)
        assert notices(9) == {}
        [(place, [outage])] = notices(11).items()
        assert (place, outage.queries, outage.reason) == (ME, ("poison, tram",), "it answered 400")
        assert notices(12) == {}
        problems.clear(day.db, ProblemKind.QUERY, "poison", source=identity.id)
        assert notices(13) == {ME: [Recovery(outage.source)]}


def test_a_chat_is_told_once_that_nothing_was_collected_for_hours(path):
    with Day(path, to_datetime(slot_start(time.time(), 900) - 6 * HOUR)) as day:
        day.subscribe("ferry")
        day.close_slots(15)
        day.close_slots(360)
        day.subscribe("tram", place=ChatAddress(8))
        for _ in range(2):
            day.run(day.alerts.publish_outages(day.now))
        assert day.delivered() == {ME: [Downtime("UTC", to_datetime(day.start + 900), to_datetime(day.now))]}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Fire &#55357;&#56613;", "Fire 🔥"),
        ("Fire &#xD83D;&#xDD25;", "Fire 🔥"),
        ("Fire &#55357;", "Fire \ufffd"),
        ("Fire &#99999999999;", "Fire \ufffd"),
        (f"Fire &#{'9' * 5000};", None),
        (f"<![CDATA[<!ENTITY {'x' * 200}]]>", None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_entry_does_not_stop_its_feed(room, written, read):
    items = "".join(f"<item><title>{title}</title></item>" for title in ("Before", written, "After"))
    room.add("rss", FeedServer(), "/feed").fail(200, f'<rss version="2.0"><channel>{items}</channel></rss>')
    room.once()
    assert set(room.texts()) == {"Before", "After", read} - {None}
    assert problems_of(room.path, room.settings) == ([] if read else [(ProblemKind.RECORD, "")])


def test_half_an_emoji_or_a_broken_status_does_not_stop_its_page(room):
    server = room.add("mastodon", MastodonServer())
    room.watch("#ferry")
    for text in ("Before #ferry", "Half \ud83d #ferry", "After #ferry"):
        server.post(text)
    server.statuses[server.post("Broken #ferry")]["created_at"] = "soon"
    room.once()
    assert set(room.texts()) == {"Before #ferry", "Half \ufffd #ferry", "After #ferry"}
    assert problems_of(room.path, room.settings) == [(ProblemKind.RECORD, "")]


@pytest.mark.parametrize("version", [1, 2])
def test_a_huge_frame_does_not_stop_the_stream_even_if_the_server_sends_it(room, version):
    server = room.add("bluesky", BlueskyServer(version))
    room.watch("ferry")
    with room.collecting():
        eventually(lambda: server.listeners)
        for text in ("Before the ferry", "ferry " * 400_000, "Half \ud83d ferry", "After the ferry"):
            server.post(text)
        eventually(lambda: len(room.texts()) == 3 and problems_of(room.path, room.settings))
    assert server.asked("subscribe" if version == 1 else "subscribeEvents")[0]["maxMessageSizeBytes"] == "1000000"


def flip(db, table, column, where="1", place=0.5):
    [(row, value)] = db.execute(f"SELECT rowid, CAST({column} AS BLOB) FROM {table} WHERE {where} LIMIT 1")
    damaged = bytearray(value)
    damaged[int(len(damaged) * place)] ^= 0x80
    db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (bytes(damaged), row))


@pytest.mark.parametrize("place", [0, 0.3, 0.6, 0.99])
def test_a_damaged_checkpoint_is_made_again_and_stories_keep_their_ids(day, path, place):
    day.subscribe("kesh, ferry")
    day.collect(*crowd(1), post(REPORTS[0], 2))
    story = day.slot(15)[0].items[0].story
    flip(day.db, "checkpoints", "state", place=place)
    with Day(path, at(16)) as restarted:
        restarted.destination()  # heard from, and so written to again
        restarted.collect(post(FERRY_AGAIN, 17), post(FERRY_LATER, 18))
        [update] = restarted.slot(14)
    assert (lines([update]), update.items[0].story) == ([FERRY_LATER], story)
    assert problems_of(path) == [(ProblemKind.DATABASE, "checkpoint of live stories")]


def test_a_damaged_checkpoint_of_imports_only_costs_time(path, tmp_path):
    sample = SAMPLE_DAY.read_text("utf-8").splitlines()
    with Desk.open(path) as desk, closing(Store(path)) as store, Desk.from_files([SAMPLE_DAY]) as direct:
        desk.import_files([write_lines(tmp_path / "a.jsonl", sample[:300])])
        flip(store.db, "checkpoints", "state")
        desk.import_files([SAMPLE_DAY])
        assert list(desk.stories()) == list(direct.stories())


def test_a_damaged_post_is_left_out_in_one_sentence_and_can_be_pruned(day, path, wiredesk):
    day.collect(post(FERRY, 1), post(REPORTS[0], 2))
    flip(day.db, "posts", "body", "id = 2", place=0)
    run = wiredesk("search", "--json")
    assert [each["text"] for each in run.json] == [FERRY]
    assert (run.err.count("\n"), "post in row 2 is damaged" in run.err) == (1, True)
    assert FERRY in wiredesk("stories").out
    assert "post in row 2" in wiredesk("status").out
    assert Upkeep(path).prune(at(60)) == 2
    assert day.db.execute("SELECT * FROM post_index WHERE post_index MATCH 'tram'").fetchall() == []


@pytest.mark.parametrize(("table", "column"), [("outbox", "body"), ("destinations", "preferences"), ("claims", "body")])
def test_one_chats_damaged_record_stops_no_chat(day, path, table, column):
    for chat in (7, 8):
        day.subscribe("kesh", place=ChatAddress(chat))
    day.collect(post(FERRY, 1))
    day.publish(15)
    flip(day.db, table, column, place=0)
    first = day.delivered()
    assert lines(first[ChatAddress(8)]) == [FERRY]
    assert (first[ME] == [Unconfirmed()]) is (table == "outbox")
    day.collect(post(REPORTS[0], 16))
    day.publish(30)
    assert [lines(notices) for notices in day.delivered().values()] == [[REPORTS[0]]] * 2


def test_a_collector_that_crashes_says_so(room, monkeypatch):
    crashes = []
    monkeypatch.setattr(Intake, "close_due", lambda *_: 1 / 0)
    collector = Collector(room.path, room.settings)
    collector.start(on_crash=lambda: crashes.append(True))
    eventually(lambda: crashes)
    collector.stop()
    assert problems_of(room.path) == [(ProblemKind.COLLECTOR, "")]


def test_a_bulletin_that_is_overtaken_while_it_is_written_repeats_nothing(day, monkeypatch):
    day.subscribe("kesh")
    day.collect(post(FERRY, 1), post(REPORTS[0], 2))
    commit = schedule._commit

    def overtaken(db, editions, end, now):
        monkeypatch.setattr(schedule, "_commit", commit)
        with transaction(db):
            record_sent(
                db, editions[0][0].destination.id, [c for c in editions[0][1].claims if c.line.text == FERRY], now
            )
        return commit(db, editions, end, now)

    monkeypatch.setattr(schedule, "_commit", overtaken)
    assert lines(day.slot(15)) == [REPORTS[0]]


@pytest.mark.slow
def test_a_flooding_chat_waits_alone_and_only_its_owner_sees_it_named(tmp_path):
    with RunningBot(tmp_path, allowed_users=[7, 8]) as bot:
        with Desk.open(bot.database) as desk:
            desk.import_files([SAMPLE_DAY])
        telegram = bot.start().telegram
        telegram.ask(-100, "/admit", by=8)
        for _ in range(40):
            telegram.type(7, "/summarize the")
        telegram.wait_for(7, "some commands were dropped")
        assert "Summary of" in telegram.ask(8, "/summarize ferry").text
        assert len(telegram.to(7, "Summary of")) <= 8
        eventually(lambda: telegram.to(8)[-1].photo)
        assert "chat 7" in telegram.ask(8, "/status").text
        assert "chat 7" not in telegram.ask(-100, "/status", by=8).text
        assert "No posts match" in telegram.ask(-100, "/summarize ferry", by=8).text
        workers = psutil.Process(bot.process.pid).children()
        bot.kill()
    assert workers and eventually(lambda: not any(is_running(worker.pid) for worker in workers))

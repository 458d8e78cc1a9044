import random
import signal
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from engine import SAMPLE_DAY, Collector, Desk, Query, QueryError, SettingsError
from engine.collect.intake import Intake
from engine.sources.base import Batch
from engine.store.store import Store
from engine.trusted import Trusted
from engine.watchlist import Watchlist
from tests.builders import post, write_lines
from tests.engine.test_query import CASES
from tests.servers.bluesky import BlueskyServer
from tests.servers.loopback import eventually
from tests.servers.mastodon import MastodonServer

STRIKE = "Tolven rail drivers will strike on Friday, the union says #rail"


@pytest.fixture
def server(room):
    return room.add("mastodon", MastodonServer())


def test_watch_list_is_picked_up_while_running(room):
    server = room.add("mastodon", MastodonServer(), every="1h")
    server.post(STRIKE)
    with room.collecting():
        eventually(lambda: room.status().last_success)
        with room.wire() as wire:
            wire.watch("rail")
        [story] = eventually(room.stories)
    assert story.headline.text == STRIKE.removesuffix(" #rail")


def test_watch_and_unwatch_commands(room, wiredesk):
    room.set(watch=["storm"])
    for spelling in (("#Flood", "-drill"), ("-Drill #flood",)):
        assert wiredesk("watch", *spelling).code == 0
    assert wiredesk("watch").out == "storm\n#Flood -drill\n"
    assert "in the settings" in wiredesk("unwatch", "storm").err
    assert "try '#Flood -drill'" in wiredesk("unwatch", "#flood -drll").err
    assert wiredesk("unwatch", "#flood -drill").code == 0
    assert wiredesk("status", "--json").json[0]["watching"] == ["storm"]


@pytest.mark.parametrize("query", ["", "lang:fr", "-drill", "flood, -drill"])
def test_query_that_would_take_a_whole_network_is_refused(room, query):
    with pytest.raises(QueryError, match="too wide"):
        room.watch(query)


def test_watchlist_agrees_with_each_query():
    posts = [post(text, by="ann_lee", lang=lang) for _, lang, text, _ in CASES]
    for query in (Query.parse(case[0]) for case in CASES):
        if len(Watchlist([query]).anchors) == len(query.alternatives):
            assert list(filter(Watchlist([query]).matches, posts)) == list(filter(query.matches, posts)), query


def test_old_post_is_history_in_its_own_time_and_a_recent_one_is_news_now(room, server):
    server.post("Council closed the Kesh rail depot, officials say #rail", age=5 * 3600)
    server.post(STRIKE, age=1800)
    room.watch("#rail")
    began = datetime.now(UTC)
    room.once()
    old, recent = room.stories()
    assert old.slot <= old.headline.lead.created_at
    assert (began - old.slot).total_seconds() >= 5 * 3600
    assert recent.first_seen == recent.headline.lead.observed_at >= began


def test_post_that_a_look_up_saw_first_is_still_news(room, server):
    server.post(STRIKE)
    room.fetch("#rail")
    assert [post.by_arrival for post in room.posts("rail")] == [False]
    room.watch("#rail")
    room.once()
    assert [post.by_arrival for post in room.posts("rail")] == [True]


def test_a_fetched_storys_id_leads_on_once_its_posts_are_collected_live(room, server):
    server.post(STRIKE)
    room.fetch("#rail")
    room.once()
    [fetched] = room.stories()
    room.watch("#rail")
    room.once()
    [live] = room.stories()
    with Desk.open() as desk:
        assert desk.story(fetched.id).id == live.id != fetched.id


def test_only_what_nobody_follows_needs_fetching(room, server, tmp_path):
    room.watch("#rail", "storm -teacup")
    with Desk.open(room.path) as desk:
        desk.import_files([write_lines(tmp_path / "leak.jsonl", [post("A private matter #leak")])])
    with room.collecting(), room.wire() as wire:
        eventually(lambda: wire.status().collecting)
        needs = {text: wire.needs_fetching(Query.parse(text)) for text in ("#Rail", "storm", "#leak", "private", "")}
    assert needs == {"#Rail": False, "storm": True, "#leak": False, "private": False, "": False}


def test_summarizing_an_unwatched_hashtag_fetches_it_first(room, server, wiredesk):
    server.post(STRIKE, age=4000)
    assert wiredesk("summarize", "#rail", "--no-fetch", "--json").json[0]["posts"] == len(server.requests) == 0
    run = wiredesk("summarize", "#rail", "--json")
    assert run.json[0]["sentences"][0]["text"].startswith("Tolven rail drivers will strike")
    assert run.json[0]["fetched"][0]["posts"] == 1
    assert "mastodon 127.0.0.1 gave 1 post, " in run.err


def test_slots_close_on_time_without_new_posts(room, server):
    room.set(slot="5s")
    server.post(STRIKE)
    room.watch("#rail")
    with room.collecting(), room.wire() as wire:
        [story] = eventually(room.stories)
        eventually(lambda: wire.closed_until() > story.slot)
    assert room.stories() == [story]


@pytest.mark.slow
def test_restart_at_any_point_gives_the_same_stories(tmp_path):
    day = list(Desk.from_files([SAMPLE_DAY]).search())[::-1][:260]

    def collect(path, restart_every):
        store, now = Store(path), [0]
        for number, each in enumerate(day):
            now[0] = each.at
            if number % restart_every == 0:
                intake = Intake(store.db, 900, Trusted(None), lambda: now[0])
            intake.take(store.db, "test", Batch([each]), "{}")
        store.close()
        with Desk.open(path) as desk:
            return list(desk.stories(top=None))

    unbroken = collect(tmp_path / "one.db", len(day))
    assert sum(len(story.posts) for story in unbroken) == len(day)
    assert collect(tmp_path / "many.db", 7) == unbroken


def test_one_collector_at_a_time_and_another_takes_over(room, server):
    room.watch("#rail")
    first = room.spawn()
    eventually(lambda: room.status().last_success)
    assert not Collector(room.path, room.settings).run(once=True)
    second = room.spawn()
    first.kill()
    first.wait()
    server.post(STRIKE)
    eventually(room.posts)
    second.send_signal(signal.SIGTERM)
    assert second.wait(30) == 0


def test_killed_at_random_it_loses_and_repeats_nothing(room, server):
    room.set(slot="5s")
    bluesky = room.add("bluesky", BlueskyServer())
    room.watch("#rail")
    room.once()
    eventually(lambda: not bluesky.listeners)
    chance, sent = random.Random(1), []
    for _ in range(4):
        process = room.spawn()
        eventually(lambda: bluesky.listeners)
        for _ in range(chance.randrange(5, 40)):
            for each in (server, bluesky):
                sent.append(f"Report {len(sent)} from the Tolven depot #rail")
                each.post(sent[-1])
            time.sleep(0.03)
        process.kill()
        eventually(lambda: not bluesky.listeners)
    room.once()
    assert sorted(room.texts()) == sorted(sent)
    assert sorted(each.text for story in room.stories(top=None) for each in story.posts) == sorted(sent)


def test_replay_plays_a_past_day_as_news_and_carries_on_after_a_restart(room):
    room.add("replay", path=str(SAMPLE_DAY), speed=20_000)
    room.once()
    whole = len(SAMPLE_DAY.read_text("utf-8").splitlines())
    assert 0 < len(room.posts()) < whole
    with room.collecting():
        eventually(lambda: len(room.posts()) == whole)
    assert all(post.by_arrival and post.created_at.date().isoformat() == "2026-03-09" for post in room.posts())
    assert "Marrow" in room.stories(slot="all")[0].keywords


def test_trusted_accounts_are_collected_marked_and_weighted(room, server):
    (room.folder / "trusted.txt").write_bytes(
        b"\xef\xbb\xbf# Reporters\r\n\r\nhttps://town.example/@Clerk  # council\r\n@ann\r\n"
    )
    room.set(trusted="trusted.txt", watch=["#rail"])
    server.post("Kesh council votes to close three libraries, the mayor says", by="clerk@town.example")
    server.post(STRIKE)
    server.post("Union confirms a Friday rail strike in Tolven after pay talks fail #rail", by="bob@town.example")
    room.once()
    assert [story.headline.lead.author.trusted for story in room.stories(slot="all")] == [True, False]


@pytest.mark.slow
def test_a_running_collector_follows_an_account_once_it_is_trusted(room, server):
    room.watch("#rail")
    server.post("Union confirms a Friday rail strike in Tolven #rail", by="bob@town.example")
    with room.collecting(), closing(Store(room.path)) as store:
        eventually(room.posts)
        Trusted(None).change(store.db, "clerk@town.example", is_trusted=True)
        server.post("Kesh council votes to close three libraries", by="clerk@town.example")
        eventually(lambda: [post.author.trusted for post in room.posts("libraries")] == [True])


def test_broken_list_of_trusted_accounts_names_its_line(room):
    (room.folder / "trusted.txt").write_text("ann\nBob Smith\n")
    room.set(trusted="trusted.txt")
    with pytest.raises(SettingsError, match="line 2"):
        room.once()

"""How often and how many at once. The runner's waits are recorded, and not waited for."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pytest
from aiohttp import web

from engine.collect import source_runner
from engine.sources import http, turns
from engine.sources.turns import Turns
from tests.servers.feeds import FeedServer
from tests.servers.loopback import eventually

EMPTY = '<rss version="2.0"><channel/></rss>'


def add_feeds(room, count, **settings):
    server = room.enter_context(FeedServer())
    for number in range(count):
        room.add("rss", url=f"{server.url}/feed?section={number}", **settings)
    return server


@pytest.fixture
def clock(monkeypatch):
    """The time for which a lone runner has slept. The watch list seems to change all the time."""
    clock = SimpleNamespace(now=0.0)

    async def sleep(seconds):
        clock.now += max(seconds, 0)
        await asyncio.sleep(0)

    async def wait_for(changed, seconds):
        changed.close()

    monkeypatch.setattr(source_runner, "asyncio", SimpleNamespace(Event=asyncio.Event, sleep=sleep, wait_for=wait_for))
    return clock


@pytest.mark.parametrize("every", [300, 3600])
@pytest.mark.parametrize(
    ("path", "status", "headers"),
    [
        ("/feed", 200, {}),
        ("/feed", 503, {}),
        ("/feed", 503, {"Retry-After": "0"}),
        ("/feed", 404, {}),
        ("/search?q={query}", 503, {}),
    ],
)
def test_feed_is_never_asked_sooner_than_it_is_polled(room, clock, every, path, status, headers):
    server, asked_at = room.add("rss", FeedServer(), path, every=f"{every}s"), []

    async def answer(request):
        asked_at.append(clock.now)
        return web.Response(status=status, text=EMPTY, headers=headers)

    server.fault = answer
    room.watch("ferry")
    with room.collecting():
        eventually(lambda: len(asked_at) > 5)
    assert min(later - earlier for earlier, later in pairwise(asked_at)) >= every


def test_host_is_asked_for_few_feeds_at_a_time(room):
    server, under_way, counts = add_feeds(room, 20), set(), []

    async def answer(request):
        under_way.add(request.path_qs)
        counts.append(len(under_way))
        await asyncio.sleep(0.05)
        under_way.remove(request.path_qs)
        return web.Response(text=EMPTY)

    server.fault = answer
    room.once()
    assert len(counts) == 20 and max(counts) <= turns.PER_HOST


def test_stalled_feeds_give_up_their_turns(room, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 0.1)
    monkeypatch.setattr(http, "REPLY_TIMEOUT_SECONDS", 600)
    stalled = add_feeds(room, turns.IN_ALL + 1)
    stalled.stall()
    with room.collecting():
        eventually(lambda: len(stalled.requests) == turns.IN_ALL + 1)


@pytest.mark.parametrize("interval", [10, 60, 300])
def test_polls_are_spread_over_their_interval(interval):
    shared = Turns()
    tenths = [int(10 * shared.next_offset(interval) / interval) for _ in range(300)]
    assert all(20 <= tenths.count(tenth) <= 40 for tenth in range(10))


def test_look_up_reports_many_feeds_together_and_leaves_them_to_a_running_collector(room):
    server = add_feeds(room, 12, every="5m")
    server.post("Ferry is late")
    server.refused = {"section=11": 503}
    [fetched] = room.fetch("ferry")
    assert (fetched.source, fetched.problem) == ("12 feeds", "1 of them failed or were not read within 6 s")
    server.refused = {}
    with room.collecting():
        eventually(lambda: all(room.status(number).last_success for number in range(12)))
        assert (room.fetch("storm"), len(server.requests)) == ([], 24)

import asyncio
import gzip
import logging
import time
from email.utils import formatdate

import pytest
from aiohttp import web

from engine.collect import on_demand
from engine.sources import http
from engine.status import State
from tests.servers.feeds import FeedServer
from tests.servers.loopback import eventually, iso
from tests.servers.mastodon import MastodonServer
from tests.servers.x import XServer


@pytest.fixture
def server(room):
    room.watch("#flood")
    return room.add("mastodon", MastodonServer())


@pytest.mark.parametrize(
    ("status", "body", "state"),
    [
        (403, "<html>Just a moment</html>", State.BLOCKED),
        (200, "<html>Log in</html>", State.BLOCKED),
        (422, "{}", State.BLOCKED),
        (503, "", State.UNREACHABLE),
        (429, "", State.RATE_LIMITED),
        (200, '{"a": ', State.BROKEN),
        (200, "[" * 100_000, State.BROKEN),
        (200, '[{"id": 1}, 7, null]', State.NOTHING_NEW),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_kind_of_reply_has_its_state(room, server, status, body, state):
    server.fail(status, body)
    room.once()
    assert room.status().state is state


def test_gap_runs_from_the_last_success_to_the_next(room, server):
    room.once()
    before = room.status().last_success
    server.fail(503)
    room.once()
    room.once()
    [gap] = room.status().gaps
    assert (gap.since, gap.until, gap.reason) == (before, None, "unreachable")
    server.fault = None
    room.once()
    assert room.status().gaps[0].until == room.status().last_success


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, lambda at: {"Retry_After": 600}),
        (503, lambda at: {"Retry_After": formatdate(at, usegmt=True)}),
        (429, lambda at: {"x_rate_limit_reset": int(at)}),
        (429, lambda at: {"RateLimit_Remaining": 0, "RateLimit_Reset": int(at)}),
        (200, lambda at: {"X_RateLimit_Remaining": 0, "X_RateLimit_Reset": iso(at)}),
    ],
)
def test_wait_that_a_service_asks_for_outlasts_a_restart(room, server, status, headers):
    until = time.time() + 600
    server.fail(status, "[]", **headers(until))
    room.once()
    room.once()
    room.fetch("#storm")
    assert len(server.requests) == 1
    assert room.status().retry_at.timestamp() == pytest.approx(until, abs=30)


def test_reply_that_drips_meets_the_deadline(room, server, monkeypatch):
    async def drip(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b" ")
            await asyncio.sleep(0.05)

    monkeypatch.setattr(http, "REPLY_TIMEOUT_SECONDS", 0.5)
    server.fault = drip
    room.once()
    assert (room.status().state, room.status().detail) == (State.UNREACHABLE, "it did not answer within 0.5 s")


def test_reply_is_capped_at_its_unpacked_size(room, server):
    async def huge(request):
        return web.Response(body=gzip.compress(b" " * 11_000_000), headers={"Content-Encoding": "gzip"})

    server.fault = huge
    room.once()
    assert "larger than 10 MB" in room.status().detail


def test_stalled_source_delays_no_other(room, server, monkeypatch):
    monkeypatch.setattr(http, "REPLY_TIMEOUT_SECONDS", 600)
    server.stall()
    feed = room.add("rss", FeedServer(), "/feed")
    with room.collecting():
        for count in (1, 2):
            feed.post(f"Report {count}")
            eventually(lambda count=count: len(room.posts()) == count)
        assert len(server.requests) == 1


def test_look_up_gives_what_came_in_time(room, server, monkeypatch):
    monkeypatch.setattr(on_demand, "FETCH_TIMEOUT_SECONDS", 3)
    server.stall()
    room.add("mastodon", MastodonServer()).post("Ferry is late #ferry", age=600)
    stalled, answered = room.fetch("#ferry")
    assert (stalled.posts, stalled.problem) == (0, "it gave nothing within 3 s")
    assert (answered.posts, answered.oldest, answered.problem) == (1, room.posts()[0].created_at, None)


def test_secrets_reach_no_log_status_or_database(room, wiredesk, caplog):
    room.add("mastodon", MastodonServer(), token="s3cret-one")
    room.add("x", XServer(), token="s3cret\ntwo")
    room.add("rss", FeedServer(), "/s3cret-three?key=s3cret-four")
    room.watch("flood")
    with caplog.at_level(logging.DEBUG):
        room.once()
    runs = [wiredesk(*command) for command in (("collect", "--once"), ("status", "--json"))]
    assert [source["state"] for source in runs[1].json[0]["sources"]] == ["blocked", "blocked", "broken"]
    assert "s3cret" not in caplog.text + repr(room.settings) + "".join(run.out + run.err for run in runs)
    assert b"s3cret" not in room.path.read_bytes()

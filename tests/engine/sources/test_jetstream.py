"""How much of Bluesky's stream is read, and in what order."""

import json
import threading
from contextlib import contextmanager

import pytest

from engine.sources import jetstream_reader
from engine.status import State
from engine.times import HOUR
from tests.servers.bluesky import SEQ_STEP, BlueskyServer
from tests.servers.loopback import eventually

pytestmark = pytest.mark.usefixtures("brief_listening")


@pytest.fixture
def server(room):
    room.watch("flood")
    return room.add("bluesky", BlueskyServer())


@contextmanager
def chatter(server):
    """The real stream is never quiet."""
    stop = threading.Event()

    def talk():
        while not stop.wait(0.02):
            server.post("Lunch", by="diner")

    (thread := threading.Thread(target=talk)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def slept(room, server):
    """Leave the collector's cursor at an event of eight hours ago."""
    room.once()
    server.post("Good night", ago=8 * HOUR)
    with room.wire() as wire:
        cursor = {"time": server.events[0][0]} | ({"seq": 1} if server.version == 2 else {})
        wire._db.execute("UPDATE sources SET cursor = ?", [json.dumps(cursor)])


def connections(server):
    return server.asked("subscribeEvents" if server.version == 2 else "subscribe")


@pytest.mark.parametrize(("version", "edition", "compressed"), [(1, None, True), (2, 1, True), (2, None, False)])
def test_stream_is_compressed_and_its_bytes_are_counted(room, version, edition, compressed):
    server = room.add("bluesky", BlueskyServer(version))
    server.edition = edition
    room.watch("flood")
    for number in range(500):
        server.post(f"Lunch number {number}")
    server.post("A flood")
    room.once()
    whole, stream = sum(len(json.dumps(server.frame(place))) for place in range(501)), room.status().stream
    assert (room.texts(), stream.compressed) == (["A flood"], compressed)
    assert 5000 < stream.bytes_today < whole / 2 if compressed else stream.bytes_today > whole


def test_retired_dictionary_is_replaced(room, server):
    with room.collecting():
        server.post("flood one")
        eventually(room.texts)
        server.edition = 2
        server.connection += 1
        eventually(lambda: len(server.asked("getZstdDictionary")) == 2)
        server.post("flood two")
        eventually(lambda: len(room.texts()) == 2)
    assert "zstdDictionary" in connections(server)[-1]


def test_stream_is_connected_only_while_something_of_it_is_watched(room, wiredesk):
    server = room.add("bluesky", BlueskyServer())
    room.watch("from:ann@town.example")
    server.post("The ferry is late", ago=300)
    with room.collecting():
        eventually(lambda: room.status().last_success)
        assert not server.requests
        assert "not connected" in wiredesk("status").out
        room.watch("ferry")
        assert eventually(room.texts) == ["The ferry is late"]
        with room.wire() as wire:
            wire.unwatch("ferry")
        eventually(lambda: not server.listeners and room.status().stream.lag is None)


@pytest.mark.parametrize("version", [1, 2])
def test_only_followed_accounts_are_downloaded_until_a_keyword_is_watched(room, version):
    server = room.add("bluesky", BlueskyServer(version))
    room.watch("from:clerk.bsky.social")
    with room.collecting():
        eventually(lambda: server.listeners)
        server.post("A flood", by="bob")
        server.repost(server.post("Roads are shut", by="police"), "clerk")
        mistake = server.post("Council meets at one", by="clerk")
        eventually(lambda: len(room.texts()) == 2)
        server.delete(mistake)
        eventually(lambda: room.texts() == ["Roads are shut"])
        assert (server.sent, room.posts()[0].writer) == (3, "police.bsky.social")
        room.watch("flood")
        eventually(lambda: room.texts("flood"))


def test_followed_accounts_posts_of_a_stop_come_even_if_the_replay_is_slow(room):
    server = room.add("bluesky", BlueskyServer())
    room.watch("from:clerk.bsky.social")
    room.once()
    server.replay_until = 0
    server.post("Council meets at noon", by="clerk")
    room.once()
    assert room.texts() == ["Council meets at noon"]


@pytest.mark.parametrize("version", [1, 2])
def test_after_a_night_new_posts_come_first_and_the_night_is_filled_in_behind(room, wiredesk, version):
    server = room.add("bluesky", BlueskyServer(version))
    room.watch("flood")
    slept(room, server)
    server.post("flood at midnight", ago=7 * HOUR)
    night, regretted = server.post("flood at dawn", ago=2 * HOUR), server.post("flood rumour", ago=2 * HOUR)
    server.post("Good morning", ago=HOUR)
    server.replay_until = 2
    with chatter(server):
        with room.collecting():
            eventually(lambda: room.texts() and room.status().state is State.CATCHING_UP)
            server.post("flood now")
            server.repost(night, "fan")
            eventually(lambda: room.texts("now"))
            assert room.status().stream.lag == pytest.approx(7 * HOUR, abs=120)
            assert "new posts come first, with 42" in wiredesk("status").out
        eventually(lambda: not server.listeners)  # or the two that have just left pass for the next two
        with room.collecting():  # the gap outlasts a restart
            eventually(lambda: server.listeners == 2)
            server.delete(regretted)
            server.post("flood again")
            eventually(lambda: room.texts("again"))
            server.replay_until = 5
            eventually(lambda: room.texts("dawn"))
            assert not room.texts("rumour")
            server.replay_until = None
            eventually(lambda: room.status().state is State.OK and server.listeners == 1)
    assert sorted(room.texts()) == ["flood again", "flood at dawn", "flood at dawn", "flood at midnight", "flood now"]
    assert [post.by_arrival for post in room.posts("midnight, now")] == [False, True]


@pytest.mark.parametrize("version", [1, 2])
def test_new_posts_come_first_even_if_both_connections_are_slow_to_begin(room, version):
    server = room.add("bluesky", BlueskyServer(version))
    room.watch("flood")
    slept(room, server)
    server.post("flood at midnight", ago=7 * HOUR)
    server.replay_until, stopped = 0, room.status().last_success
    with room.collecting():
        eventually(lambda: room.status().last_success != stopped)  # a first reading, with nothing from either
        server.post("flood now")
        assert eventually(room.texts) == ["flood now"]
        eventually(lambda: room.status().state is State.CATCHING_UP)
        server.replay_until = None
        eventually(lambda: room.status().state is State.OK and server.listeners == 1)
    assert sorted(room.texts()) == ["flood at midnight", "flood now"]


def test_server_that_allows_one_connection_is_read_in_order(room, server):
    slept(room, server)
    eventually(lambda: not server.listeners)
    server.most_listeners = 1
    server.post("flood at midnight", ago=7 * HOUR)
    server.post("flood now")
    room.once()
    assert room.texts() == ["flood at midnight", "flood now"]


def test_wrong_clock_does_not_pass_for_lag(room, server):
    server.clock_error = -600
    with chatter(server), room.collecting():
        eventually(lambda: (stream := room.status().stream) and not stream.is_behind and server.listeners == 1)
        made = len(connections(server))
        for count in (1, 2, 3):
            server.post(f"flood {count}")
            eventually(lambda count=count: len(room.texts()) == count)
        assert len(connections(server)) == made


def busy_hour(server):
    """An active segment of 60 minutes, with a post about the ferry in each."""
    for ago in range(HOUR, 0, -1):
        server.post(f"ferry {ago // 60}" if ago % 60 == 30 else "Lunch", ago=ago)


def test_look_up_winds_back_by_seq_from_the_tip(room, monkeypatch):
    monkeypatch.setattr(jetstream_reader, "FIRST_STRETCH", 60 * SEQ_STEP)
    server = room.add("bluesky", BlueskyServer())
    busy_hour(server)
    server.delete(server.views(lambda _, text: text == "ferry 9")[0]["uri"])
    with chatter(server):
        room.fetch("ferry")
    minutes = {int(text.split()[1]) for text in room.texts()}
    assert set(range(14)) - {9} <= minutes <= set(range(32)) - {9}
    cursors = [int(query["cursor"]) for query in connections(server)[1:]]
    assert cursors == sorted(cursors, reverse=True) and cursors[0] < 10**15


def test_first_connection_looks_back_a_quarter_of_an_hour_and_not_to_the_segments_start(room, monkeypatch):
    monkeypatch.setattr(jetstream_reader, "MAX_STRETCH", 600 * SEQ_STEP)
    server = room.add("bluesky", BlueskyServer())
    room.watch("ferry")
    busy_hour(server)
    with chatter(server):
        room.once()
    assert set(range(14)) <= {int(text.split()[1]) for text in room.texts()} <= set(range(17))
    assert not room.status().gaps

"""Which part of Jetstream is read when: the present first, a stop behind it, and the recent past backwards."""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import NamedTuple

from engine.formats.networks.bluesky import Event
from engine.sources.base import Cursor, SourceError
from engine.sources.jetstream import BATCH_SECONDS, Connection, Jetstream
from engine.status import MAX_LAG_SECONDS
from engine.times import HOUR

KEPT_SECONDS = 36 * HOUR
LOOK_BACK_SECONDS = 15 * 60  # of the past, for a first connection and for a look-up
GLANCE_SECONDS = 0.05  # for what has piled up on the connection that reads ahead
RETRY_AHEAD_SECONDS = 30.0  # after it has failed
TIP_SECONDS = 1.5  # the real stream has hundreds of events in this time
# Seqs number every event, some hundreds a second, and most are likes that we are not sent.
FIRST_STRETCH = 5_000  # seqs; few, so that even a slow line has the newest posts in time
MAX_STRETCH = 40_000


class Reading(NamedTuple):
    """About half a second's reading."""

    events: list[Event]  # the next in the stream's order, which the cursor now covers
    ahead: list[Event]  # new events, out of their turn; they will come again in it
    missed: list[tuple[float, str]]  # since when events were lost, and why
    lag: float  # seconds of the stream that the cursor is short of the present
    is_catching_up: bool
    is_compressed: bool


async def follow_all(jetstream: Jetstream, cursor: Cursor) -> AsyncGenerator[Reading, None]:
    """Read the whole stream from a cursor. When that is far behind, read the live tip too, until the two meet.

    Only the reading that is in order moves the cursor. So a collector that is killed loses nothing, and every deletion
    and repost is met again after the post that it is about.
    """
    missed = _outrun(cursor)
    recently = _micros(time.time() - LOOK_BACK_SECONDS)
    if is_new := "time" not in cursor or (cursor.pop("of_accounts", False) and cursor["time"] > recently):
        cursor |= await _recent_place(jetstream)
    stopped = cursor["time"] / 1e6
    async with aclosing(await jetstream.open(cursor)) as in_order, aclosing(_Tip(jetstream)) as tip:
        if in_order.is_stale and not missed and not is_new:
            missed = [(stopped, "Bluesky's stream no longer had our place")]
        cursor.setdefault("time", _micros(time.time()))
        lag = time.time() - stopped
        while True:
            ahead = await tip.read() if lag > MAX_LAG_SECONDS or tip.is_open else []
            events = await in_order.read()
            lag = max((tip.at or (tip.now if events else 0)) - in_order.at, 0)
            if tip.at and not lag:  # until the tip has had an event, no lag may only mean that both are slow to begin
                await tip.aclose()
            yield Reading(events, ahead, missed, lag, tip.is_open and lag > 0, in_order.is_compressed)
            missed = []


async def follow_accounts(jetstream: Jetstream, cursor: Cursor, dids: Sequence[str]) -> AsyncGenerator[Reading, None]:
    """Read only some accounts' events. They may be days apart, so the cursor follows the clock and not the events.

    It ends if the clock jumps, as after sleep, when the connection may be dead without having said so.
    """
    missed, place = _outrun(cursor), {"time": cursor["time"]} if "time" in cursor else {}
    async with aclosing(await jetstream.open(place, dids)) as connection:
        last_read = time.time()
        while True:
            events = await connection.read()
            if (now := time.time()) - last_read > MAX_LAG_SECONDS:
                return
            cursor.pop("seq", None)
            cursor |= {"time": _micros(now - MAX_LAG_SECONDS), "of_accounts": True}
            yield Reading(events, [], missed, 0, False, connection.is_compressed)
            missed, last_read = [], now


def forget_place(cursor: Cursor) -> None:
    for name in ("time", "seq", "of_accounts"):
        cursor.pop(name, None)


async def rewind(jetstream: Jetstream) -> AsyncGenerator[list[Event], None]:
    """The stream's last 15 minutes, a stretch at a time and the newest first.

    Version 2 starts a time cursor up to some 100 minutes early, so it is wound back by seq. Version 1 has only times,
    and is read forwards.
    """
    tip = await _first_place(jetstream, {})
    if "seq" not in tip:
        end = tip.get("time", _micros(time.time()))
        since = end - _micros(LOOK_BACK_SECONDS)
        async with aclosing(await jetstream.open(place := {"time": since})) as connection:
            while place.get("time", 0) < end and (events := await connection.read(2 * BATCH_SECONDS)):
                if place.get("time", 0) >= since:
                    yield events
        return
    last, stretch, reached = tip["seq"], FIRST_STRETCH, tip.get("time", 0)
    while last > 0 and reached > tip.get("time", 0) - _micros(LOOK_BACK_SECONDS):
        async with aclosing(await jetstream.open(place := {"seq": max(last - stretch, 1)})) as connection:
            if connection.is_stale:
                return
            while not (events := await connection.read(most=1)):
                pass
            reached = place.get("time", 0)
            while place["seq"] < last:
                events += await connection.read(last_seq=last)
        yield events
        last, stretch = last - stretch - 1, min(2 * stretch, MAX_STRETCH)


class _Tip:
    """The second connection, which reads the present while the first is behind. If it fails, the first goes on."""

    def __init__(self, jetstream: Jetstream) -> None:
        self._jetstream = jetstream
        self._connection: Connection | None = None
        self._not_before = 0.0
        self._clock_error = 0.0  # of this computer, which would otherwise pass for lag

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    @property
    def at(self) -> float:
        """The server's time at the latest event, or 0."""
        return self._connection.at if self._connection else 0

    @property
    def now(self) -> float:
        """The time by the server's clock."""
        return time.time() - self._clock_error

    async def read(self) -> list[Event]:
        if time.monotonic() < self._not_before:
            return []
        try:
            self._connection = self._connection or await self._jetstream.open({})
            is_first = not self.at
            events = await self._connection.read(GLANCE_SECONDS)
        except SourceError:
            self._not_before = time.monotonic() + RETRY_AHEAD_SECONDS
            await self.aclose()
            return []
        if events and is_first:
            self._clock_error = time.time() - self.at
        return events

    async def aclose(self) -> None:
        if connection := self._connection:
            self._connection = None
            await connection.aclose()


async def _recent_place(jetstream: Jetstream) -> Cursor:
    """A cursor about 15 minutes back. Its seq is reckoned from how long the latest stretch took."""
    tip = await _first_place(jetstream, {})
    place = {"time": tip.get("time", _micros(time.time())) - _micros(LOOK_BACK_SECONDS)}
    if "seq" in tip:
        earlier = await _first_place(jetstream, {"seq": max(tip["seq"] - MAX_STRETCH, 1)})
        if (took := tip.get("time", 0) - earlier.get("time", tip.get("time", 0))) > 0:
            place["seq"] = max(tip["seq"] - (tip["seq"] - earlier["seq"]) * _micros(LOOK_BACK_SECONDS) // took, 1)
    return place


async def _first_place(jetstream: Jetstream, cursor: Cursor) -> Cursor:
    """The cursor of the first event from a place on, if one comes."""
    async with aclosing(await jetstream.open(cursor)) as connection:
        return cursor if await connection.read(TIP_SECONDS, most=1) else {}


def _outrun(cursor: Cursor) -> list[tuple[float, str]]:
    stopped = cursor.get("time", 0) / 1e6
    return [(stopped, "Bluesky's stream keeps only 36 hours")] if 0 < stopped < time.time() - KEPT_SECONDS else []


def _micros(seconds: float) -> int:
    return int(seconds * 1e6)

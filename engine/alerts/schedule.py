"""Give each destination the closed slots that it has not had.

Nothing is queued for a chat that is not due. It only keeps the time up to which it has been told, so quiet hours,
digests and downtime are one case: a bulletin that covers several slots.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.bulletins import BulletinBuilder
from engine.alerts.corrections import RevisionFinder
from engine.alerts.destinations import ChatAddress, Destination, active_destinations
from engine.alerts.preferences import Pace
from engine.alerts.rankings import SubscriptionRankings
from engine.alerts.sent import SentHistory, SentLine, forget_old
from engine.collect.live import MAX_STALL_SECONDS
from engine.notices import Occasion
from engine.query import Query
from engine.settings import Settings
from engine.store import checkpoints, destinations, outbox, stories
from engine.store.database import transaction
from engine.times import DAY, HOUR, slot_start

MAX_HOLD_SECONDS = 8 * DAY  # more than the longest mute and the quiet hours after it
LINES = 3  # for each story
HELD_STORIES, HELD_LINES = 30, 6  # in a digest, which stands for many slots; the rest are a button away
CHATS_PER_WRITE = 100
TRIES = 3  # at a bulletin whose chat is told something else while it is being written


class Span(Enum):
    """How much time a bulletin covers. Reading takes as long as that, so each span is published by itself."""

    SLOT = auto()
    HOUR = auto()
    LONGER = auto()

    @classmethod
    def of(cls, seconds: float, slot: int) -> "Span":
        return cls.SLOT if seconds <= slot else cls.HOUR if seconds <= HOUR + slot else cls.LONGER


class _DueBulletin(NamedTuple):
    destination: Destination
    start: float
    occasion: Occasion | None  # None when only corrections are due


class _SlotData:
    """The slots from `start` to `end`, read once for all the destinations that need them."""

    def __init__(self, db: Database, settings: Settings, bulletins: list[_DueBulletin], end: float) -> None:
        start = min(due.start for due in bulletins)
        placements = list(stories.live_placements(db, Query(), start - settings.slot_seconds, end))
        queries = (each.query for due in bulletins if due.occasion for each in due.destination.subscriptions)
        self._history = history = SentHistory(db)
        self._rankings = SubscriptionRankings(db, settings, placements, end, queries, history.story_id)
        self._revisions = RevisionFinder((p for p in placements if p.post.at >= start), history.story_id)
        self._revised: dict[int, list[SentLine]] = defaultdict(list)  # by destination
        for claim in filter(self._revisions.of, history.claims):
            for destination_id in history.destinations_of(claim.id):
                self._revised[destination_id].append(claim)

    def cost(self, due: _DueBulletin) -> int:
        """The order of magnitude of the posts that must be ranked for a turn."""
        return sum(self._rankings.size(each.query) for each in due.destination.subscriptions).bit_length()

    def builder(self, due: _DueBulletin) -> BulletinBuilder:
        destination, start, occasion = due
        builder = BulletinBuilder(destination, self._history)
        builder.add_deletions()
        builder.add_corrections(self._revised[destination.id], self._revisions, max(start, destination.checked_until))
        if occasion:
            keys = [self._rankings.key(destination, subscription, start) for subscription in destination.subscriptions]
            held = occasion in (Occasion.DIGEST, Occasion.HELD)
            most = (HELD_STORIES, HELD_LINES) if held else (destination.preferences.headlines, LINES)
            builder.add_stories(map(self._rankings.candidates, keys), *most)
            builder.name_matches({key.query: self._rankings.stories(key) for key in keys})
            builder.correct_own_lines(self._revisions, start)
        return builder


def closed_until(db: Database, slot: int) -> float:
    """The end of the last slot that is final."""
    return slot_start(checkpoints.closed_until(db) or 0, slot)


def is_due(db: Database, settings: Settings, span: Span, now: float) -> bool:
    return bool(_due_bulletins(db, settings.slot_seconds, span, closed_until(db, settings.slot_seconds), now))


def publish(db: Database, settings: Settings, span: Span, now: float) -> int:
    """Put a bulletin in the outbox for each destination that is due one, and return how many. Safe to repeat."""
    end, posted = closed_until(db, settings.slot_seconds), 0
    for _ in range(TRIES):
        if bulletins := _due_bulletins(db, settings.slot_seconds, span, end, now):
            posted += _publish(db, settings, bulletins, end, now)
    forget_old(db, now)
    return posted


def warm_caches(db: Database, settings: Settings, now: float) -> None:
    """Write the open slot's bulletins and throw them away. Its sentences are then parsed already when it closes."""
    slot = settings.slot_seconds
    end = slot_start(now, slot) + slot
    deadline = time.monotonic() + end - now
    bulletins = [
        _DueBulletin(each, end - slot, Occasion.SLOT) for each in active_destinations(db) if each.is_listening(end)
    ]
    if bulletins:
        slot_data = _SlotData(db, settings, bulletins, end)
        for due in takewhile(lambda _: time.monotonic() < deadline, sorted(bulletins, key=slot_data.cost)):
            slot_data.builder(due)


def publish_more(db: Database, settings: Settings, place: ChatAddress, start: float, end: float, now: float) -> bool:
    """The next stories of a bulletin that had more. False if there are none."""
    end = min(end, closed_until(db, settings.slot_seconds))
    for _ in range(TRIES):
        if row := destinations.find(db, *place):
            due = _DueBulletin(Destination.of(db, row), max(start, end - MAX_HOLD_SECONDS), Occasion.MORE)
            builder = _SlotData(db, settings, [due], end).builder(due)
            with transaction(db):
                if builder.post(db, Occasion.MORE, due.start, end, now):
                    return bool(builder)
    return False


def _due_bulletins(db: Database, slot: int, span: Span, end: float, now: float) -> list[_DueBulletin]:
    # A chat whose last notice has not left yet waits too, and gets one catch-up where it would have had a flood.
    waiting = outbox.waiting(db)
    ready = (destination for destination in active_destinations(db) if destination.id not in waiting)
    bulletins = (_due_bulletin(destination, slot, end, now) for destination in ready)
    return [due for due in bulletins if due and Span.of(end - due.start, slot) is span]


def _due_bulletin(destination: Destination, slot: int, end: float, now: float) -> _DueBulletin | None:
    if not destination.is_listening(now):
        return None
    if (
        destination.told_until > max(now, end) + MAX_STALL_SECONDS
    ):  # by a clock that was wrong; the collector has gone back too
        destination = replace(destination, told_until=end - slot, checked_until=end - slot)
    start = max(slot_start(destination.told_until, slot), end - MAX_HOLD_SECONDS)
    due = slot_start(destination.preferences.last_digest_time(now), slot)
    if start < end and (destination.preferences.pace is Pace.SLOT or start < due <= end):
        return _DueBulletin(destination, start, _occasion(destination, start, end, slot))
    if destination.checked_until < end:
        return _DueBulletin(destination, max(destination.checked_until, start), None)
    return None


def _occasion(destination: Destination, start: float, end: float, slot: int) -> Occasion:
    if destination.preferences.pace is not Pace.SLOT:
        return Occasion.DIGEST
    if end - start <= slot:
        return Occasion.SLOT
    return Occasion.CATCH_UP if destination.is_listening(start + slot) else Occasion.HELD


def _publish(db: Database, settings: Settings, bulletins: list[_DueBulletin], end: float, now: float) -> int:
    """Write the cheapest bulletins first, so that none waits for a chat with far more to rank."""
    slot_data, posted = _SlotData(db, settings, bulletins, end), 0
    for _, alike in groupby(sorted(bulletins, key=slot_data.cost), slot_data.cost):
        while some := list(islice(alike, CHATS_PER_WRITE)):
            posted += _commit(db, [(due, slot_data.builder(due)) for due in some], end, now)
    return posted


def _commit(db: Database, builders: Iterable[tuple[_DueBulletin, BulletinBuilder]], end: float, now: float) -> int:
    posted = 0
    with transaction(db):
        for (destination, start, occasion), builder in builders:
            if builder.post(db, occasion or Occasion.SLOT, start, end, now):
                told_until = end if occasion else destination.told_until
                destinations.update(db, destination.id, told_until=told_until, checked_until=end)
                destinations.raise_revision(db, destination.id)
                posted += bool(builder)
    return posted

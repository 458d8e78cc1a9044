"""Give each destination the closed slots that it has not had.

Nothing is queued for a subscription that is not due. It only keeps the time up to which it has been told, so quiet
hours, digests and downtime are one case: a bulletin that covers several slots. Those that are due together share one.
"""

import time
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.destinations import ChatAddress, Destination, active_destinations
from engine.alerts.sent import forget_old, load_history, post_bulletin, record_told_until
from engine.collect.live import MAX_STALL_SECONDS
from engine.language_choice import with_desk_language
from engine.notices import Occasion
from engine.placements import MERGE_STEP_SECONDS, Placement
from engine.query import Query
from engine.settings import Settings
from engine.store import checkpoints, destinations, outbox, stories
from engine.store.database import transaction
from engine.store.destinations import Audience
from engine.telling.bulletins import BulletinBuilder
from engine.telling.rankings import sort_by_query
from engine.telling.reader import Reader, Subscription
from engine.telling.slots import ClosedSlots
from engine.times import DAY, HOUR, slot_start

MAX_HOLD_SECONDS = 8 * DAY  # more than the longest mute and the quiet hours after it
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
    subscriptions: tuple[Subscription, ...]  # each `since` the time from which it is to be told
    start: float
    occasion: Occasion | None  # None when only corrections are due

    @property
    def reader(self) -> Reader:
        return self.destination.reader._replace(subscriptions=self.subscriptions)

    def write(self, slots: ClosedSlots) -> BulletinBuilder:
        return slots.write(self.reader, self.occasion, self.start, self.destination.checked_until)


def _read_slots(db: Database, settings: Settings, bulletins: list[_DueBulletin], end: float) -> ClosedSlots:
    start = min(due.start for due in bulletins)
    placements = list(stories.live_placements(db, Query(), start - settings.slot_seconds, end))
    return slots_of(db, settings, placements, (each for due in bulletins for each in due.subscriptions), start, end)


def slots_of(
    db: Database,
    settings: Settings,
    placements: list[Placement],
    subscriptions: Iterable[Subscription],
    start: float,
    end: float,
) -> ClosedSlots:
    """Some live placements, which begin one slot before `start`, with all else that writing bulletins needs."""
    slot = settings.slot_seconds
    successors = stories.successors(db, start - slot - max(slot, MERGE_STEP_SECONDS), end)
    matching = sort_by_query(placements, (each.query for each in subscriptions if not each.story))
    return ClosedSlots(with_desk_language(settings, db), placements, successors, load_history(db), matching, start, end)


def closed_until(db: Database, slot: int) -> float:
    """The end of the last slot that is final."""
    return slot_start(checkpoints.closed_until(db) or 0, slot)


def is_due(db: Database, settings: Settings, span: Span, now: float, audience: Audience) -> bool:
    return bool(_due_bulletins(db, settings.slot_seconds, span, closed_until(db, settings.slot_seconds), now, audience))


def publish(db: Database, settings: Settings, span: Span, now: float, audience: Audience = Audience.EVERYONE) -> int:
    """Put a bulletin in the outbox for each destination that is due one, and return how many. Safe to repeat."""
    end, posted = closed_until(db, settings.slot_seconds), 0
    for _ in range(TRIES):
        if bulletins := _due_bulletins(db, settings.slot_seconds, span, end, now, audience):
            posted += _publish(db, settings, bulletins, end, now)
    forget_old(db, now)
    return posted


def warm_caches(db: Database, settings: Settings, now: float, audience: Audience) -> None:
    """Write the open slot's bulletins and throw them away. Its sentences are then parsed already when it closes."""
    slot = settings.slot_seconds
    end = slot_start(now, slot) + slot
    deadline = time.monotonic() + end - now
    bulletins = [
        _DueBulletin(each, each.all_subscriptions, end - slot, Occasion.SLOT)
        for each in active_destinations(db, audience)
        if each.is_listening(end)
    ]
    if bulletins:
        slots = _read_slots(db, settings, bulletins, end)
        bulletins.sort(key=lambda due: slots.cost(due.reader))
        for due in takewhile(lambda _: time.monotonic() < deadline, bulletins):
            due.write(slots)


def publish_more(db: Database, settings: Settings, place: ChatAddress, start: float, end: float, now: float) -> bool:
    """The next stories of a bulletin that had more. False if there are none."""
    slot = settings.slot_seconds
    end = min(end, max(now, closed_until(db, slot)))
    for _ in range(TRIES):
        if row := destinations.find(db, *place):
            destination = Destination.of(db, row)
            told = tuple(each for each in destination.all_subscriptions if _has_been_told(each, end, slot))
            due = _DueBulletin(destination, told, max(start, end - MAX_HOLD_SECONDS), Occasion.MORE)
            builder = due.write(_read_slots(db, settings, [due], end))
            with transaction(db):
                if post_bulletin(db, due.destination, builder, builder.bulletin(Occasion.MORE, due.start, end), now):
                    return bool(builder)
    return False


def _has_been_told(subscription: Subscription, end: float, slot: int) -> bool:
    """Whether it can have been in a bulletin with this end. Only what goes at once ends inside a slot."""
    return subscription.is_at_once if end % slot else subscription.told_until >= end


def _due_bulletins(
    db: Database, slot: int, span: Span, end: float, now: float, audience: Audience
) -> list[_DueBulletin]:
    waiting = outbox.waiting(db)
    ready = (each for each in active_destinations(db, audience) if each.has_room(waiting.get(each.id, 0)))
    bulletins = (_due_bulletin(destination, slot, end, now) for destination in ready)
    return [due for due in bulletins if due and Span.of(end - due.start, slot) is span]


def _due_bulletin(destination: Destination, slot: int, end: float, now: float) -> _DueBulletin | None:
    if not destination.is_listening(now):
        return None

    def resumed(told_until: float) -> float:
        if told_until > max(now, end) + MAX_STALL_SECONDS:  # by a clock that was wrong; the collector has gone back too
            return end - slot
        return max(slot_start(told_until, slot), end - MAX_HOLD_SECONDS)

    def is_due(subscription: Subscription) -> bool:
        wants, start = destination.preferences_for(subscription), slot_start(subscription.since, slot)
        return start < slot_start(wants.last_digest_time(now), slot) <= end if wants.pace.is_digest else start < end

    unchecked = resumed(destination.checked_until)
    destination = replace(destination, checked_until=unchecked)
    untold = (each._replace(since=max(each.since, resumed(each.told_until))) for each in destination.all_subscriptions)
    if due := tuple(filter(is_due, untold)):
        start = min(slot_start(each.since, slot) for each in due)
        return _DueBulletin(destination, due, min(start, unchecked), _occasion(destination, due, start, end, slot))
    return _DueBulletin(destination, (), unchecked, None) if unchecked < end else None


def _occasion(destination: Destination, due: Iterable[Subscription], start: float, end: float, slot: int) -> Occasion:
    if any(destination.preferences_for(each).pace.is_digest for each in due):
        return Occasion.DIGEST
    if end - start <= slot:
        return Occasion.SLOT
    return Occasion.CATCH_UP if destination.is_listening(start + slot) else Occasion.HELD


def _publish(db: Database, settings: Settings, bulletins: list[_DueBulletin], end: float, now: float) -> int:
    """Write the cheapest bulletins first, so that none waits for a chat with far more to rank."""
    slots, posted = _read_slots(db, settings, bulletins, end), 0

    def cost(due: _DueBulletin) -> int:
        return slots.cost(due.reader)

    for _, alike in groupby(sorted(bulletins, key=cost), cost):
        while some := list(islice(alike, CHATS_PER_WRITE)):
            posted += _commit(db, [(due, due.write(slots)) for due in some], end, now)
    return posted


def _commit(db: Database, builders: Iterable[tuple[_DueBulletin, BulletinBuilder]], end: float, now: float) -> int:
    posted = 0
    with transaction(db):
        for (destination, subscriptions, start, occasion), builder in builders:
            if post_bulletin(db, destination, builder, builder.bulletin(occasion or Occasion.SLOT, start, end), now):
                record_told_until(db, destination.id, subscriptions, end)
                destinations.update(db, destination.id, checked_until=end)
                destinations.raise_revision(db, destination.id)
                posted += bool(builder)
    return posted

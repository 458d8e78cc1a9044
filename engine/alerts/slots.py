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

from engine.alerts.beats import Beats
from engine.alerts.claims import Claim
from engine.alerts.destination import Destination, Place, active_destinations
from engine.alerts.edition import Edition
from engine.alerts.memory import Memory, tidy
from engine.alerts.preferences import Pace
from engine.alerts.revisions import Revisions
from engine.collect.live import LONGEST_STALL
from engine.notices import Occasion
from engine.query import Query
from engine.settings import Settings
from engine.store import checkpoints, destinations, letters, news
from engine.store.database import transaction
from engine.times import DAY, HOUR, slot_start

LONGEST_HOLD = 8 * DAY  # more than the longest mute and the quiet hours after it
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


class _Turn(NamedTuple):
    destination: Destination
    start: float
    occasion: Occasion | None  # None when only corrections are due


class _Round:
    """The slots from `start` to `end`, read once for all the destinations that need them."""

    def __init__(self, db: Database, settings: Settings, turns: list[_Turn], end: float) -> None:
        start = min(turn.start for turn in turns)
        placements = list(news.placements(db, Query(), start - settings.slot_seconds, end))
        queries = (each.query for turn in turns if turn.occasion for each in turn.destination.subscriptions)
        self._memory = memory = Memory(db)
        self._beats = Beats(db, settings, placements, end, queries, memory.story_id)
        self._revisions = Revisions((p for p in placements if p.post.at >= start), memory.story_id)
        self._revised: dict[int, list[Claim]] = defaultdict(list)  # by destination
        for claim in filter(self._revisions.of, memory.claims):
            for reader in memory.readers(claim.id):
                self._revised[reader].append(claim)

    def cost(self, turn: _Turn) -> int:
        """The order of magnitude of the posts that must be ranked for a turn."""
        return sum(self._beats.size(each.query) for each in turn.destination.subscriptions).bit_length()

    def edition(self, turn: _Turn) -> Edition:
        destination, start, occasion = turn
        edition = Edition(destination, self._memory)
        edition.add_deletions()
        edition.add_corrections(self._revised[destination.id], self._revisions, max(start, destination.checked_until))
        if occasion:
            beats = [self._beats.beat(destination, subscription, start) for subscription in destination.subscriptions]
            held = occasion in (Occasion.DIGEST, Occasion.HELD)
            most = (HELD_STORIES, HELD_LINES) if held else (destination.preferences.headlines, LINES)
            edition.add_stories(map(self._beats.leads, beats), *most)
            edition.name_matches({beat.query: self._beats.stories(beat) for beat in beats})
            edition.correct_own_lines(self._revisions, start)
        return edition


def closed_until(db: Database, slot: int) -> float:
    """The end of the last slot that is final."""
    return slot_start(checkpoints.closed_until(db) or 0, slot)


def is_due(db: Database, settings: Settings, span: Span, now: float) -> bool:
    return bool(_turns(db, settings.slot_seconds, span, closed_until(db, settings.slot_seconds), now))


def publish(db: Database, settings: Settings, span: Span, now: float) -> int:
    """Put a bulletin in the outbox for each destination that is due one, and return how many. Safe to repeat."""
    end, posted = closed_until(db, settings.slot_seconds), 0
    for _ in range(TRIES):
        if turns := _turns(db, settings.slot_seconds, span, end, now):
            posted += _publish(db, settings, turns, end, now)
    tidy(db, now)
    return posted


def rehearse(db: Database, settings: Settings, now: float) -> None:
    """Write the open slot's bulletins and throw them away. Its sentences are then parsed already when it closes."""
    slot = settings.slot_seconds
    end = slot_start(now, slot) + slot
    deadline = time.monotonic() + end - now
    turns = [_Turn(each, end - slot, Occasion.SLOT) for each in active_destinations(db) if each.is_listening(end)]
    if turns:
        this_round = _Round(db, settings, turns, end)
        for turn in takewhile(lambda _: time.monotonic() < deadline, sorted(turns, key=this_round.cost)):
            this_round.edition(turn)


def publish_more(db: Database, settings: Settings, place: Place, start: float, end: float, now: float) -> bool:
    """The next stories of a bulletin that had more. False if there are none."""
    end = min(end, closed_until(db, settings.slot_seconds))
    for _ in range(TRIES):
        if row := destinations.find(db, *place):
            turn = _Turn(Destination.of(db, row), max(start, end - LONGEST_HOLD), Occasion.MORE)
            edition = _Round(db, settings, [turn], end).edition(turn)
            with transaction(db):
                if edition.post(db, Occasion.MORE, turn.start, end, now):
                    return bool(edition)
    return False


def _turns(db: Database, slot: int, span: Span, end: float, now: float) -> list[_Turn]:
    # A chat whose last notice has not left yet waits too, and gets one catch-up where it would have had a flood.
    waiting = letters.waiting(db)
    ready = (destination for destination in active_destinations(db) if destination.id not in waiting)
    turns = (_turn(destination, slot, end, now) for destination in ready)
    return [turn for turn in turns if turn and Span.of(end - turn.start, slot) is span]


def _turn(destination: Destination, slot: int, end: float, now: float) -> _Turn | None:
    if not destination.is_listening(now):
        return None
    if (
        destination.told_until > max(now, end) + LONGEST_STALL
    ):  # by a clock that was wrong; the collector has gone back too
        destination = replace(destination, told_until=end - slot, checked_until=end - slot)
    start = max(slot_start(destination.told_until, slot), end - LONGEST_HOLD)
    due = slot_start(destination.preferences.last_digest_time(now), slot)
    if start < end and (destination.preferences.pace is Pace.SLOT or start < due <= end):
        return _Turn(destination, start, _occasion(destination, start, end, slot))
    if destination.checked_until < end:
        return _Turn(destination, max(destination.checked_until, start), None)
    return None


def _occasion(destination: Destination, start: float, end: float, slot: int) -> Occasion:
    if destination.preferences.pace is not Pace.SLOT:
        return Occasion.DIGEST
    if end - start <= slot:
        return Occasion.SLOT
    return Occasion.CATCH_UP if destination.is_listening(start + slot) else Occasion.HELD


def _publish(db: Database, settings: Settings, turns: list[_Turn], end: float, now: float) -> int:
    """Write the cheapest bulletins first, so that none waits for a chat with far more to rank."""
    this_round, posted = _Round(db, settings, turns, end), 0
    for _, alike in groupby(sorted(turns, key=this_round.cost), this_round.cost):
        while some := list(islice(alike, CHATS_PER_WRITE)):
            posted += _commit(db, [(turn, this_round.edition(turn)) for turn in some], end, now)
    return posted


def _commit(db: Database, editions: Iterable[tuple[_Turn, Edition]], end: float, now: float) -> int:
    posted = 0
    with transaction(db):
        for (destination, start, occasion), edition in editions:
            if edition.post(db, occasion or Occasion.SLOT, start, end, now):
                told_until = end if occasion else destination.told_until
                destinations.update(db, destination.id, told_until=told_until, checked_until=end)
                destinations.raise_revision(db, destination.id)
                posted += bool(edition)
    return posted

"""Give each destination the closed slots that it has not had.

Nothing is queued for a chat that is not due. It only keeps the time up to which it has been told, so quiet hours,
digests and downtime are one case: a bulletin that covers several slots.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts import outbox
from engine.alerts.beats import Beats
from engine.alerts.claims import Claim
from engine.alerts.destination import Destination, active_destinations
from engine.alerts.edition import Edition
from engine.alerts.memory import Memory, tidy
from engine.alerts.notices import Occasion
from engine.alerts.preferences import Pace
from engine.alerts.revisions import Revisions
from engine.query import Query
from engine.settings import Settings
from engine.store import destinations, letters, live, news
from engine.store.database import transaction
from engine.store.live import LONGEST_STALL
from engine.times import DAY, slot_start

LONGEST_HOLD = 8 * DAY  # more than the longest mute and the quiet hours after it
LINES = 3  # for each story
HELD_STORIES, HELD_LINES = 30, 6  # in a digest, which stands for many slots; the rest are a button away
CHATS_PER_WRITE = 100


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
    return slot_start(live.closed_until(db) or 0, slot)


def publish(db: Database, settings: Settings, now: float) -> int:
    """Put a bulletin in the outbox for each destination that is due one, and return how many. Safe to repeat."""
    slot = settings.slot_seconds
    end, waiting = closed_until(db, slot), letters.waiting(db)
    # A chat whose last notice has not left yet waits too, and gets one catch-up where it would have had a flood.
    ready = (destination for destination in active_destinations(db) if destination.id not in waiting)
    turns = [turn for destination in ready if (turn := _turn(destination, slot, end, now))]
    on_time = [turn for turn in turns if turn.start >= end - slot]
    late = [turn for turn in turns if turn.start < end - slot]  # these take longer to read, so they go second
    posted = sum(_publish(db, settings, group, end, now) for group in (on_time, late) if group)
    tidy(db, now)
    outbox.tidy_paused(db)
    return posted


def rehearse(db: Database, settings: Settings, now: float) -> None:
    """Write the open slot's bulletins and throw them away. Its sentences are then parsed already when it closes."""
    slot = settings.slot_seconds
    end = slot_start(now, slot) + slot
    deadline = time.monotonic() + end - now
    turns = [_Turn(each, end - slot, Occasion.SLOT) for each in active_destinations(db) if each.is_listening(end)]
    if turns:
        this_round = _Round(db, settings, turns, end)
        for turn in takewhile(lambda _: time.monotonic() < deadline, turns):
            this_round.edition(turn)


def publish_more(
    db: Database, settings: Settings, destination: Destination, start: float, end: float, now: float
) -> bool:
    """The next stories of a bulletin that had more. False if there are none."""
    end = min(end, closed_until(db, settings.slot_seconds))
    turn = _Turn(destination, max(start, end - LONGEST_HOLD), Occasion.MORE)
    edition = _Round(db, settings, [turn], end).edition(turn)
    with transaction(db):
        if destinations.exists(db, destination.id):
            edition.post(db, Occasion.MORE, turn.start, end, now)
    return bool(edition)


def _turn(destination: Destination, slot: int, end: float, now: float) -> _Turn | None:
    if not destination.is_listening(now):
        return None
    if destination.told_until > now + LONGEST_STALL:  # by a clock that was wrong; the collector has gone back too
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
    this_round, posted = _Round(db, settings, turns, end), 0
    for first in range(0, len(turns), CHATS_PER_WRITE):
        editions = [(turn, this_round.edition(turn)) for turn in turns[first : first + CHATS_PER_WRITE]]
        _commit(db, editions, end, now)
        posted += sum(bool(edition) for _, edition in editions)
    return posted


def _commit(db: Database, editions: Iterable[tuple[_Turn, Edition]], end: float, now: float) -> None:
    with transaction(db):
        for (destination, start, occasion), edition in editions:
            if destinations.exists(db, destination.id):  # it may have been removed meanwhile
                edition.post(db, occasion or Occasion.SLOT, start, end, now)
                told_until = end if occasion else destination.told_until
                destinations.update(db, destination.id, told_until=told_until, checked_until=end)

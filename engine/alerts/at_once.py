"""Send what has just arrived for followed stories, and for subscriptions whose pace is at once.

Each look reads the open slot so far, and the record of what was sent keeps it from repeating itself. The slot's close
tells the same subscriptions again, so nothing depends on a look: what one misses or holds back comes then.
"""

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from sqlite_utils import Database

from engine import ids
from engine.alerts.destinations import Destination
from engine.alerts.schedule import closed_until, slots_of
from engine.alerts.sent import post_bulletin, record_told_until
from engine.notices import Occasion
from engine.settings import Settings
from engine.store import arrivals, destinations, outbox
from engine.store.arrivals import Arrivals
from engine.store.database import transaction
from engine.store.search import Condition
from engine.stories.view import STORY_METHODS
from engine.telling.reader import Reader, Subscription
from engine.watchlist import parse_stored

PAUSE_SECONDS = 3  # without a post, after which a burst is over
MAX_WAIT_SECONDS = 20  # for a burst that does not pause
BUSY_POSTS = 1000  # in the open slot and the one before


class Load(Enum):
    """How many posts a subscription has. Ranking takes as long as that, so each load is published by itself."""

    LIGHT = auto()
    HEAVY = auto()


class _Due(NamedTuple):
    destination: Destination
    subscriptions: tuple[Subscription, ...]

    @property
    def reader(self) -> Reader:
        """TwiBiNG needs a whole slot, so the tracker's stories are told."""
        return self.destination.reader._replace(subscriptions=self.subscriptions, method=STORY_METHODS[0])


def is_due(db: Database, settings: Settings, load: Load, now: float) -> bool:
    return bool(_due(db, settings.slot_seconds, load, closed_until(db, settings.slot_seconds), now))


def publish(db: Database, settings: Settings, load: Load, now: float) -> int:
    """Put a bulletin in the outbox for each destination whose burst is over, and return how many. Safe to repeat."""
    slot, posted = settings.slot_seconds, 0
    start = closed_until(db, slot)
    end = min(arrivals.placed_until(db, start), start + slot)  # before `_due`, which then misses no earlier post
    if end == start or not (due := _due(db, slot, load, start, now)):
        return 0
    wanted = [subscription for each in due for subscription in each.subscriptions]
    subjects = {(each.query, each.story) for each in wanted}
    placements = arrivals.placements(db, (_posts(*subject, start - slot, end) for subject in subjects))
    slots = slots_of(db, settings, placements, wanted, start, end)
    for each in sorted(due, key=lambda each: slots.cost(each.reader)):
        builder = slots.write(each.reader, Occasion.AT_ONCE, start, start)
        bulletin = builder.bulletin(Occasion.AT_ONCE, start, math.ceil(max(now, end)))
        with transaction(db):
            if post_bulletin(db, each.destination, builder, bulletin, now):
                record_told_until(db, each.destination.id, each.subscriptions, end)
                posted += bool(builder)
    return posted


def _posts(query: str, story: str | None, start: float, end: float) -> Condition:
    return arrivals.live(ids.parse_id(story) if story else parse_stored(query), start, end)


def _due(db: Database, slot: int, load: Load, start: float, now: float) -> list[_Due]:
    count = cache(lambda query, story, since: arrivals.count(db, _posts(query, story, since, math.inf)))

    def untold(subscription: Subscription) -> Arrivals:
        return count(subscription.query, subscription.story, max(subscription.told_until, subscription.since))

    def load_of(subscriptions: tuple[Subscription, ...]) -> Load:
        posts = sum(count(each.query, each.story, start - slot).posts for each in subscriptions)
        return Load.HEAVY if posts > BUSY_POSTS else Load.LIGHT

    waiting = outbox.waiting(db)
    wanting = (Destination.of(db, row) for row in destinations.active_at_once(db))
    ready = (each for each in wanting if each.has_room(waiting.get(each.id, 0)) and each.is_listening(now))
    found = (_Due(each, _with_news(each, untold, start, now)) for each in ready)
    return [due for due in found if due.subscriptions and load_of(due.subscriptions) is load]


def _with_news(
    destination: Destination, untold: Callable[[Subscription], Arrivals], start: float, now: float
) -> tuple[Subscription, ...]:
    """The subscriptions to look at: none until a burst is over, or while a closed slot has still to be told."""
    at_once = [each for each in destination.all_subscriptions if each.is_at_once]
    if any(max(each.told_until, each.since) < start for each in at_once):
        return ()
    if not (came := {each: found for each in at_once if (found := untold(each)).posts}):
        return ()
    first, last = min(each.first for each in came.values()), max(each.last for each in came.values())
    if last > now - PAUSE_SECONDS and first > now - MAX_WAIT_SECONDS:
        return ()
    return tuple(came)

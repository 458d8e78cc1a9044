"""Find one's way in time: where the posts begin and end, the next slot that has any, and how many there were."""

import math
import re
import time
from dataclasses import replace
from datetime import UTC, datetime

from sqlite_utils import Database

from engine.browse.scope import Scope
from engine.dates import parse_moment
from engine.errors import InputError
from engine.query import Query
from engine.store import checkpoints, stories
from engine.times import ALL_TIME, Period, Volume, horizon, slot_start, whole_slots

MAX_BARS = 96  # a day of the usual slots
MIN_BARS = 24  # with fewer, bars grow too wide to read as a chart
FIRST_YEAR, LAST_YEAR = 1971, 2999  # times outside these are a program's zero or a joke, and are left off the calendar

_FIRST, _LAST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (FIRST_YEAR, LAST_YEAR + 1))
_TIME_OF_DAY = re.compile(r"\d\d?(?::\d\d){1,2}(?: ?[ap]m)?|\d\d? ?[ap]m", re.IGNORECASE)


class Calendar:
    """Where a database's posts lie in time."""

    def __init__(self, db: Database, slot: int, *, archive: bool) -> None:
        self._db = db
        self._slot = slot
        self._archive = archive

    def extent(self) -> Period:
        """The slots from the oldest post to the newest. All time, if no post has a date."""
        oldest = self._edge(Query(), -math.inf, math.inf, newest=False)
        newest = self._edge(Query(), -math.inf, horizon(time.time()), newest=True)
        if newest is None:  # every post is dated in the future
            newest = self._edge(Query(), -math.inf, math.inf, newest=True)
        if oldest is None:
            return ALL_TIME
        return whole_slots(oldest, oldest if newest is None else newest, self._slot)

    def resolve(self, scope: Scope) -> Scope:
        """The scope with its period brought up to date, if that moves with the posts."""
        if scope.latest is None:
            return scope
        if not (extent := self.extent()):
            return replace(scope, period=ALL_TIME)
        return replace(scope, period=whole_slots(extent.end - scope.latest, extent.end - 1, self._slot))

    def slot_of(self, moment: datetime) -> Period:
        return self._slot_at(moment.timestamp())

    def slot_named(self, text: str, shown: Period) -> Period:
        """The slot of a time as a user types it. A time of day alone is on the last day of the period shown."""
        now = datetime.now(UTC)
        if _TIME_OF_DAY.fullmatch(text):
            end = min(shown.end, self.extent().end)
            day = datetime.fromtimestamp(end - 1, UTC) if math.isfinite(end) else now
            text = f"{day.astimezone():%Y-%m-%d} {text}"
        moment = parse_moment(text, now)
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise InputError(f"No post is from the year {moment.year}; write the time like 2024-03-25 18:00.")
        return self.slot_of(moment)

    def is_slot(self, period: Period) -> bool:
        return period.end - period.start == self._slot and period.start % self._slot == 0

    def is_closed(self, period: Period) -> bool:
        """Whether collecting will add nothing more to it."""
        return self._archive or period.end <= checkpoints.final_until(self._db)

    def step(self, scope: Scope, *, forward: bool) -> Scope | None:
        """The next or previous slot with a matching post. From a longer period, that period's first or last."""
        period = scope.period
        if self.is_slot(period):
            start, end = (period.end, math.inf) if forward else (-math.inf, period.start)
        else:
            start, end = (period.start, math.inf) if forward else (-math.inf, period.end)
        at = self._edge(scope.query, start, end, newest=not forward)
        return None if at is None else scope.during(self._slot_at(at))

    def window(self, period: Period) -> tuple[int, int, int] | None:
        """The start, step and number of the bars that show a period in its setting. It holds still as one steps."""
        if not (extent := self.extent()):
            return None
        first, last = int(extent.start), int(extent.end)
        since, until = (int(min(max(at, first), last)) for at in (period.start, period.end))
        step = self._slot * max(math.ceil((until - since) / self._slot / MAX_BARS), 1)
        span = step * MAX_BARS
        end = last - (last - max(until, first + 1)) // span * span
        if since < end - span:
            end = slot_start(since, self._slot) + span
        bars = min(max(math.ceil((end - first) / step), MIN_BARS), MAX_BARS)
        return end - bars * step, step, bars

    def chart(self, query: Query, start: int, step: int, bars: int) -> Volume:
        return Volume(
            datetime.fromtimestamp(start, UTC), step, tuple(stories.posts_per_step(self._db, query, start, step, bars))
        )

    def _edge(self, query: Query, start: float, end: float, *, newest: bool) -> float | None:
        return stories.edge_time(self._db, query, max(start, _FIRST), min(end, _LAST), newest=newest)

    def _slot_at(self, at: float) -> Period:
        return whole_slots(at, at, self._slot)

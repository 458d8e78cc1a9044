"""Which stories a reader asked to see, and how time is cut into slots for them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from engine.query import Query
from engine.times import UNDATED, Period, slot_start

T = TypeVar("T")

STORY_METHODS = ("tracker", "twibing")


class Slot(NamedTuple, Generic[T]):
    """The things of one timeslot, and those of the slot before."""

    start: float
    end: float
    items: list[T]  # those within the period
    before: list[T]  # those of the slot before, for trends


@dataclass(frozen=True, slots=True)
class View:
    """The query, period, slot length and number of stories that were asked for."""

    query: Query
    period: Period
    slot: int | None  # seconds; None makes the whole period one slot
    top: int | None  # None lists every cluster, newsworthy or not
    language: str | None = None  # the reader's; None heads each story in that of most of its posts

    @property
    def lookback(self) -> float:
        """Where reading must begin, since the first slot's trends need the slot before it."""
        if self.slot and self.period.since:
            return slot_start(self.period.start, self.slot) - self.slot
        return self.period.start

    def slots(self, items: Iterable[T], at: Callable[[T], float]) -> Iterator[Slot[T]]:
        """Cut things that come in time order, from `lookback` on, into the period's slots. None is empty."""
        length, since = self.slot, self.period.start
        if length is None:
            if whole := list(items):
                first = (
                    since if self.period.since else next((at(item) for item in whole if at(item) > UNDATED), UNDATED)
                )
                yield Slot(first, self.period.end, whole, [])
            return
        previous: dict[int, list[T]] = {}
        for start, group in groupby(items, lambda item: slot_start(at(item), length)):
            members = list(group)
            if shown := members if start >= since else [item for item in members if at(item) >= since]:
                yield Slot(start, start + length, shown, previous.get(start - length, []))
            previous = {start: members}

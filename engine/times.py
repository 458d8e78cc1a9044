"""Durations, periods and timeslots.

People see aware `datetime`s. Slot arithmetic uses seconds since the epoch, called `at` throughout the engine.
"""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from engine.errors import InputError

HOUR = 3600
DAY = 24 * HOUR
MIN_SLOT = 5
CLOCK_SKEW = HOUR  # honest clocks differ by this much at most; a post dated further ahead is not taken for the present

# Posts without a time sort before the year 1, so they form a slot of their own.
UNDATED = -1e12
_YEAR_ONE = -62_135_596_800
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_UNITS = {"s": 1, "m": 60, "h": HOUR, "d": DAY, "w": 7 * DAY}
_DURATION = re.compile(
    r"(\d{1,9}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)"
)
_DURATIONS = re.compile(rf"(?:{_DURATION.pattern} ?)+")


def to_datetime(at: float) -> datetime | None:
    """None for an undated post. `datetime.fromtimestamp` would fail on Windows before 1970 and after 3000."""
    return None if at < _YEAR_ONE else _EPOCH + timedelta(seconds=at)


def local(moment: datetime) -> datetime:
    """The time in this computer's zone, or as it is where the system cannot say, as Windows cannot before 1970."""
    try:
        return moment.astimezone()
    except (OverflowError, OSError, ValueError):
        return moment


def parse_duration(text: str) -> float | None:
    """The seconds in `90s`, `15 min` or `1h30m`; None if the text is no duration."""
    text = text.strip().lower()
    if not _DURATIONS.fullmatch(text):
        return None
    return sum(float(number) * _UNITS[unit[0]] for number, unit in _DURATION.findall(text))


def parse_slot(text: str) -> int:
    """The length of a timeslot in whole seconds."""
    seconds = parse_duration(text)
    if seconds is None or not MIN_SLOT <= seconds <= DAY or seconds % 1:
        raise InputError(f"'{text}' is not a slot length; use 5s to 24h, such as 15m.")
    return int(seconds)


def slot_start(at: float, length: int) -> int:
    """The start of the slot that holds `at`. Slots are aligned to UTC."""
    return int(at // length) * length


@dataclass(frozen=True, slots=True)
class Period:
    """A stretch of time that includes its start and not its end. Either may be left open."""

    since: datetime | None = None
    until: datetime | None = None

    def __post_init__(self) -> None:
        if self.start >= self.end:
            raise InputError("The period does not end after it starts; give a --since that is before --until.")

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    @property
    def start(self) -> float:
        if self.since:
            return self.since.timestamp()
        return _YEAR_ONE if self.until else -math.inf  # undated posts are in no stated period

    @property
    def end(self) -> float:
        return self.until.timestamp() if self.until else math.inf


ALL_TIME = Period()


def horizon(now: float) -> float:
    """The time from which a post counts as dated in the future, and so sets no default period."""
    return now + CLOCK_SKEW


def whole_slots(first: float, last: float, slot: int) -> Period:
    """The period from the start of the slot that holds one time to the end of the slot that holds another."""
    return Period(to_datetime(slot_start(first, slot)), to_datetime(slot_start(last, slot) + slot))


class Volume(NamedTuple):
    """The number of posts in each of some equal steps of time."""

    start: datetime
    step: int  # seconds
    posts: tuple[int, ...]

    def at(self, step: int) -> float:
        """The time at which a step begins."""
        return self.start.timestamp() + step * self.step

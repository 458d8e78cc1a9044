"""Times, durations, periods and timeslots.

People see aware `datetime`s. Slot arithmetic uses seconds since the epoch, called `at` throughout the engine.
"""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from engine.errors import InputError

HOUR = 3600
DAY = 24 * HOUR
SHORTEST_SLOT = 5

# Posts without a time sort before the year 1, so they form a slot of their own.
UNDATED = -1e12
_YEAR_ONE = -62_135_596_800

_UNITS = {"s": 1, "m": 60, "h": HOUR, "d": DAY, "w": 7 * DAY}
_DURATION = re.compile(
    r"(\d{1,9}(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)"
)
_DURATIONS = re.compile(rf"(?:{_DURATION.pattern} ?)+")
_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|(?P<milliseconds>\d{12,13})")
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_DAY_AND_MONTH = re.compile(r"(?<![\d.:/-])(\d\d?)[./-](\d\d?)[./-]\d\d")


def to_datetime(at: float) -> datetime | None:
    return None if at < _YEAR_ONE else datetime.fromtimestamp(at, UTC)


def parse_duration(text: str) -> float | None:
    """The seconds in `90s`, `15 min` or `1h30m`; None if the text is no duration."""
    text = text.strip().lower()
    if not _DURATIONS.fullmatch(text):
        return None
    return sum(float(number) * _UNITS[unit[0]] for number, unit in _DURATION.findall(text))


def parse_slot(text: str) -> int:
    """The length of a timeslot in whole seconds."""
    seconds = parse_duration(text)
    if seconds is None or not SHORTEST_SLOT <= seconds <= DAY or seconds % 1:
        raise InputError(f"'{text}' is not a slot length; use 5s to 24h, such as 15m.")
    return int(seconds)


def slot_start(at: float, length: int) -> int:
    """The start of the slot that holds `at`. Slots are aligned to UTC."""
    return int(at // length) * length


@lru_cache(maxsize=1024)  # neighbouring posts share their second
def parse_time(text: str, zone: tzinfo | None = UTC) -> datetime:
    """A time in any usual spelling, in UTC. One without an offset is in `zone`, or local if that is None."""
    try:
        moment = _spelled_time(text.strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(f"'{text[:40]}' is not a date and time; write it like 2024-03-25T18:00Z.") from None


def _spelled_time(text: str) -> datetime:
    if (twitter := _TWITTER.fullmatch(text)) and twitter[1] in _MONTHS:
        month, day, clock, offset, year = twitter.groups()
        text = f"{year}-{_MONTHS.index(month) // 3 + 1:02}-{day}T{clock}{offset}"
    elif epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if epoch["milliseconds"] else 1), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _loosely_spelled_time(text)


def _loosely_spelled_time(text: str) -> datetime:
    """Refuses what dateutil would guess at: the order of day and month, a missing year, a zone's name."""
    from dateutil.parser import parse

    if (date := _DAY_AND_MONTH.search(text)) and int(date[1]) != int(date[2]) and max(map(int, date.groups())) <= 12:
        raise InputError(f"'{text[:40]}' could be day first or month first; write it like 2024-03-25T18:00Z.")

    def known_zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)
        return offset

    # dateutil reads "GMT+1" in the POSIX sense, as one hour behind; people mean one hour ahead.
    text = re.sub(r"(?:GMT|UTC)(?=[+-])", "", text)
    moment: datetime = parse(text, default=datetime.min, tzinfos=known_zone)  # noqa: DTZ901
    if moment.year == 1:
        raise ValueError(text)
    return moment


def parse_moment(text: str, now: datetime) -> datetime:
    """A time as a user types it: a date and time (local unless it has an offset), or `6h` for six hours ago."""
    seconds = parse_duration(text)
    if seconds is None:
        return parse_time(text, None)
    return now - timedelta(seconds=min(seconds, now.timestamp()))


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

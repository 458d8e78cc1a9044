"""How a destination likes its news, and what that means on its own clock."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, time, timedelta
from enum import StrEnum
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from engine.dates import parse_zone
from engine.errors import InputError, suggest
from engine.stories.view import STORY_METHODS
from engine.telling.reader import ALERTS_A_DAY, STORIES_A_SLOT
from engine.text.language import UNKNOWN, language_code

T = TypeVar("T")

MAX_HEADLINES = 20
MAX_BREAKING = 100

_CLOCK = re.compile(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?")
_SWITCH = {"on": True, "yes": True, "off": False, "no": False}


class Pace(StrEnum):
    """How often a subscription's stories are sent."""

    NOW = "now"
    SLOT = "slot"
    HOURLY = "hourly"
    DAILY = "daily"

    @property
    def is_digest(self) -> bool:
        return self in (Pace.HOURLY, Pace.DAILY)


class Preferences(Struct, frozen=True, omit_defaults=True):
    """The values of `/settings` for one destination."""

    zone: str | None = None  # UTC until one is chosen
    languages: tuple[str, ...] = ()  # none means all; stories are headed in the first
    quiet: tuple[time, time] | None = None
    breaking_overrides_quiet: bool = False
    breaking: int = ALERTS_A_DAY  # alerts a day for each subscription
    headlines: int = STORIES_A_SLOT
    method: str = STORY_METHODS[0]
    pace: Pace = Pace.SLOT  # of the subscriptions that have none of their own
    daily_at: time = time(8)

    @property
    def tzinfo(self) -> ZoneInfo:
        return ZoneInfo(self.zone or "UTC")

    def is_quiet(self, at: float) -> bool:
        if not self.quiet:
            return False
        (start, end), now = self.quiet, datetime.fromtimestamp(at, self.tzinfo).time()
        return start <= now < end if start < end else not end <= now < start

    def last_digest_time(self, now: float) -> float:
        """The latest moment at which stories were due. A time that a clock change repeats or skips comes once."""
        local = datetime.fromtimestamp(now, self.tzinfo)
        if self.pace is Pace.DAILY:
            days = (local.date() - timedelta(days=back) for back in range(3))
            times = (datetime.combine(day, self.daily_at, self.tzinfo).timestamp() for day in days)
            return next(at for at in times if at <= now)
        return local.replace(minute=0, second=0, microsecond=0).timestamp() if self.pace is Pace.HOURLY else now

    def changed(self, name: str, value: str) -> "Preferences":
        """These preferences with one setting as a user typed it."""
        return replace(self, **_choice(name, _READERS, "setting")(value.strip()))


def _choice(text: str, choices: Mapping[str, T], noun: str) -> T:
    if text.lower() not in choices:
        raise InputError(f"'{text[:40]}' is not a {noun}; {suggest(text, choices)}.")
    return choices[text.lower()]


def _number(text: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,3}", text) and least <= int(text) <= most):
        raise InputError(f"'{text[:40]}' is not a number from {least} to {most}.")
    return int(text)


def _clock(text: str) -> time:
    if not (found := _CLOCK.fullmatch(text.strip())):
        raise InputError(f"'{text[:40]}' is not a time of day; write it like 07:30.")
    return time(int(found[1]) % 24, int(found[2] or 0))


def _languages(text: str) -> dict[str, Any]:
    typed = [] if text.lower() in ("all", "any") else text.replace(",", " ").split()
    if wrong := [word for word in typed if language_code(word) == UNKNOWN]:
        raise InputError(f"'{wrong[0][:40]}' names no language; use two-letter codes, as in: en fr.")
    return {"languages": tuple(dict.fromkeys(map(language_code, typed)))}


def _quiet(text: str) -> dict[str, Any]:
    if text.lower() == "off":
        return {"quiet": None}
    ends = re.split(r"\s*(?:[-–—]|to)\s*|\s+", text)
    if len(ends) != 2 or _clock(ends[0]) == _clock(ends[1]):
        raise InputError("Quiet hours need a start and a different end, as in 22:00-07:00, or the word off.")
    return {"quiet": tuple(map(_clock, ends))}


def _breaking(text: str) -> dict[str, Any]:
    switch = _SWITCH.get(text.lower())
    if switch is None:
        return {"breaking": _number(text, 0, MAX_BREAKING)}
    return {"breaking": ALERTS_A_DAY if switch else 0}


def _pace(text: str) -> dict[str, Any]:
    name, _, clock = text.lower().replace("at once", Pace.NOW).partition(" ")
    pace = _choice(name, {pace.value: pace for pace in Pace}, "pace")
    return {"pace": pace, "daily_at": _clock(clock)} if clock and pace is Pace.DAILY else {"pace": pace}


_READERS: dict[str, Callable[[str], dict[str, Any]]] = {
    "zone": lambda text: {"zone": str(parse_zone(text))},
    "languages": _languages,
    "quiet": _quiet,
    "override": lambda text: {"breaking_overrides_quiet": _choice(text, _SWITCH, "switch")},
    "breaking": _breaking,
    "headlines": lambda text: {"headlines": _number(text, 1, MAX_HEADLINES)},
    "method": lambda text: {"method": _choice(text, {name: name for name in STORY_METHODS}, "method")},
    "pace": _pace,
}

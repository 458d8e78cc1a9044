"""Read a date, a time or a time zone, however a program or a person has spelled it."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from difflib import get_close_matches
from enum import StrEnum
from functools import cache, lru_cache

from engine.errors import InputError
from engine.times import DAY, HOUR, parse_duration

_EPOCH = re.compile(r"(\d{9,10}|\d{13}|\d{16}|\d{19})(?:\.\d+)?")  # seconds, or thousandths of them, and so on
_SERIAL_DAY = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # a spreadsheet's date in a cell formatted as a number
_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_MONTHS = {name: f"{n:02}" for n, name in enumerate(re.findall("...", "JanFebMarAprMayJunJulAugSepOctNovDec"), 1)}
_DAY_AND_MONTH = re.compile(r"(?<![\d.:/-])(\d\d?)[./-] ?(\d\d?)[./-] ?\d\d")
# dateutil reads "GMT+1" in the POSIX sense, as one hour behind; people mean one hour ahead.
_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-])|\([A-Za-z ]{7,}\)$|[·•]")
# Only names with one meaning: CST, BST and IST each stand for several zones.
_ZONE_HOURS = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "EST": -5, "EDT": -4, "WET": 0, "WEST": 1, "CET": 1}
_ZONE_HOURS |= {"CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
_MAX_TIME = 100  # characters; JavaScript's spelling, the longest, has about 70


class DateOrder(StrEnum):
    """Which number of a date such as 03/04/2024 is the day."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDateError(InputError):
    """A date such as 03/04/2024, with nothing to say which number is the day."""


def parse_zone(text: str) -> tzinfo:
    """Read a time zone: `Europe/Berlin` from that name or from `berlin`."""
    from zoneinfo import ZoneInfo

    typed = "".join(c for c in unicodedata.normalize("NFKD", text) if c.isascii()).strip().lower().replace(" ", "_")
    if zone := _zones().get(typed):
        return ZoneInfo(zone)
    nearest = get_close_matches(typed, _zones(), n=1, cutoff=0.8)
    remedy = f"try {_zones()[nearest[0]]}" if nearest else "name a large city, as in Berlin or America/New_York"
    raise InputError(f"'{text[:40]}' is not a time zone; {remedy}.")


@cache
def _zones() -> dict[str, str]:
    """The zones by their names and cities, without `Etc/GMT+1` and its like, which are that many hours behind where
    people mean ahead.
    """
    from zoneinfo import available_timezones

    names = sorted((name for name in available_timezones() if not re.search(r"[+-]\d|^localtime", name)), key=len)
    return {name.rpartition("/")[2].lower(): name for name in names} | {name.lower(): name for name in names}


def date_order(text: str) -> DateOrder | None:
    """The order that a date of numbers shows by itself."""
    if not (date := _DAY_AND_MONTH.search(text)):
        return None
    if int(date[2]) > 12:
        return DateOrder.MONTH_FIRST
    return DateOrder.DAY_FIRST if int(date[1]) > 12 else None


@lru_cache(maxsize=1024)  # neighbouring posts share their second
def parse_time(text: str, zone: tzinfo | None = UTC, order: DateOrder | None = None) -> datetime:
    """A time in any usual spelling, in UTC. One without an offset is in `zone`, or local if that is None."""
    try:
        moment = _spelled_time(text.strip(), order)
        if moment.tzinfo is not UTC:
            moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
        if not 1 < moment.year < 9999:  # dateutil found no year, or no time zone could show it
            raise ValueError(text)
    except (ValueError, ArithmeticError, OSError):
        raise InputError(f"'{text[:40]}' is not a date and time; write it like 2024-03-25T18:00Z.") from None
    return moment


def _spelled_time(text: str, order: DateOrder | None) -> datetime:
    if text[19:26] == " +0000 " and text[4:7] in _MONTHS:  # Twitter's "Mon Mar 25 18:00:00 +0000 2024", by the million
        text = f"{text[26:]}-{_MONTHS[text[4:7]]}-{text[8:10]}T{text[11:19]}Z"
    elif epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / 10 ** max(len(epoch[1]) - 10, 0), UTC)
    elif _SERIAL_DAY.fullmatch(text):
        return _DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _loosely_spelled_time(text, order)


def _loosely_spelled_time(text: str, order: DateOrder | None) -> datetime:
    """Read a time with dateutil, refusing what it would guess: the order of day and month, a year, a zone's name."""
    from dateutil.parser import parse

    if len(text) > _MAX_TIME or (text.isdecimal() and len(text) < len("20240325")):
        raise ValueError(text)
    date = _DAY_AND_MONTH.search(text)
    order = order or date_order(text)
    if date and not order and int(date[1]) != int(date[2]):
        raise AmbiguousDateError(f"'{text[:40]}' could be day first or month first; write it like 2024-03-25T18:00Z.")

    def known_zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None and name not in _ZONE_HOURS:
            raise ValueError(name)
        return _ZONE_HOURS[name] * HOUR if name and offset is None else offset

    day_first = bool(date) and order is DateOrder.DAY_FIRST
    moment: datetime = parse(_NOISE.sub("", text), default=datetime.min, dayfirst=day_first, tzinfos=known_zone)  # noqa: DTZ901
    return moment


def parse_moment(text: str, now: datetime) -> datetime:
    """A time as a user types it: a date and time (local unless it has an offset), or `6h` for six hours ago."""
    seconds = parse_duration(text)
    if seconds is None:
        return parse_time(text, None)
    return now - timedelta(seconds=min(seconds, now.timestamp()))

"""Read a date, a time or a time zone, however a program or a person has spelled it."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from difflib import get_close_matches
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from engine.errors import InputError
from engine.times import DAY, parse_duration

_EPOCH = re.compile(r"(\d{9,10}|\d{13}|\d{16}|\d{19})(?:\.\d+)?")  # seconds, or thousandths of them, and so on
_SERIAL_DAY = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # a spreadsheet's date in a cell formatted as a number
_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_MONTHS = {name: f"{n:02}" for n, name in enumerate(re.findall("...", "JanFebMarAprMayJunJulAugSepOctNovDec"), 1)}
_DAY_AND_MONTH = re.compile(r"(?<![\d.:/-])(\d\d?)[./-] ?(\d\d?)[./-] ?\d\d")
_QUOTES = " \t\r\n\"'“”‘’"
_CLOCK = re.compile(r"(?<![\d+])\d\d?(?:[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?| ?[ap]m\b)", re.IGNORECASE)
_HALF_OF_DAY = re.compile(r"(?<![^\W\d])([ap])\. ?m\b\.?", re.IGNORECASE)
_NEEDLESS_PM = re.compile(r"(?<![\d:])((?:1[3-9]|2[0-3])(?::\d\d)+) ?pm\b", re.IGNORECASE)
_WEEKDAY = re.compile(r"^[^\d\s,،]+[,،] ?(?=\d\d?\.? (?:\d\d?)?[^\W\d])")  # "mar, 12 nov" is a Tuesday, not in March
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_OFFSET = re.compile(r"(?:^|(?<= ))([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?![\d:/.-])")
_ZONE_NAME = re.compile(r"[(\[]?\b([A-Z][a-z]+(?:/[A-Z][A-Za-z_]+)+|(?![AP]M\b)[A-Z]{2,5}|gmt|utc)(?![^\W\d])[)\]]?")
_ZONES_BY_HOURS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "MDT", -5: "EST CDT COT PET", -4: "EDT VET",
    -3: "ADT ART BRT UYT", -2.5: "NDT", 0: "GMT UT UTC WET", 1: "CET MEZ WAT WEST", 2: "CAT CEST EET MESZ SAST",
    3: "EAT EEST IDT MSK TRT", 3.5: "IRST", 5: "PKT", 5.75: "NPT", 7: "ICT WIB", 8: "AWST HKT MYT PHT SGT WITA",
    9: "JST KST WIT", 9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_ZONE_HOURS = {name: hours for hours, names in _ZONES_BY_HOURS.items() for name in names.split()}
_ZONE_CITIES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_AMBIGUOUS_ZONES = ("AMT", "AST", "BST", "CST", "ECT", "GST", "IST", "SST")  # as CST is Chicago's and China's
_MAX_TIME = 100  # characters; JavaScript's spelling, the longest, has about 70


class DateOrder(StrEnum):
    """Which number of a date such as 03/04/2024 is the day."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDateError(InputError):
    """A date such as 03/04/2024, with nothing to say which number is the day."""


class AmbiguousZoneError(InputError):
    """A zone's name that stands for several, with nothing to say which."""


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


class DateClues:
    """What the dates of one file or feed show about the order of day and month."""

    def __init__(self) -> None:
        self._shown: set[DateOrder] = set()
        self._has_dots = True  # whether all doubtful dates are like 03.04.2024, which nobody writes month first

    def note(self, text: str) -> None:
        if order := date_order(text):
            self._shown.add(order)
        elif (date := _DAY_AND_MONTH.search(text)) and int(date[1]) != int(date[2]):
            self._has_dots &= date[0].count(".") == 2

    @property
    def orders(self) -> set[DateOrder]:
        """Those of the clear dates, or else what dots imply. Doubtful dates can be read if there is just one."""
        return self._shown or ({DateOrder.DAY_FIRST} if self._has_dots else set())


@lru_cache(maxsize=1024)  # neighbouring posts share their second
def parse_time(
    text: str, zone: tzinfo | None = UTC, order: DateOrder | None = None, lang: str | None = None
) -> datetime:
    """A time in any usual spelling, in UTC. One without an offset is in `zone`, or local if that is None.

    `zone` also settles a name such as CST, if it bears that name. `lang` is the language to try first for a month.
    """
    try:
        moment = _quickly_read(bare := text.strip(_QUOTES)) or _loosely_read(bare, zone, order, lang)
        if moment.tzinfo is not UTC:
            moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
        if not 1 < moment.year < 9999:  # dateutil found no year, or no time zone could show it
            raise ValueError(text)
    except (ValueError, ArithmeticError, OSError):
        raise InputError(f"'{text[:40]}' is not a date and time; write it like 2024-03-25T18:00Z.") from None
    return moment


def _quickly_read(text: str) -> datetime | None:
    if text[19:26] == " +0000 " and text[4:7] in _MONTHS:  # Twitter's "Mon Mar 25 18:00:00 +0000 2024", by the million
        text = f"{text[26:]}-{_MONTHS[text[4:7]]}-{text[8:10]}T{text[11:19]}Z"
    elif epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / 10 ** max(len(epoch[1]) - 10, 0), UTC)
    elif _SERIAL_DAY.fullmatch(text):
        return _DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _loosely_read(text: str, zone: tzinfo | None, order: DateOrder | None, lang: str | None) -> datetime:
    """Read a time with a library, refusing what that would guess: the order of day and month, a year, a zone."""
    if len(text) > _MAX_TIME or (text.isdecimal() and len(text) < len("20240325")):
        raise ValueError(text)
    date = _DAY_AND_MONTH.search(text)
    order = order or date_order(text)
    if date and not order and int(date[1]) != int(date[2]):
        raise AmbiguousDateError(f"'{text[:40]}' could be day first or month first; write it like 2024-03-25T18:00Z.")
    day_first = order is DateOrder.DAY_FIRST if date else None
    words, stated = _split_zone(_tidied(text))
    try:
        moment = _in_english(words, day_first)
    except ValueError:
        moment = _in_another_language(words, day_first, lang)
    if not isinstance(stated, str):
        return moment.replace(tzinfo=stated) if stated else moment
    if (moment.replace(tzinfo=zone) if zone else moment.astimezone()).tzname() != stated:
        raise AmbiguousZoneError(
            f"'{text[:40]}' is in {stated}, which names several time zones; give the one that is meant, "
            "or write it like 2024-03-25T18:00+01:00."
        )
    return moment


def _tidied(text: str) -> str:
    text = " ".join(re.sub("[·•|]| [-–] ", " ", unicodedata.normalize("NFKC", text)).replace("−", "-").split())
    return _WEEKDAY.sub("", _NEEDLESS_PM.sub(r"\1", _HALF_OF_DAY.sub(r"\1m", text)))


def _split_zone(text: str) -> tuple[str, tzinfo | str | None]:
    """A time without the zone after its numbers, and that zone, or its name if that stands for several.

    The libraries would guess at a name, and read `GMT+1` in the POSIX sense, as behind where people mean ahead.
    """
    clock = _CLOCK.search(text) or re.search(r"\d ", text)
    start, rest = (text[: clock.end()], text[clock.end() :]) if clock else (text, "")
    names = [name for name in _ZONE_NAME.finditer(rest) if _named_zone(name[1])]
    for name in names:
        rest = rest.replace(name[0], " ", 1)
    if offset := _OFFSET.search(rest):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        rest = re.sub(r"\(.*\)", "", _OFFSET.sub("", rest))  # JavaScript adds the zone's name in its user's language
        return (start + rest).strip(), timezone(ahead if offset[1] == "+" else -ahead)
    if _CLOCK.search(rest):  # an offset that has lost its sign, which would be taken for the time
        raise ValueError(text)
    return (start + rest).strip(), _named_zone(names[0][1]) if names else None


def _named_zone(name: str) -> tzinfo | str | None:
    if name.upper() in _ZONE_HOURS:
        return timezone(timedelta(hours=_ZONE_HOURS[name.upper()]))
    if name in _ZONE_CITIES or ("/" in name and name.lower() in _zones()):
        return parse_zone(_ZONE_CITIES.get(name, name))
    return name if name in _AMBIGUOUS_ZONES else None


def _in_english(text: str, day_first: bool | None) -> datetime:
    from dateutil.parser import parse

    def known_zone(name: str | None, offset: int | None) -> int | None:
        if name and offset != 0:
            raise ValueError(name)
        return offset

    moment: datetime = parse(text, default=datetime.min, dayfirst=bool(day_first), tzinfos=known_zone)  # noqa: DTZ901
    return moment


def _in_another_language(text: str, day_first: bool | None, lang: str | None) -> datetime:
    """Trying every language is slow, so it is done once for all the times that differ only in their numbers."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    if not _YEAR.search(text) or not any(map(str.isalpha, text)):
        raise ValueError(text)
    order = "YMD" if _YEAR.match(text) else "MDY" if day_first is False else "DMY"
    shape = re.sub(r"\d+", lambda number: "2011" if _YEAR.fullmatch(number[0]) else "11", text)
    language = _language_of(shape, order, lang)
    moment: datetime | None = language and _parser(language, order).get_date_data(text).date_obj
    if not moment or moment.tzinfo:
        raise ValueError(text)
    return moment


@lru_cache(maxsize=1024)
def _language_of(text: str, order: str, likely: str | None) -> Any:
    from dateparser.data.languages_info import language_order

    if likely in language_order and _parser(likely, order).get_date_data(text).date_obj:
        return likely
    return _parser(None, order).get_date_data(text).locale


@cache
def _parser(language: str | None, order: str) -> Any:
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "DATE_ORDER": order}
    return DateDataParser([language] if language else None, settings=settings)


def parse_moment(text: str, now: datetime) -> datetime:
    """A time as a user types it: a date and time (local unless it has an offset), or `6h` for six hours ago."""
    seconds = parse_duration(text)
    if seconds is None:
        return parse_time(text, None)
    return now - timedelta(seconds=min(seconds, now.timestamp()))

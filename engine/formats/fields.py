"""Read one field of a record. A wrong optional field loses that field; a wrong id, text or time, the record."""

import re
from datetime import datetime
from typing import Any

from engine.errors import InputError
from engine.times import parse_time

Record = dict[str, Any]

_LARGEST_COUNT = 2**53
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+|\d{1,15}")
_WEB_ADDRESS = re.compile(r"https?://[^\s\0-\x1f\x7f-\x9f]+", re.IGNORECASE)


def name(value: object) -> str | None:
    """An id, handle or code, which files write as a string or a whole number."""
    if type(value) is str:
        return value.strip() or None
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return None


def post_id(value: object) -> str:
    if (found := name(value)) is None:
        raise InputError("it has no id")
    return found


def text(value: object) -> str:
    if type(value) is not str:
        raise InputError("it has no text")
    return value


def time(value: object) -> datetime | None:
    return None if value is None or value == "" else parse_time(str(value))


def count(value: object) -> int | None:
    if type(value) is str and _GROUPED_NUMBER.fullmatch(value.strip()):
        value = int(re.sub(r"\D", "", value))
    return int(value) if (type(value) is int or type(value) is float) and 0 <= value < _LARGEST_COUNT else None


def address(value: object) -> str | None:
    """A web address. Anything else, such as `javascript:`, must never become a link."""
    return value.strip() if type(value) is str and _WEB_ADDRESS.fullmatch(value.strip()) else None


def addresses(value: object) -> tuple[str, ...]:
    """Web addresses, from a list or a string of them."""
    found = value.split() if type(value) is str else value if type(value) is list else ()
    return tuple(dict.fromkeys(filter(None, map(address, found)))) if found else ()


def record(value: object) -> Record:
    return value if type(value) is dict else {}


def records(value: object) -> list[Record]:
    return [item for item in value if type(item) is dict] if type(value) is list else []

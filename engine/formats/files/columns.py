"""Recognise the fields of a post among a table's columns or an object's keys, and read what tools put into one cell."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.formats import fields
from engine.formats.fields import ONLY_AN_ID, first

FIELDS = ("id", "text", "created_at", "author", "followers", "lang", "url", "media", "reposts", "likes", "replies")

_NOT_A_LETTER = re.compile(r"[\W_]+")
_IN_UTC = re.compile(r"\s*[(\[](?:UTC|GMT)[)\]]\s*$", re.IGNORECASE)
_NAMES_SHOWN = 12

# The column of Wiredesk's own CSV export that holds, as JSON, whatever has no column of its own.
OWN_COLUMN = "wiredesk"

NOTHING = {"", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "null", "NULL", "None", "[]"}
_YES = {"true", "yes", "1", "1.0"}
_ADDRESS = re.compile(r"""https?://(?:(?![,;|]https?://|'[,\]}])[^\s"<>\\])+""")
_VIDEO = re.compile(r"\.(?:mp4|m3u8|mov|webm)\b")
_ADDRESS_KEYS = (
    "unwound_url",
    "expanded_url",
    "media_url_https",
    "fullUrl",
    "thumbnailUrl",
    "url",
    "preview_image_url",
)

# A spreadsheet runs a cell that starts with = + - or @. One that expects semicolons starts cells in mid-text too.
_CELL_START = r"(?:\A|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" ]*(?:=|[-+@][^\s;]*[(|]))"""
_LIVE_START = r"(?='*[\t\r]|['\"\s]*[-=+@＝＋－＠])"
_TO_GUARD = re.compile(rf"\A{_LIVE_START}|{_CELL_START}{_FORMULA}")
_GUARDED = re.compile(rf"\A'{_LIVE_START}|{_CELL_START}'{_FORMULA}")


class Layout(NamedTuple):
    """Which column of a file holds which field."""

    columns: dict[str, str]  # a field, and the name of its column as the file spells it
    of_x: bool
    escapes_line_breaks: bool  # as twarc-csv does


def layout(names: Iterable[str], chosen: Mapping[str, str]) -> Layout:
    """Which column holds which field. The user's choices go before the names that tools use."""
    known, of_x, of_twarc = _known_names()
    present: dict[str, str] = {}
    for name in names:
        present.setdefault(squeezed(name), name)
    columns = {field: present[squeezed(name)] for field, name in chosen.items() if squeezed(name) in present}
    for field, spellings in known.items():
        free = (present[name] for name in spellings if name in present and present[name] not in columns.values())
        if field not in chosen and (name := next(free, "")):
            columns[field] = name
    return Layout(columns, not of_x.isdisjoint(present), not of_twarc.isdisjoint(present))


def why_no_text(names: Iterable[str], chosen: Mapping[str, str]) -> str:
    """Why these columns make no post, and what to do about it."""
    names = [name.strip() for name in names if name.strip()]
    if names and all(layout([name], {}).columns.keys() & {"id", "url"} for name in names):
        return ONLY_AN_ID
    if "text" in chosen:
        return no_such_column(chosen["text"], names)
    return f"it has no text under a known name; say which of {_listed(names)} holds it with --column text=NAME"


def no_such_column(name: str, names: Iterable[str]) -> str:
    return f"it has no column '{name}'; give --column one of {_listed(names)}"


def squeezed(name: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", _IN_UTC.sub("", name[:200]))).casefold() or name.strip()


def _listed(names: Iterable[str]) -> str:
    shown = [f"'{name.strip()[:40]}'" for name in names if name.strip()]
    return ", ".join(shown[:_NAMES_SHOWN]) + (" and others" if len(shown) > _NAMES_SHOWN else "") or "its fields"


@cache
def _known_names() -> tuple[dict[str, list[str]], set[str], set[str]]:
    names: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    known, marks = (
        {key: list(map(squeezed, text.split())) for key, text in names[part].items()} for part in ("fields", "marks")
    )
    return known, set(marks["x"] + marks["twarc"]), set(marks["twarc"])


def guard(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see the start of a formula."""
    return _TO_GUARD.sub("'", text)


def unguard(cell: str) -> str:
    return _GUARDED.sub("", cell)


def is_yes(cell: object) -> bool:
    return str(cell).strip().lower() in _YES


def structure(cell: Any) -> Any:
    """The list or object that a cell spells out in JSON, or else the cell as it is."""
    if type(cell) is not str or not cell.startswith(("[", "{")):
        return cell
    try:
        return msgspec.json.decode(cell)
    except (msgspec.DecodeError, RecursionError):
        return cell


def addresses(cell: object) -> list[str]:
    """The web addresses in a list, a list of objects, or text that separates them in any way."""
    value = structure(cell)
    if type(value) is str:
        return _ADDRESS.findall(value)
    if type(value) is dict:  # twscrape sorts media into lists by kind
        value = [item for kind in value.values() for item in fields.records(kind)] or [value]
    items = value if type(value) is list else []
    return list(fields.addresses([first(item, *_ADDRESS_KEYS) if type(item) is dict else item for item in items]))


def pictures(cell: object) -> list[str]:
    return [address for address in addresses(cell) if not _VIDEO.search(address)]

"""What tools put into one cell: stand-ins for nothing, lists of addresses, whole JSON objects, guarded text."""

import re
from typing import Any

import msgspec

from engine.formats import fields
from engine.formats.fields import first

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

"""Read what tools put into one cell of a table, or under one key of an object."""

import re
from typing import Any

import msgspec

from engine.formats import fields
from engine.formats.fields import first

REMOVED = ("[deleted]", "[removed]")  # what Reddit leaves of an author or a text
NOTHING = {"", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "null", "NULL", "None", "[]", *REMOVED}
_YES = {"true", "yes", "1", "1.0"}
_ADDRESS = re.compile(r"""https?://(?:(?![,;|](?:https?://|\s)|'[,\]}])[^\s"<>\\])+""")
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

# The keys of an account that may stand for it, best first.
_HANDLE_KEYS = ("screen_name", "acct", "username", "handle", "uniqueId", "name", "title", "user_id", "channel_id", "id")
_FOLLOWERS = "followers_count"
_PROFILE_KEYS = {
    "author_bio": ("rawDescription", "description"),
    "author_location": ("location",),
    "author_joined": ("created_at", "createdAt", "created"),
}
_PRINTED_OBJECT = re.compile(r"""\{|\[\{|[A-Z]\w*\((?:\w+=|\{)|<[\w.]+ (?:object at|\w+=)""")
_PRINTED_NAMES = re.compile(r"""\[u?(['"])(.+?)\1[,\]]""")


def is_something(cell: object) -> bool:
    return cell.strip() not in NOTHING if type(cell) is str else cell is not None


def at_path(cell: Any, path: list[str]) -> Any:
    """What lies inside a cell at the end of some keys. A number picks an item of a list."""
    for step in path:
        cell = structure(cell)
        if type(cell) is list and step.isdecimal():
            cell = cell[int(step)] if int(step) < len(cell) else None
        else:
            cell = fields.inner(cell, step)
    return cell


def account(cell: object) -> tuple[str | None, object]:
    """The handle in a cell. If the cell holds a whole account, in JSON or as Python prints it, its followers too."""
    if type(cell) is str and cell.isidentifier():  # as most handles are
        return cell, None
    if type(cell) is dict:
        return next(filter(None, (fields.name(cell.get(key)) for key in _HANDLE_KEYS)), None), cell.get(_FOLLOWERS)
    if type(cell) is list:
        return account(cell[0]) if cell else (None, None)
    written = fields.name(cell) or ""
    if _PRINTED_OBJECT.match(written):
        return next(filter(None, (_printed(written, key) for key in _HANDLE_KEYS)), None), _printed(written, _FOLLOWERS)
    listed = _PRINTED_NAMES.match(written)
    return (listed[2] if listed else written).removeprefix("@") or None, None


def profile(cell: object) -> dict[str, object]:
    """The bio, location and joining date in a cell that holds a whole account, under the plain shape's names."""
    if type(whole := structure(cell)) is dict:
        return {field: first(whole, *keys) for field, keys in _PROFILE_KEYS.items()}
    if type(cell) is not str or not _PRINTED_OBJECT.match(cell):
        return {}
    found = {
        field: next(filter(None, (_printed(cell, key) for key in keys)), "") for field, keys in _PROFILE_KEYS.items()
    }
    return {field: value.replace("\\n", " ") for field, value in found.items()}


def _printed(account: str, key: str) -> str | None:
    found = re.search(rf"""\b{key}(?:['"]: ?|=)u?(?:'([^']*)'|"([^"]*)"|(?!None|null)([\w.-]+))""", account)
    return found and (found[1] or found[2] or found[3])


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

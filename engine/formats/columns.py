"""Recognise the fields of a post among the columns of a table or the keys of a JSON object."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.formats.fields import ONLY_AN_ID

FIELDS = ("id", "text", "created_at", "author", "followers", "lang", "url", "media", "reposts", "likes", "replies")

_NOT_A_LETTER = re.compile(r"[\W_]+")
_IN_UTC = re.compile(r"\s*[(\[](?:UTC|GMT)[)\]]\s*$", re.IGNORECASE)
_NAMES_SHOWN = 12


class Layout(NamedTuple):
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
    return ", ".join(shown[:_NAMES_SHOWN]) + " and others" * (len(shown) > _NAMES_SHOWN) or "its fields"


@cache
def _known_names() -> tuple[dict[str, list[str]], set[str], set[str]]:
    names: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    known, marks = (
        {key: list(map(squeezed, text.split())) for key, text in names[part].items()} for part in ("fields", "marks")
    )
    return known, set(marks["x"] + marks["twarc"]), set(marks["twarc"])

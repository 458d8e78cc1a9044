"""Recognise the fields of a post among a table's columns or an object's keys, by the names in `columns.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from engine.formats.fields import ONLY_AN_ID, Record
from engine.formats.files.cells import at_path, is_something

FIELDS = ("id", "text", "created_at", "author", "followers", "lang", "url", "media", "reposts", "likes", "replies")
NAMEABLE_FIELDS = (*FIELDS, "author_bio", "author_location", "author_joined")  # those that `--column` takes

_NOT_A_LETTER = re.compile(r"[\W_]+")
_IN_UTC = re.compile(r"\s*[(\[](?:UTC|GMT)[)\]]\s*$", re.IGNORECASE)
_NAMES_SHOWN = 12

# The column of Wiredesk's own CSV export that holds, as JSON, whatever has no column of its own.
OWN_COLUMN = "wiredesk"

# A spreadsheet runs a cell that starts with = + - or @. One that expects semicolons starts cells in mid-text too.
_CELL_START = r"(?:\A|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" ]*(?:=|[-+@][^\s;]*[(|]))"""
_LIVE_START = r"(?='*[\t\r]|['\"\s]*[-=+@＝＋－＠])"
_TO_GUARD = re.compile(rf"\A{_LIVE_START}|{_CELL_START}{_FORMULA}")
_GUARDED = re.compile(rf"\A'{_LIVE_START}|{_CELL_START}'{_FORMULA}")


class Tool(NamedTuple):
    """A tool or service whose exports name their fields in a way of their own."""

    marks: list[set[str]]
    names: dict[str, list[str]]
    link: str  # a post's address, with {id} and {author} to fill in
    site: str  # what its relative addresses start from
    is_escaped: bool  # its text has `&amp;` for `&`

    def address(self, relative: object, post_id: str | None, author: str | None) -> str | None:
        """The address of a post that does not give a whole one."""
        if self.site and str(relative).startswith("/"):
            return f"{self.site}{relative}"
        if self.link and post_id and (author or "{author}" not in self.link):
            return self.link.format(id=quote(post_id, safe=""), author=quote(author or "", safe=""))
        return None


class Layout(NamedTuple):
    """Which column of a file holds which field."""

    columns: dict[str, str]  # a field, and the name of its column as the file spells it
    of_x: bool
    escapes_line_breaks: bool  # as twarc-csv does
    tool: Tool | None
    paths: dict[str, list[list[str]]]  # where the tool may keep a field: a column, and then keys inside its cell

    @property
    def has_text(self) -> bool:
        return not self.columns.keys().isdisjoint(("text", "title", "own_text"))

    @property
    def may_be_html(self) -> bool:
        """Whether the text's column has a name, such as `content`, that does not promise plain text."""
        return not self.tool and "text" not in squeezed(self.columns.get("text", ""))

    def values(self, record: Record) -> Record:
        """The fields that have a value in this record."""
        found = {field: value for field, name in self.columns.items() if is_something(value := record[name])}
        for field, paths in self.paths.items():
            found.pop(field, None)
            for column, *keys in paths:
                if is_something(value := at_path(record[column], keys)):
                    found[field] = value
                    break
        return found


class _Names(NamedTuple):
    fields: dict[str, list[str]]
    marks: dict[str, list[str]]
    titles: dict[str, list[str]]
    tools: list[Tool]


def layout(names: Iterable[str], chosen: Mapping[str, str]) -> Layout:
    """Which column holds which field. The user's choices go first, then a known tool's names, then the usual ones."""
    known = _known_names()
    present: dict[str, str] = {}
    for name in names:
        present.setdefault(squeezed(name), name)
    columns = {field: present[squeezed(name)] for field, name in chosen.items() if squeezed(name) in present}
    settled = {*chosen, "title", "own_text"} if "text" in chosen else {*chosen}

    def take(field: str, spellings: list[str]) -> None:
        free = (present[name] for name in spellings if name in present and present[name] not in columns.values())
        if field not in settled and field not in columns and (name := next(free, "")):
            columns[field] = name

    tool = next((tool for tool in known.tools if any(mark <= present.keys() for mark in tool.marks)), None)
    paths = {}
    for field, spellings in tool.names.items() if tool else ():
        if field not in settled and (found := [path for name in spellings if (path := _path(name, present))]):
            paths[field], columns[field] = found, found[0][0]
        elif not spellings:
            settled.add(field)
    has_heading = "title" in columns or "own_text" in columns  # so CrowdTangle's `caption`, a link's site, is no text
    for field, spellings in known.fields.items():
        take(field, known.titles["bodies"] if field == "text" and has_heading else spellings)
    if "text" not in columns or squeezed(columns["text"]) in known.titles["bodies"]:
        take("title", known.titles["names"])
    if "title" in columns:
        take("text", known.titles["bodies"])
    of_x, of_twarc = (not present.keys().isdisjoint(known.marks[name]) for name in ("x", "twarc"))
    return Layout(columns, of_x or of_twarc, of_twarc, tool, paths)


def _path(name: str, present: dict[str, str]) -> list[str]:
    if column := present.get(squeezed(name)):
        return [column]
    outer, *keys = name.split(".")
    return [present[squeezed(outer)], *keys] if squeezed(outer) in present else []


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
    return _squeezed(name[:200])


@lru_cache(maxsize=4096)  # the objects of a dump have hundreds of keys, in many combinations
def _squeezed(name: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", _IN_UTC.sub("", name))).casefold() or name.strip()


def _listed(names: Iterable[str]) -> str:
    shown = [f"'{name.strip()[:40]}'" for name in names if name.strip()]
    return ", ".join(shown[:_NAMES_SHOWN]) + (" and others" if len(shown) > _NAMES_SHOWN else "") or "its fields"


@cache
def _known_names() -> _Names:
    table: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    fields, marks, titles = (
        {key: list(map(squeezed, text.split())) for key, text in table[part].items()}
        for part in ("fields", "marks", "titles")
    )
    tools = [
        Tool(
            [set(map(squeezed, mark.split())) for mark in tool["marks"]],
            {field: text.split() for field, text in tool["fields"].items()},
            tool.get("link", ""),
            tool.get("site", ""),
            tool.get("escaped", False),
        )
        for tool in table["tools"].values()
    ]
    return _Names(fields, marks, titles, tools)


def guard(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see the start of a formula."""
    return _TO_GUARD.sub("'", text)


def unguard(cell: str) -> str:
    return _GUARDED.sub("", cell)

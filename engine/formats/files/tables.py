"""The rows of a CSV, TSV or xlsx file under their column names, however the table was saved."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, TextIO

from engine.errors import InputError
from engine.formats import fields
from engine.formats.files import columns
from engine.formats.files.opening import BAD_BYTES, MAX_RECORD_LENGTH, TOO_LARGE, UNDECODABLE, lines

TableRow = tuple[int, list[str] | InputError]  # its line, and its cells or what is wrong with it

HEADER_WITHIN = 30  # rows; room for a title and a page of notes above the table
MAX_COLUMNS = 16_384  # as many as Excel has
MAX_LINES = 2000  # in one row; beyond that, a quotation mark was left open

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # a table of one column needs no quotes around its commas


class Dialect(NamedTuple):
    """How a text table separates its cells."""

    separator: str
    width: int  # of the header


class _Header(NamedTuple):
    """A row's claim to be the header. The strongest compares greatest."""

    known: int  # how many fields it names
    has_text: bool
    filled: int
    height: int  # 0 for the first row, -1 for the second
    names: list[str]


def find_dialect(head: str, chosen: Mapping[str, str], *, is_table: bool) -> Dialect | None:
    """The separator under which a row names most fields. None if this is prose, unless `is_table` rules that out."""
    tops = {separator: _top(text_rows(io.StringIO(head, newline=""), separator)) for separator in _SEPARATORS}
    headers = {separator: _header(top, chosen) for separator, top in tops.items()}
    separator = max(headers, key=lambda separator: headers[separator][:3])
    header, top = headers[separator], tops[separator]
    is_grid = len(top) > 2 and len(header.names) > 1 and all(len(row) == len(header.names) for row in top)
    is_headed = header.known > 1 or (header.has_text and header.height == 0)
    if not (is_table or chosen or is_headed or (is_grid and (header.known or separator == "\t"))):
        return None
    return Dialect(separator if len(header.names) > 1 else _NO_SEPARATOR, len(header.names))


def records(rows: Iterable[TableRow], chosen: Mapping[str, str]) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """Each row below the header. A table without a column of text is an error."""
    filled = filter(_is_filled, rows)
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return
    _, has_text, _, height, header = _header(_top(top), chosen)
    if not has_text:
        only_ids = fields.are_bare_ids(map(" ".join, _top(top)))
        raise InputError(fields.ONLY_AN_ID if only_ids else columns.why_no_text(header, chosen))
    found = columns.layout(header, chosen).columns
    for field in chosen.keys() - found:
        raise InputError(columns.no_such_column(chosen[field], header))
    places = {name: place for place, name in reversed(list(enumerate(header)))}
    for line, cells in chain(top[1 - height :], filled):
        if isinstance(cells, InputError):
            yield line, cells
        elif any(map(str.strip, cells[len(header) :])):
            yield (
                line,
                InputError(f"it has {len(cells)} cells under {len(header)} column names; put its text in quotes"),
            )
        elif cells != header:  # files joined with `cat` repeat it
            cells += [""] * (len(header) - len(cells))
            yield line, {name: cells[place] for name, place in places.items()}


def _is_filled(row: TableRow) -> bool:
    return isinstance(row[1], InputError) or any(map(str.strip, row[1]))


def _top(rows: Iterable[TableRow]) -> list[list[str]]:
    top = islice(filter(_is_filled, rows), HEADER_WITHIN)
    return [[] if isinstance(cells, InputError) else cells for _, cells in top]


def _header(rows: list[list[str]], chosen: Mapping[str, str]) -> _Header:
    claims = [_Header(0, False, 0, 0, [])]
    for place, row in enumerate(rows):
        found = columns.layout(row, chosen)
        claims.append(_Header(len(found.columns), found.has_text, sum(map(bool, row)), -place, row))
    return max(claims)


def text_rows(text: TextIO, separator: str, width: int = 0) -> Iterator[TableRow]:
    """A stray quotation mark would swallow the rows below it, so a row that goes wrong is read again as one line."""
    csv.field_size_limit(MAX_RECORD_LENGTH)
    source = enumerate(lines(text), 1)
    again: deque[tuple[int, str | None]] = deque()
    taken: list[tuple[int, str | None]] = []

    def feed() -> Iterator[str]:
        size = 0
        while numbered := again.popleft() if again else next(source, None):
            size = size if taken else 0
            taken.append(numbered)
            if (
                (line := numbered[1]) is None
                or len(taken) > MAX_LINES
                or (size := size + len(line)) > MAX_RECORD_LENGTH
            ):
                raise csv.Error
            yield line.lstrip("\ufeff") if len(taken) == 1 else line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) > 1 and len(cells) != width and width > 1 and _is_row(taken[-1][1], separator, width):
                    raise csv.Error
                yield taken[0][0], _checked(cells)
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield number, _unquoted(line, separator, width)


def _is_row(line: str | None, separator: str, width: int) -> bool:
    return line is not None and line.count(separator) >= width - 1


def _unquoted(line: str | None, separator: str, width: int) -> list[str] | InputError:
    """Read a line as if quotation marks meant nothing.

    Many TSV files quote nothing, so that a quotation mark is part of the text.
    """
    if line is None:
        return InputError(TOO_LARGE)
    cells = line.rstrip("\r\n").split(separator)
    return (
        _checked(cells) if len(cells) == width else InputError("a quotation mark in it is out of place or never closed")
    )


def _checked(cells: list[str]) -> list[str] | InputError:
    if len(cells) > MAX_COLUMNS:
        return InputError(f"it has more than {MAX_COLUMNS:,} cells")
    return InputError(UNDECODABLE) if BAD_BYTES.search("".join(cells)) else cells

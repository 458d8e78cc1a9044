"""The rows of a CSV, TSV or xlsx file under their column names, however the table was saved."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TextIO

from engine.errors import InputError
from engine.formats import columns, fields
from engine.formats.opening import BAD_BYTES, LARGEST_RECORD, TOO_LARGE, UNDECODABLE, lines

Row = tuple[int, list[str] | InputError]  # its line, and its cells or what is wrong with it

HEADER_WITHIN = 30  # rows; room for a title and a page of notes above the table
MOST_LINES = 2000  # in one row; beyond that, a quotation mark was left open

_SEPARATORS = ",;\t|"


def find_separator(head: str, chosen: Mapping[str, str], *, is_table: bool) -> str | None:
    """The separator under which a row names most fields. None if this is prose, and the file's name allows that."""
    tops = {separator: _top(text_rows(io.StringIO(head, newline=""), separator)) for separator in _SEPARATORS}
    best = max(tops, key=lambda separator: _header(tops[separator], chosen)[1])
    place, (has_text, known, _) = _header(tops[best], chosen)
    if known > 1 or (has_text and (is_table or place == 0 or "text" in chosen)):
        return best
    widths = {separator: min(map(len, top[-3:]), default=0) for separator, top in tops.items()}
    widest = max(widths, key=widths.__getitem__)
    is_grid = widths[widest] > 1 and len(tops[widest]) > 2 and len(set(map(len, tops[widest]))) == 1
    return widest if is_table or chosen or (is_grid and (known or widest == "\t")) else None


def records(rows: Iterable[Row], chosen: Mapping[str, str]) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """Each row below the header. A table without a column of text is an error."""
    filled = (row for row in rows if isinstance(row[1], InputError) or any(map(str.strip, row[1])))
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return
    cells_on_top = [[] if isinstance(cells, InputError) else cells for _, cells in top]
    place, (has_text, _, _) = _header(cells_on_top, chosen)
    header = cells_on_top[place]
    if not has_text:
        only_ids = all(len(row) == 1 and fields.is_bare_id(row[0].strip()) for row in cells_on_top[1:] or cells_on_top)
        raise InputError(fields.ONLY_AN_ID if only_ids else columns.why_no_text(header, chosen))
    found = columns.layout(header, chosen).columns
    for field in chosen.keys() - found:
        raise InputError(columns.no_such_column(chosen[field], header))
    places = {name: place for place, name in reversed(list(enumerate(header)))}
    for line, cells in chain(top[place + 1 :], filled):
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


def _top(rows: Iterable[Row]) -> list[list[str]]:
    filled = (cells for _, cells in rows if isinstance(cells, list) and any(map(str.strip, cells)))
    return list(islice(filled, HEADER_WITHIN))


def _header(rows: list[list[str]], chosen: Mapping[str, str]) -> tuple[int, tuple[bool, int, int]]:
    """Which row is the header, and its claim: whether it names the text, how many fields, and its width."""
    claims = []
    for row in rows:
        found = columns.layout(row, chosen).columns
        claims.append(("text" in found, len(found), len(row) if found else 0))
    if not any(known for _, known, _ in claims):  # then the first of the fullest rows
        filled = [sum(map(bool, row)) for row in rows] or [0]
        return filled.index(max(filled)), (False, 0, 0)
    return claims.index(max(claims)), max(claims)


def text_rows(text: TextIO, separator: str) -> Iterator[Row]:
    """A stray quotation mark would swallow the rows below it, so a row that goes wrong is read again as one line."""
    csv.field_size_limit(LARGEST_RECORD)
    source = enumerate(lines(text), 1)
    again: deque[tuple[int, str | None]] = deque()
    taken: list[tuple[int, str | None]] = []
    width = 0

    def feed() -> Iterator[str]:
        size = 0
        while numbered := again.popleft() if again else next(source, None):
            size = size if taken else 0
            taken.append(numbered)
            if (line := numbered[1]) is None or len(taken) > MOST_LINES or (size := size + len(line)) > LARGEST_RECORD:
                raise csv.Error
            yield line.lstrip("\ufeff") if len(taken) == 1 else line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) > 1 and len(cells) != width and width > 1 and _is_row(taken[-1][1], separator, width):
                    raise csv.Error
                width = width if width > len(cells) or len(taken) > 1 else len(cells)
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
    """Many TSV files quote nothing, so that a quotation mark is part of the text."""
    if line is None:
        return InputError(TOO_LARGE)
    cells = line.rstrip("\r\n").split(separator)
    return (
        _checked(cells) if len(cells) == width else InputError("a quotation mark in it is out of place or never closed")
    )


def _checked(cells: list[str]) -> list[str] | InputError:
    return InputError(UNDECODABLE) if BAD_BYTES.search("".join(cells)) else cells

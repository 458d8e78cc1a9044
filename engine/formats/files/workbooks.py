"""The sheets of an xlsx workbook, as rows of text like those of a CSV file."""

import warnings
from collections.abc import Iterator
from datetime import date, time
from typing import IO, Any
from zipfile import ZipFile

from engine.errors import InputError
from engine.formats import fields
from engine.formats.files.tables import TableRow

MAX_WORKBOOK_BYTES = 2 * 1024**3  # bytes unpacked; a sheet's million rows come to less
_DAMAGED = "it is a damaged workbook; open it and save it again, or save it as CSV"


def is_workbook(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Iterator[TableRow]]]:
    """The name and rows of each sheet that is not hidden. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(f"it unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes; save it as CSV")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # they are about styles and charts
        try:
            workbook = load_workbook(file, read_only=True, data_only=True)
        except Exception:  # openpyxl has no error family: a damaged part raises whatever its parser meets
            raise InputError(_DAMAGED) from None
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet)


def _rows(sheet: Any) -> Iterator[TableRow]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # many tools write a wrong size, which would cut the sheet short
    number = 0
    try:
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [_whole_characters(unescape(_text(cell))) for cell in row]
    except Exception:
        yield number + 1, InputError(_DAMAGED)


def _text(cell: object) -> str:
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return fields.name(cell) or ""
    return "" if cell is None else str(cell)


def _whole_characters(text: str) -> str:
    """A workbook may escape an emoji as the two halves of a surrogate pair."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

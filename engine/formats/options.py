"""What a user may say about files, for the few things that files cannot say themselves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Self

from engine.dates import DateOrder, parse_zone
from engine.errors import InputError, suggest
from engine.formats.columns import FIELDS


@dataclass(frozen=True, slots=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # a field of the plain shape, and the column it is in
    dates: DateOrder | None = None  # None lets each file's own dates decide
    zone: tzinfo = UTC  # of times that have no offset
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in self.columns.keys() - FIELDS:
            raise InputError(f"Posts have no field '{name}' to put a column in; {suggest(name, FIELDS)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding '{self.encoding}'; try utf-8, cp1252 or cp1251.") from None

    @classmethod
    def parse(cls, columns: Iterable[str], dates: str | None, zone: str | None, encoding: str | None) -> Self:
        """From the words of a command line, such as `text=Message`, `day-first` and `Europe/Paris`."""
        named = {}
        for pair in columns:
            name, _, column = map(str.strip, pair.partition("="))
            if not column:
                raise InputError(f"'{pair}' does not pair a field with a column; write it like --column text=Message.")
            named[name.lower()] = column
        return cls(named, DateOrder(dates) if dates else None, parse_zone(zone) if zone else UTC, encoding)

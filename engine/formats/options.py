"""How files are to be read, and the record of what was left out of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from pathlib import Path
from typing import NamedTuple, Self

from engine.dates import DateOrder, parse_zone
from engine.errors import InputError, suggest
from engine.formats.files.columns import NAMEABLE_FIELDS

REJECTIONS_KEPT = 1000  # more than anyone reads; a file of nothing but faults must not fill the memory


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user has said about some files that they cannot say themselves."""

    columns: Mapping[str, str] = field(default_factory=dict)  # a field of the plain shape, and the column it is in
    dates: DateOrder | None = None  # None lets each file's own dates decide
    zone: tzinfo = UTC  # of times that have no offset
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in self.columns.keys() - NAMEABLE_FIELDS:
            raise InputError(f"Posts have no field '{name}' to put a column in; {suggest(name, NAMEABLE_FIELDS)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding '{self.encoding}'; try utf-8, cp1252 or cp1251.") from None

    @classmethod
    def parse(cls, columns: Iterable[str], dates: str | None, zone: str | None, encoding: str | None) -> Self:
        """Read the options from the words of a command line, such as `text=Message`, `day-first` and `Europe/Paris`."""
        named = {}
        for pair in columns:
            name, _, column = map(str.strip, pair.partition("="))
            if not column:
                raise InputError(f"'{pair}' does not pair a field with a column; write it like --column text=Message.")
            named[name.lower()] = column
        return cls(named, DateOrder(dates) if dates else None, parse_zone(zone) if zone else UTC, encoding)


class Rejection(NamedTuple):
    """A record or file that was left out, and why."""

    path: Path
    line: int | None  # None for a whole file, or an entry of a feed
    reason: str
    record: int | None = None  # its number in the file, where the line alone does not find it

    @property
    def place(self) -> list[str]:
        return [f"{unit} {number}" for unit, number in (("line", self.line), ("record", self.record)) if number]

    def __str__(self) -> str:
        return f"{', '.join([str(self.path), *self.place])}: {self.reason}"


@dataclass
class Rejections:
    """The broken records of some files: how many, and the first of them."""

    count: int = 0
    first: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences on lesser losses, such as a field

    def add(self, rejection: Rejection) -> None:
        self.count += 1
        if len(self.first) < REJECTIONS_KEPT:
            self.first.append(rejection)

    def extend(self, other: "Rejections") -> None:
        self.count += other.count
        self.first += other.first[: REJECTIONS_KEPT - len(self.first)]

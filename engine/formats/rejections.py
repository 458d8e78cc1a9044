"""What was left out of some files, so that nothing is lost unannounced."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

REJECTIONS_KEPT = 1000  # more than anyone reads; a file of nothing but faults must not fill the memory


class Rejection(NamedTuple):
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

"""The outcome of trying something once, as plain data. No part of it holds a secret."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    """Whether something works."""

    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Checked:
    """What came of trying a source or the bot's token."""

    name: str
    verdict: Verdict
    detail: str  # what was found, or else what is wrong and what to do
    may_pass: bool = False  # the failure may be over by the next try

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}."

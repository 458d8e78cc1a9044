"""Things that failed alone while the rest went on. `status` names each of them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class ProblemKind(StrEnum):
    QUERY = "query"  # a source refuses one query
    RECORD = "record"  # a source sent a record that cannot be read
    IMPORT = "import"  # a file has not been imported to its end
    DATABASE = "database"  # a stored value is damaged
    COLLECTOR = "collector"
    DOWNTIME = "downtime"
    CLOCK = "clock"
    CHAT = "chat"  # a chat sent more commands than the bot will queue


@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    subject: str  # the query, file, post or chat that it is about; it may be private
    detail: str  # a clause that says what is wrong, and names nothing private
    since: datetime
    last_seen: datetime
    source: str | None = None  # the name of the source that it happened in

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.source, self.subject, self.detail]))

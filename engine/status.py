"""How collecting is going, as plain data: each source's state, its gaps, and whatever has failed alone."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class ProblemKind(StrEnum):
    """What has failed."""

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
    """Something that failed alone while the rest went on."""

    kind: ProblemKind
    subject: str  # the query, file, post or chat that it is about; it may be private
    detail: str  # a clause that says what is wrong, and names nothing private
    since: datetime
    last_seen: datetime
    source: str | None = None  # the name of the source that it happened in

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.source, self.subject, self.detail]))


class State(StrEnum):
    """How a source is doing."""

    OK = "ok"
    NOTHING_NEW = "nothing new"
    NOT_STARTED = "not started"
    OFF = "off"
    RATE_LIMITED = "rate limited"
    OUT_OF_CREDIT = "out of credit"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    BROKEN = "broken"  # it answers, but not as its service should

    @property
    def is_fault(self) -> bool:
        return self not in (State.OK, State.NOTHING_NEW, State.NOT_STARTED, State.OFF)


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which a source was not read. What it still held afterwards has been fetched."""

    since: datetime
    until: datetime | None  # None while it lasts
    reason: str


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """One source's health, counts and spending."""

    name: str
    kind: str
    state: State
    detail: str | None
    last_success: datetime | None
    retry_at: datetime | None
    posts: int
    gaps: tuple[Gap, ...]
    spent_today: float | None = None  # US dollars, for a source that charges
    daily_cap: float | None = None
    terms: str | None = None  # a limit that its terms of use set


@dataclass(frozen=True, slots=True)
class Status:
    """Everything that `wiredesk status` shows."""

    collecting: bool  # whether some process is, on this database
    watching: tuple[str, ...]
    posts: int
    newest: datetime | None
    sources: tuple[SourceStatus, ...]
    size: int = 0  # of the database, in bytes
    daily_growth: int = 0  # the share of that size which the last 24 hours' posts take
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Fetched:
    """What one source gave when it was asked for a query."""

    source: str
    posts: int
    oldest: datetime | None
    newest: datetime | None
    problem: str | None

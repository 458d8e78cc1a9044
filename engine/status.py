"""How collecting is going, as plain data: each source's state, its gaps, and whatever has failed alone."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

MAX_LAG_SECONDS = 120.0  # a stream that is further behind than this has to catch up


class ProblemKind(StrEnum):
    """What has failed."""

    QUERY = "query"  # a source refuses one query
    RECORD = "record"  # a source sent a record that cannot be read
    LABELS = "labels"  # a source cannot be asked for its moderation labels
    IMPORT = "import"  # a file has not been imported to its end
    DATABASE = "database"  # a stored value is damaged
    COLLECTOR = "collector"
    DOWNTIME = "downtime"
    CLOCK = "clock"
    CHAT = "chat"  # a chat sent more commands than the bot will queue
    CHANNEL = "channel"  # a channel does not take its messages, or has missed one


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
    """How a source or a channel is doing."""

    OK = "ok"
    NOTHING_NEW = "nothing new"
    CATCHING_UP = "catching up"  # a stream's new posts are being read, and those of a stop behind them
    NOT_STARTED = "not started"
    OFF = "off"
    RATE_LIMITED = "rate limited"
    OUT_OF_CREDIT = "out of credit"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    BROKEN = "broken"  # it answers, but not as its service should
    FAILING = "failing"  # a channel did not take the last message

    @property
    def is_fault(self) -> bool:
        return self not in (State.OK, State.NOTHING_NEW, State.CATCHING_UP, State.NOT_STARTED, State.OFF)


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which a source was not read. What it still held afterwards has been fetched."""

    since: datetime
    until: datetime | None  # None while it lasts
    reason: str


@dataclass(frozen=True, slots=True)
class StreamStatus:
    """How a stream was doing when it was last read."""

    lag: float | None  # seconds up to the present that were still unread; None if nothing is wanted from it
    catching_up: bool  # whether new posts are being read ahead of those
    compressed: bool
    bytes_today: int  # received since midnight UTC

    @property
    def is_behind(self) -> bool:
        return self.catching_up or (self.lag or 0) > MAX_LAG_SECONDS

    def __str__(self) -> str:
        size = f"{self.bytes_today / 1e6:,.1f} MB received today"
        if self.lag is None:
            return f"not connected, since no keyword or account of its own is watched; {size}"
        lag = f"{self.lag:.0f} s" if self.lag < MAX_LAG_SECONDS else f"{self.lag / 60:,.0f} min"
        place = f"new posts come first, with {lag} still to fill in" if self.catching_up else f"{lag} behind"
        return f"{place}; {size}{'' if self.compressed else ', uncompressed'}"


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
    stream: StreamStatus | None = None
    terms: str | None = None  # a limit that its terms of use set


@dataclass(frozen=True, slots=True)
class ChannelStatus:
    """One channel's health. No part of it holds the address."""

    name: str
    state: State
    detail: str | None  # why it is failing
    last_success: datetime | None
    waiting: int  # notices in the outbox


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
    channels: tuple[ChannelStatus, ...] = ()
    pushing: bool = False  # whether some process sends to the channels


@dataclass(frozen=True, slots=True)
class Fetched:
    """What one source gave when it was asked for a query."""

    source: str
    posts: int
    oldest: datetime | None
    newest: datetime | None
    problem: str | None

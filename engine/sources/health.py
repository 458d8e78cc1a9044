"""How a source is doing."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from engine.errors import WiredeskError
from engine.problems import Problem


class State(StrEnum):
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


class SourceError(WiredeskError):
    """A source cannot be read just now. The message holds no address and no secret."""

    def __init__(
        self,
        state: State,
        message: str,
        *,
        retry_at: float | None = None,
        status: int = 0,
        reply: str = "",
        sent: bool = True,
    ) -> None:
        super().__init__(message)
        self.state = state
        self.retry_at = retry_at  # when the service says to come back
        self.status = status  # of HTTP
        self.sent = sent  # False when the request certainly never left
        self.reply = reply  # the start of what the service said

    @classmethod
    def unforeseen(cls, error: Exception) -> "SourceError":
        """For a reply that broke its client. Only the error's type is told, since its text could hold a token."""
        return cls(State.BROKEN, f"its reply could not be understood ({type(error).__name__})")

    @property
    def stops_every_query(self) -> bool:
        """Whether it cannot be the fault of what was asked for, so that asking for anything else is useless."""
        is_spent = self.state in (State.RATE_LIMITED, State.OUT_OF_CREDIT)
        return is_spent or bool(self.retry_at) or not self.sent or self.status == 401


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which a source was not read. What it still held afterwards has been fetched."""

    since: datetime
    until: datetime | None  # None while it lasts
    reason: str


@dataclass(frozen=True, slots=True)
class SourceStatus:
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


@dataclass(frozen=True, slots=True)
class Status:
    collecting: bool  # whether some process is, on this database
    watching: tuple[str, ...]
    posts: int
    newest: datetime | None
    sources: tuple[SourceStatus, ...]
    size: int = 0  # of the database, in bytes
    daily_growth: int = 0  # the share of that size which the last 24 hours' posts take
    problems: tuple[Problem, ...] = ()

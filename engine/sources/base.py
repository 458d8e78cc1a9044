"""The one interface that every source has."""

import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from engine.errors import InputError, WiredeskError
from engine.post import Post
from engine.query import Alternative, Query, TermRole
from engine.status import State
from engine.times import parse_duration
from engine.watchlist import Watchlist

if TYPE_CHECKING:  # every command reads the settings, and few need the network or even the database
    from engine.sources.http import Client
    from engine.store.sources import SourceStorage

FAILURES_TO_GIVE_UP = 3  # requests of one poll, before any is answered; by then it is the source that is failing

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound="SourceSettings")

# Where a source stopped, as JSON. A source changes it only when the batch that it yields next covers the change.
Cursor = dict[str, Any]


@dataclass
class Batch:
    """What a source has to tell. It is stored with the source's cursor in one transaction."""

    posts: list[Post] = field(default_factory=list)
    past: list[Post] = field(default_factory=list)  # known to be history, whatever time they claim
    edits: list[Post] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)  # Post.key
    deleted_prefixes: list[str] = field(default_factory=list)  # of the keys of a whole account
    reposts: list[tuple[Post, str]] = field(default_factory=list)  # each kept if the post with that key is stored
    missed: list[tuple[float, str]] = field(default_factory=list)  # since when posts were lost, and why
    late_news_seconds: float = 0  # one of `posts` that was never seen before is news up to this age


@dataclass
class Wanted:
    """What to collect. The collector replaces `watchlist` when it changes."""

    watchlist: Watchlist
    once: bool = False  # a stream should stop when it has caught up


class SourceSettings(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """One `[[sources]]` table of the settings, and what a source of its kind can do. Its tag is the kind."""

    byline: ClassVar[str] = ""  # where a post of this kind was made, as in "on X"
    handle_sign: ClassVar[str] = "@"
    looks_up: ClassVar[bool] = True  # whether it can be asked for a query on demand
    rechecks: ClassVar[bool] = False  # whether its deletions are known only by asking `Source.deleted_among`

    name: str | None = None
    every: str = "60s"
    public_only: bool = False  # the user did not type its address, so it may never be a private one

    def __post_init__(self) -> None:
        if self.interval < 1:
            raise InputError(f"every = '{self.every}' is not a time between polls; use 1s or more, such as 60s.")
        for name in self.__struct_fields__:
            if name.endswith("url") and (address := getattr(self, name)) is not None and not is_address(address):
                raise InputError(f"the {name} of the {self.kind} source is no web address; begin it with https://.")

    def __repr__(self) -> str:
        return f"<{self.kind} source>"  # the fields hold secrets

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def interval(self) -> float:
        return parse_duration(self.every) or 0

    @property
    def address(self) -> str:
        """The address or path that tells this source from others of its kind."""
        raise NotImplementedError

    @property
    def place(self) -> str:
        """As much of the address as may be shown. A private feed's path is a secret."""
        return urlsplit(self.address).hostname or ""

    @property
    def secrets(self) -> list[str]:
        return []

    @property
    def why_off(self) -> str | None:
        """What it lacks, if it cannot be used as it is set up."""
        return None

    @property
    def spending_cap(self) -> float | None:
        """US dollars a day, for a source that charges."""
        return None

    @staticmethod
    def has_account(handle: str) -> bool:
        """Whether a handle has the form that this network's accounts have."""
        return False

    def collects(self, watchlist: Watchlist) -> bool:
        return watchlist.has_subjects or bool(watchlist.accounts(self.has_account))

    @property
    def finds_only_hashtags(self) -> bool:
        return False

    @property
    def is_taken_whole(self) -> bool:
        """Whether it gives the same posts whatever is watched."""
        return False

    @property
    def terms(self) -> str | None:
        """A limit that its terms of use set, to be shown wherever it is listed."""
        return None

    def open(self, client: "Client", storage: "SourceStorage") -> "Source[Any]":
        raise NotImplementedError


class Source(ABC, Generic[S]):
    """The client of one service."""

    streams = False  # whether `poll` goes on for as long as its connection lasts

    def __init__(self, settings: S, client: "Client", storage: "SourceStorage") -> None:
        self.settings = settings
        self.client = client
        self.storage = storage
        self.skipped: list[str] = []  # why each record was passed over, until the collector has reported it

    async def guard(self, queries: Mapping[str, str]) -> "QueryGuard":
        """Begin a poll of these requests, each given with the query that it stands for."""
        return QueryGuard(self, queries, await self.storage.failing_requests(list(queries)))

    @abstractmethod
    def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        """Everything new since the cursor. Raises `SourceError`."""

    @abstractmethod
    def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        """Recent posts for someone who is waiting, a page at a time. Raises `SourceError`."""

    async def deleted_among(self, ids: list[str]) -> list[str]:
        """Which of up to 100 posts the service no longer has. Only a source that `rechecks` is asked."""
        raise NotImplementedError


class QueryGuard:
    """Lets each request of one poll fail alone, and names its query in `status` until it is answered again."""

    def __init__(self, source: Source[Any], queries: Mapping[str, str], failed_at: dict[str, float]) -> None:
        self._source, self._queries = source, queries
        self.failed_at = failed_at  # of the requests that failed when they were last made
        self.is_answered = False
        self._errors: list[SourceError] = []

    def in_turn(self, keys: Iterable[str], places: Cursor, most: int) -> list[str]:
        """The requests that have waited longest, with the failing ones last.

        `places` holds a dict for each request, with the time of its last turn under `polled`.
        """
        due = sorted(keys, key=lambda key: self.failed_at.get(key) or places.get(key, {}).get("polled", 0))
        return sorted(due[: max(most, 0)], key=self.failed_at.__contains__)

    @asynccontextmanager
    async def request(self, key: str) -> AsyncIterator[None]:
        """Guard one request. Its failure is noted and passed over, unless it shows that the whole source is failing."""
        try:
            yield
        except SourceError as error:
            if error.stops_every_query or not self._queries[key]:
                raise
            await self._source.storage.note_failure(key, self._queries[key], str(error), time.time())
            self._errors.append(error)
            if len(self._errors) >= FAILURES_TO_GIVE_UP:
                self.finish()
        else:
            self.is_answered = True
            if key in self.failed_at:
                await self._source.storage.clear_failure(key)

    def finish(self) -> None:
        """Raise the first error as the source's own, if no request was answered."""
        if self._errors and not self.is_answered:
            raise self._errors[0]


def queries_by_request(pairs: Iterable[tuple[str, Alternative]]) -> dict[str, str]:
    """For each request, the alternatives that it is made for, as one query."""
    alternatives = defaultdict(list)
    for request, alternative in pairs:
        alternatives[request].append(alternative)
    return {request: str(Query(tuple(dict.fromkeys(found)))) for request, found in alternatives.items()}


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run slow parsing off the event loop. asyncio is imported late, since every command imports the sources."""
    import asyncio

    return await asyncio.to_thread(work, *args, **kwargs)


def is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https", "ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def take_turn(places: Cursor, key: str) -> Cursor:
    place: Cursor = places.setdefault(key, {})
    place["polled"] = time.time()
    return place


def forget_unwanted(places: Cursor, keys: Iterable[str]) -> None:
    for key in places.keys() - set(keys):
        del places[key]


def id_order(number: str) -> tuple[int, str]:
    """Sorts ids that are numbers in strings: `99` comes before `100`."""
    return len(number), number


def search_words(alternative: Alternative) -> str:
    """An alternative's words alone, for a search that does not define its operators. The rest is tested here."""
    return " ".join(term.text.rstrip("*") for term in alternative.required if term.role is not TermRole.LANGUAGE)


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
        """Describe a reply that broke its client. Only the error's type is told, since its text could hold a token."""
        return cls(State.BROKEN, f"its reply could not be understood ({type(error).__name__})")

    @property
    def stops_every_query(self) -> bool:
        """Whether it cannot be the fault of what was asked for, so that asking for anything else is useless."""
        is_out_of_retries = self.state in (State.RATE_LIMITED, State.OUT_OF_CREDIT)
        return is_out_of_retries or bool(self.retry_at) or not self.sent or self.status == 401

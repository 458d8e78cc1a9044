"""The one interface that every source has."""

import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.post import Post
from engine.problems import ProblemKind
from engine.query import Alternative, Query, TermRole
from engine.source_settings import SourceSettings
from engine.sources.health import SourceError
from engine.sources.http import Client
from engine.sources.naming import Identity
from engine.store import problems
from engine.store.worker import Worker
from engine.watchlist import Watchlist

FAILURES_TO_GIVE_UP = 3  # requests of one poll, before any is answered; by then it is the source that is failing

S = TypeVar("S", bound=SourceSettings)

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


@dataclass
class Wanted:
    """What to collect. The collector replaces `watchlist` when it changes."""

    watchlist: Watchlist
    once: bool = False  # a stream should stop when it has caught up


class Source(ABC, Generic[S]):
    streams = False  # whether `poll` goes on for as long as its connection lasts

    def __init__(self, settings: S, identity: Identity, client: Client, db: Worker) -> None:
        self.id, self.name = identity
        self.settings = settings
        self.client = client
        self.db = db
        self.skipped: list[str] = []  # why each record was passed over, until the collector has reported it

    async def guard(self, queries: Mapping[str, str]) -> "QueryGuard":
        """Begin a poll of these requests, each given with the query that it stands for."""
        return QueryGuard(self, queries, await self.db.run(problems.failing_requests, self.id, list(queries)))

    @abstractmethod
    def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        """Everything new since the cursor. Raises `SourceError`."""

    @abstractmethod
    def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        """Recent posts for someone who is waiting, a page at a time. Raises `SourceError`."""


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
        db, source = self._source.db, self._source.id
        try:
            yield
        except SourceError as error:
            if error.stops_every_query or not self._queries[key]:
                raise
            await db.run(
                problems.note, ProblemKind.QUERY, self._queries[key], str(error), time.time(), source=source, key=key
            )
            self._errors.append(error)
            if len(self._errors) >= FAILURES_TO_GIVE_UP:
                self.finish()
        else:
            self.is_answered = True
            if key in self.failed_at:
                await db.run(problems.clear, ProblemKind.QUERY, key, source=source)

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
    """For a search that does not define its operators: the words alone. The rest is tested here."""
    return " ".join(term.text.rstrip("*") for term in alternative.required if term.role is not TermRole.LANGUAGE)

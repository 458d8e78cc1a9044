"""The one interface that every source has."""

import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.errors import InputError
from engine.post import Post
from engine.query import Alternative, TermRole
from engine.source_settings import SourceSettings
from engine.sources.http import Client
from engine.sources.naming import Identity
from engine.store.worker import Worker
from engine.watchlist import Watchlist

T = TypeVar("T")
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

    @abstractmethod
    def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        """Everything new since the cursor. Raises `SourceError`."""

    @abstractmethod
    def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        """Recent posts for someone who is waiting, a page at a time. Raises `SourceError`."""


def parsed(parse: Callable[[T], Post], records: Iterable[T]) -> list[Post]:
    """A broken record costs only itself."""
    posts = []
    for record in records:
        with suppress(InputError):
            posts.append(parse(record))
    return posts


def in_turn(keys: Iterable[str], places: Cursor, most: int) -> list[str]:
    """Those that have waited longest, new ones first. `places` holds a dict for each, with its time under `polled`."""
    return sorted(keys, key=lambda key: places.get(key, {}).get("polled", 0))[: max(most, 0)]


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

"""A chat or topic that alerts go to, and what it can change: its subscriptions, its mutes and its preferences."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine import ids
from engine.alerts.preferences import Preferences
from engine.errors import InputError, QueryError, suggest
from engine.query import Query
from engine.store import destinations, marks, problems, stories
from engine.store.destinations import Audience
from engine.store.marks import Mark
from engine.store.thread import DatabaseThread
from engine.stories.filters import PostFilter
from engine.telling.reader import Reader, Subscription
from engine.times import DAY
from engine.watchlist import collectable, same_query

_decode_preferences = msgspec.json.Decoder(Preferences).decode

MAX_SUBSCRIPTIONS = 50
MAX_QUERY_LENGTH = 300  # characters
MAX_MUTE_SECONDS = 7 * DAY

_HANDLE = re.compile(r"\w[\w.:@ -]{0,99}")


class ChatAddress(NamedTuple):
    """A Telegram chat, or one topic of a forum."""

    chat: int
    topic: int = 0  # of a forum


@dataclass(frozen=True, slots=True)
class Destination:
    """A chat address with everything that it has asked for, and how far it has been told."""

    id: int
    place: ChatAddress
    preferences: Preferences
    subscriptions: tuple[Subscription, ...]  # the oldest first
    muted_stories: frozenset[str]  # by the ids that they have now
    muted_authors: frozenset[str]
    muted_until: float
    told_until: float
    checked_until: float
    revision: int  # see `destinations.revision`

    @classmethod
    def of(cls, db: Database, row: destinations.DestinationRow) -> "Destination":
        subject = f"record of chat {row.chat}'s settings"
        return cls(
            row.id,
            ChatAddress(row.chat, row.topic),
            problems.decoded(db, _decode_preferences, row.preferences, subject, "the defaults apply") or Preferences(),
            tuple(sorted(Subscription(*fields) for fields in json.loads(row.subscriptions))),
            frozenset(map(ids.format_id, marks.marked_stories(db, row.id, Mark.MUTE))),
            frozenset(marks.muted_authors(db, row.id)),
            row.muted_until,
            row.told_until,
            row.checked_until,
            row.revision,
        )

    @property
    def post_filter(self) -> PostFilter:
        return PostFilter(self.muted_authors, self.preferences.languages)

    @property
    def reader(self) -> Reader:
        wants = self.preferences
        return Reader(
            self.id,
            self.subscriptions,
            self.post_filter,
            self.muted_stories,
            wants.method,
            wants.headlines,
            wants.breaking,
            wants.tzinfo.key,
        )

    def is_listening(self, now: float, *, breaking: bool = False) -> bool:
        overridden = breaking and self.preferences.breaking_overrides_quiet
        return now >= self.muted_until and (overridden or not self.preferences.is_quiet(now))


def active_destinations(db: Database, audience: Audience) -> list[Destination]:
    return [Destination.of(db, row) for row in destinations.active(db, audience)]


def current_story(db: Database, story: str) -> str:
    return ids.format_id(stories.current_id(db, ids.parse_id(story)))


def known_story(db: Database, typed: str) -> str:
    """The id that a story has now, from any that it has had."""
    with suppress(InputError):
        if stories.has_posts(db, ids.parse_id(story := current_story(db, typed))):
            return story
    raise InputError(
        f"There is no story '{typed[:40]}'. A story's id is under its headline, and an author begins with @."
    )


class Chats:
    """The changes that a chat can make to its own destination."""

    def __init__(self, db: DatabaseThread[Database]) -> None:
        self._db = db

    async def get(self, place: ChatAddress, now: float) -> Destination:
        """The destination at a place that has just been heard from, and so can be written to again."""
        return await self._db.run(_find, place) or await self._db.write(_open, place, now)

    async def set_reachable(self, chat: int, reachable: bool) -> None:
        def change(db: Database) -> None:
            for row in destinations.in_chat(db, chat):
                destinations.set_paused(db, row.id, not reachable)

        await self._db.write(change)

    async def subscribe(self, place: ChatAddress, text: str, now: float) -> tuple[Query, bool]:
        """The query as it was read, and whether it is new to this place."""
        if len(text) > MAX_QUERY_LENGTH:
            raise QueryError(f"The query is longer than {MAX_QUERY_LENGTH} characters; split it into several.")
        query = collectable(text)
        return query, await self._db.write(_subscribe, place, query, now)

    async def unsubscribe(self, destination: Destination, which: str | int) -> Subscription:
        """End a subscription, named by its query, however that is typed, or by its id."""
        queries = [subscription.query for subscription in destination.subscriptions]
        query = isinstance(which, str) and same_query(Query.parse(which), queries)
        for subscription in destination.subscriptions:
            if subscription.query == query or subscription.id == which:
                await self._db.write(destinations.unsubscribe, destination.id, subscription.id)
                return subscription
        if isinstance(which, int):
            raise InputError("That subscription has already ended.")
        raise InputError(
            f"'{which[:60]}' is not subscribed to here{f'; {suggest(which, queries)}' if queries else ''}."
        )

    async def change(self, place: ChatAddress, name: str, value: str, now: float) -> Preferences:
        def change(db: Database) -> Preferences:
            destination = _open(db, place, now)
            preferences = destination.preferences.changed(name, value)
            destinations.update(db, destination.id, preferences=msgspec.json.encode(preferences).decode())
            return preferences

        return await self._db.write(change)

    async def mute_story(self, destination: Destination, story: str) -> str:
        """Mute a story, and return the id that it has now."""
        story = await self._db.run(known_story, story)
        await self._db.run(marks.add, destination.id, Mark.MUTE, ids.parse_id(story))
        return story

    async def mute_author(self, destination: Destination, handle: str) -> str:
        await self._db.run(marks.set_author_muted, destination.id, handle := _handle(handle), True)
        return handle

    async def mute_all(self, destination: Destination, seconds: float, now: float) -> float:
        """Hold everything back, and return until when."""
        if not 0 < seconds <= MAX_MUTE_SECONDS:
            raise InputError(f"Everything can be muted for up to {MAX_MUTE_SECONDS // DAY} days, as in 2h or 1d.")
        await self._db.write(destinations.update, destination.id, muted_until=now + seconds)
        return now + seconds

    async def unmute_story(self, destination: Destination, story: str) -> None:
        """Unmute a story by any id that it has had, and whether or not any of its posts are left."""
        with suppress(InputError):
            if await self._db.run(marks.remove, destination.id, Mark.MUTE, ids.parse_id(story)):
                return
        raise InputError(f"Story {story[:40]} is not muted here; /list shows what is.")

    async def unmute_author(self, destination: Destination, handle: str) -> None:
        if (handle := _handle(handle)) not in destination.muted_authors:
            raise InputError(f"@{handle} is not muted here.")
        await self._db.run(marks.set_author_muted, destination.id, handle, False)

    async def unmute_all(self, destination: Destination) -> None:
        """End a mute of everything. Muted stories and authors stay so."""
        await self._db.write(destinations.update, destination.id, muted_until=0)


def _handle(text: str) -> str:
    if not _HANDLE.fullmatch(handle := text.lower().removeprefix("from:").removeprefix("@")):
        raise InputError(f"'{text[:40]}' is not an author; write the name as it is under a headline.")
    return handle


def _find(db: Database, place: ChatAddress) -> Destination | None:
    row = destinations.find(db, *place)
    return Destination.of(db, row) if row and not row.paused else None


def _open(db: Database, place: ChatAddress, now: float) -> Destination:
    destinations.create(db, *place, now)
    row = destinations.find(db, *place)
    assert row
    if row.paused:
        destinations.set_paused(db, row.id, False)
    return Destination.of(db, row)


def _subscribe(db: Database, place: ChatAddress, query: Query, now: float) -> bool:
    destination = _open(db, place, now)
    if same_query(query, [subscription.query for subscription in destination.subscriptions]):
        return False
    if len(destination.subscriptions) >= MAX_SUBSCRIPTIONS:
        raise InputError(f"A chat can have {MAX_SUBSCRIPTIONS} subscriptions; end one, or join some with commas.")
    destinations.subscribe(db, destination.id, str(query), now)
    return True

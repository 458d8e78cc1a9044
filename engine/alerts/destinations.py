"""A chat or topic that alerts go to, and what it can change: its subscriptions, marks and preferences."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine import ids
from engine.alerts.preferences import Pace, Preferences
from engine.errors import InputError, QueryError, suggest
from engine.placements import ARCHIVE, LIVE
from engine.query import Query
from engine.store import arrivals, destinations, marks, problems, sent_lines, stories
from engine.store.destinations import Audience
from engine.store.marks import Mark
from engine.store.thread import DatabaseThread
from engine.stories.filters import PostFilter
from engine.telling.reader import Reader, Subscription
from engine.times import DAY
from engine.watchlist import collectable, same_query

_decode_preferences = msgspec.json.Decoder(Preferences).decode

MAX_SUBSCRIPTIONS = 50
MAX_FOLLOWED = 50  # stories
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
    followed_stories: tuple[str, ...]  # by the ids that they have now, the oldest first
    muted_stories: frozenset[str]  # likewise
    muted_authors: frozenset[str]
    muted_until: float
    told_until: float  # of the followed stories; each subscription has its own
    checked_until: float
    revision: int  # see `destinations.revision`

    @classmethod
    def of(cls, db: Database, row: destinations.DestinationRow) -> "Destination":
        subject = f"record of chat {row.chat}'s settings"
        preferences = problems.decoded(db, _decode_preferences, row.preferences, subject, "the defaults apply")
        preferences = preferences or Preferences()
        followed, muted = (
            tuple(map(ids.format_id, marks.marked_stories(db, row.id, mark))) for mark in (Mark.FOLLOW, Mark.MUTE)
        )
        subscriptions = (
            Subscription(number, query, since, float(told), pace, bool(every), (pace or preferences.pace) == Pace.NOW)
            for number, query, since, told, pace, every in sorted(json.loads(row.subscriptions))
        )
        return cls(
            row.id,
            ChatAddress(row.chat, row.topic),
            preferences,
            tuple(subscriptions),
            followed,
            frozenset(muted).difference(followed),  # when the two merge, silence would be the worse mistake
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
            frozenset(self.followed_stories),
        )

    @property
    def all_subscriptions(self) -> tuple[Subscription, ...]:
        """Each followed story as a subscription, and then the queries."""
        followed = Subscription(0, "", 0.0, self.told_until, Pace.NOW, is_at_once=True)
        return (*(followed._replace(story=story) for story in self.followed_stories), *self.subscriptions)

    def preferences_for(self, subscription: Subscription) -> Preferences:
        """The preferences with a subscription's own pace, if it has one."""
        return self.preferences.changed("pace", subscription.own_pace) if subscription.own_pace else self.preferences

    def subscription(self, which: str | int) -> Subscription:
        """A subscription, named by its query, however that is typed, or by its id."""
        queries = [subscription.query for subscription in self.subscriptions]
        query = isinstance(which, str) and same_query(Query.parse(which), queries)
        for subscription in self.subscriptions:
            if subscription.query == query or subscription.id == which:
                return subscription
        if isinstance(which, int):
            raise InputError("That subscription has already ended.")
        raise InputError(
            f"'{which[:60]}' is not subscribed to here{f'; {suggest(which, queries)}' if queries else ''}."
        )

    def has_room(self, waiting: int) -> bool:
        """Whether a bulletin may join so many unsent notices. Without room, it gets one catch-up and not a flood.

        Where news comes at once, one notice is often on its way.
        """
        return not waiting or (waiting == 1 and any(each.is_at_once for each in self.all_subscriptions))

    def is_listening(self, now: float, *, breaking: bool = False) -> bool:
        overridden = breaking and self.preferences.breaking_overrides_quiet
        return now >= self.muted_until and (overridden or not self.preferences.is_quiet(now))


def active_destinations(db: Database, audience: Audience) -> list[Destination]:
    return [Destination.of(db, row) for row in destinations.active(db, audience)]


def current_story(db: Database, story: str) -> str:
    return ids.format_id(stories.current_id(db, ids.parse_id(story)))


def known_story(db: Database, typed: str, imports: bool) -> str:
    """The id that a story has now, from any that it has had. Without `imports`, a file's story is as good as none."""
    with suppress(InputError):
        timeline = arrivals.timeline_of(db, ids.parse_id(story := current_story(db, typed)))
        if timeline and (imports or timeline != ARCHIVE):
            return story
    raise InputError(
        f"There is no story '{typed[:40]}'. A story's id is under its headline, and an author begins with @."
    )


def can_grow(db: Database, story: str) -> bool:
    """Whether new posts can join a story. None joins one from a file or from a look back."""
    return arrivals.timeline_of(db, ids.parse_id(story)) == LIVE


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
        subscription = destination.subscription(which)
        await self._db.write(destinations.unsubscribe, destination.id, subscription.id)
        return subscription

    async def set_pace(self, destination: Destination, subscription: Subscription, pace: str | None) -> None:
        """Give a subscription a pace of its own, or with None the chat's. It goes on from where it has been told."""
        if pace:
            chosen = destination.preferences.changed("pace", pace)
            pace = f"{chosen.pace} {chosen.daily_at:%H:%M}" if chosen.pace is Pace.DAILY else chosen.pace
        await self._db.write(destinations.update_subscriptions, [subscription.id], pace=pace)

    async def set_every_match(self, subscription: Subscription, every_match: bool) -> None:
        await self._db.write(destinations.update_subscriptions, [subscription.id], every_match=every_match)

    async def follow(self, destination: Destination, story: str, now: float, *, imports: bool = False) -> str:
        """Follow a story, which ends any mute of it, and return the id that it has now."""
        story = await self._db.run(known_story, story, imports)
        await self._db.write(_follow, destination, story, now)
        return story

    async def unfollow(self, destination: Destination, story: str) -> None:
        if not await self._unmark(destination, Mark.FOLLOW, story):
            raise InputError(f"Story {story[:40]} is not followed here; /list shows what is.")

    async def last_told(self, destination: Destination) -> dict[str, str]:
        """The words of the last line that a destination had of each story, by the id that it has now."""

        def read(db: Database) -> dict[str, str]:
            current = cache(partial(current_story, db))
            return {current(story): text for story, text in sent_lines.lines_of(db, destination.id)}

        return await self._db.run(read)

    async def change(self, place: ChatAddress, name: str, value: str, now: float) -> Preferences:
        def change(db: Database) -> Preferences:
            destination = _open(db, place, now)
            preferences = destination.preferences.changed(name, value)
            destinations.update(db, destination.id, preferences=msgspec.json.encode(preferences).decode())
            return preferences

        return await self._db.write(change)

    async def mute_story(self, destination: Destination, story: str, *, imports: bool = False) -> str:
        """Mute a story, which ends any following of it, and return the id that it has now."""
        story = await self._db.run(known_story, story, imports)
        await self._unmark(destination, Mark.FOLLOW, story)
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
        if not await self._unmark(destination, Mark.MUTE, story):
            raise InputError(f"Story {story[:40]} is not muted here; /list shows what is.")

    async def _unmark(self, destination: Destination, mark: Mark, story: str) -> bool:
        """Take a mark off a story by any id that it has had, and whether or not any of its posts are left."""
        with suppress(InputError):
            return await self._db.run(marks.remove, destination.id, mark, ids.parse_id(story))
        return False

    async def unmute_author(self, destination: Destination, handle: str) -> None:
        if (handle := _handle(handle)) not in destination.muted_authors:
            raise InputError(f"@{handle} is not muted here.")
        await self._db.run(marks.set_author_muted, destination.id, handle, False)

    async def unmute_all(self, destination: Destination) -> None:
        """End a mute of everything. Muted stories and authors stay so."""
        await self._db.write(destinations.update, destination.id, muted_until=0)


def _follow(db: Database, destination: Destination, story: str, now: float) -> None:
    if not can_grow(db, story):
        raise InputError(
            "That story was imported or looked up afterwards, so no new post will join it; /subscribe to its subject."
        )
    if story not in destination.followed_stories and len(destination.followed_stories) >= MAX_FOLLOWED:
        raise InputError(f"A chat can follow {MAX_FOLLOWED} stories; /unfollow one first.")
    if not destination.followed_stories:
        destinations.update(db, destination.id, told_until=now)
    marks.remove(db, destination.id, Mark.MUTE, ids.parse_id(story))
    marks.add(db, destination.id, Mark.FOLLOW, ids.parse_id(story))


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

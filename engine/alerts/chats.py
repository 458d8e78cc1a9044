"""What a chat can change: its subscriptions, its mutes and its preferences."""

import re
from contextlib import suppress

import msgspec
from sqlite_utils import Database

from engine.alerts.destination import Destination, Place, Subscription, known_story
from engine.alerts.preferences import Preferences
from engine.errors import InputError, QueryError, suggest
from engine.query import Query
from engine.sources.wire import same_query
from engine.store import destinations, marks
from engine.store.marks import Mark
from engine.store.worker import Worker
from engine.stories import ids
from engine.times import DAY
from engine.watchlist import collectable

MOST_SUBSCRIPTIONS = 50
LONGEST_QUERY = 300  # characters
LONGEST_MUTE = 7 * DAY

_HANDLE = re.compile(r"\w[\w.:@ -]{0,99}")


class Chats:
    def __init__(self, db: Worker) -> None:
        self._db = db

    async def get(self, place: Place, now: float) -> Destination:
        """The destination at a place that has just been heard from, and so can be written to again."""
        return await self._db.run(_find, place) or await self._db.write(_open, place, now)

    async def set_reachable(self, chat: int, reachable: bool) -> None:
        def change(db: Database) -> None:
            for row in destinations.in_chat(db, chat):
                destinations.set_paused(db, row.id, not reachable)

        await self._db.write(change)

    async def subscribe(self, place: Place, text: str, now: float) -> tuple[Query, bool]:
        """The query as it was read, and whether it is new to this place."""
        if len(text) > LONGEST_QUERY:
            raise QueryError(f"The query is longer than {LONGEST_QUERY} characters; split it into several.")
        query = collectable(text)
        return query, await self._db.write(_subscribe, place, query, now)

    async def unsubscribe(self, destination: Destination, which: str | int) -> Subscription:
        """By its query, however that is typed, or by its id."""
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

    async def change(self, place: Place, name: str, value: str, now: float) -> Preferences:
        def change(db: Database) -> Preferences:
            destination = _open(db, place, now)
            preferences = destination.preferences.changed(name, value)
            destinations.update(db, destination.id, preferences=msgspec.json.encode(preferences).decode())
            return preferences

        return await self._db.write(change)

    async def mute_story(self, destination: Destination, story: str) -> str:
        """Returns the id that the story has now."""
        story = await self._db.run(known_story, story)
        await self._db.run(marks.add, destination.id, Mark.MUTE, ids.read(story))
        return story

    async def mute_author(self, destination: Destination, handle: str) -> str:
        await self._db.run(marks.set_author_muted, destination.id, handle := _handle(handle), True)
        return handle

    async def mute_all(self, destination: Destination, seconds: float, now: float) -> float:
        """Hold everything back, and return until when."""
        if not 0 < seconds <= LONGEST_MUTE:
            raise InputError(f"Everything can be muted for up to {LONGEST_MUTE // DAY} days, as in 2h or 1d.")
        await self._db.write(destinations.update, destination.id, muted_until=now + seconds)
        return now + seconds

    async def unmute_story(self, destination: Destination, story: str) -> None:
        """By any id that it has had, and whether or not any of its posts are left."""
        with suppress(InputError):
            if await self._db.run(marks.remove, destination.id, Mark.MUTE, ids.read(story)):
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


def _find(db: Database, place: Place) -> Destination | None:
    row = destinations.find(db, *place)
    return Destination.of(db, row) if row and not row.paused else None


def _open(db: Database, place: Place, now: float) -> Destination:
    destinations.create(db, *place, now)
    row = destinations.find(db, *place)
    assert row
    if row.paused:
        destinations.set_paused(db, row.id, False)
    return Destination.of(db, row)


def _subscribe(db: Database, place: Place, query: Query, now: float) -> bool:
    destination = _open(db, place, now)
    if same_query(query, [subscription.query for subscription in destination.subscriptions]):
        return False
    if len(destination.subscriptions) >= MOST_SUBSCRIPTIONS:
        raise InputError(f"A chat can have {MOST_SUBSCRIPTIONS} subscriptions; end one, or join some with commas.")
    destinations.subscribe(db, destination.id, str(query), now)
    return True

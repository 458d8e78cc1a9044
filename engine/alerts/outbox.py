"""Notices wait here until they are known to have arrived. Each chat gets its own in order."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.destinations import ChatAddress
from engine.notices import Notice, Unconfirmed
from engine.store import destinations, outbox
from engine.store.destinations import Audience
from engine.store.thread import DatabaseThread

MAX_UNCONFIRMED_SENDS = 2  # a send whose outcome is unknown is repeated once
FIRST_WAIT = 1.0  # seconds after a failure, doubling with each further one
MAX_WAIT_SECONDS = 30.0


class OutboxMessage(NamedTuple):
    """A notice that is waiting for its destination, and how far sending it has got."""

    id: int
    destination: int
    place: ChatAddress
    notice: Notice
    part: int  # a long notice takes several messages, and this many have been sent
    unconfirmed_sends: int  # sends of the next that may have arrived
    failures: int

    @property
    def is_out_of_retries(self) -> bool:
        return self.unconfirmed_sends >= MAX_UNCONFIRMED_SENDS


class Outbox:
    """A sender calls `sending` before each message, and then one method for its outcome."""

    def __init__(self, db: DatabaseThread[Database]) -> None:
        self._db = db

    async def due(
        self, now: float, busy_chats: Iterable[int], most: int, audience: Audience = Audience.EVERYONE
    ) -> list[OutboxMessage]:
        """The messages that may go now, without any line whose post has been deleted since it was written."""
        rows = await self._db.run(outbox.due, now, list(busy_chats), most, audience)
        return [
            OutboxMessage(row.id, row.destination, ChatAddress(row.chat, row.topic), row.notice, *row[-3:])
            for row in rows
        ]

    async def waiting(self) -> dict[int, int]:
        """How many notices each destination has still to get."""
        return await self._db.run(outbox.waiting)

    async def sending(self, message: OutboxMessage) -> None:
        """Record that a send is about to begin.

        Until its outcome is recorded a send is in doubt, which is how a crash leaves it.
        """
        await self._db.write(_update, message._replace(unconfirmed_sends=message.unconfirmed_sends + 1))

    async def sent(self, message: OutboxMessage, parts: int) -> None:
        await self._db.write(_advance, message, parts)

    async def postpone(self, message: OutboxMessage, until: float) -> None:
        await self._db.write(_update, message, until)

    async def failed(
        self, message: OutboxMessage, now: float, *, in_doubt: bool = False, longest_wait: float = MAX_WAIT_SECONDS
    ) -> None:
        wait = min(FIRST_WAIT * 2 ** min(message.failures, 20), longest_wait)
        await self.postpone(
            message._replace(unconfirmed_sends=message.unconfirmed_sends + in_doubt, failures=message.failures + 1),
            now + wait,
        )

    async def give_up(self, message: OutboxMessage, parts: int) -> None:
        """Skip a message, and say so: silence would read as no news."""

        def skip(db: Database) -> None:
            _advance(db, message, parts)
            if not isinstance(message.notice, Unconfirmed):
                outbox.add(db, message.destination, Unconfirmed())

        await self._db.write(skip)

    async def unreachable(self, message: OutboxMessage) -> None:
        """Keep the destination's messages until it is heard from again."""

        def pause(db: Database) -> None:
            _update(db, message)
            destinations.set_paused(db, message.destination, True)

        await self._db.write(pause)


def _update(db: Database, message: OutboxMessage, not_before: float = 0) -> None:
    outbox.update(db, message.id, message.unconfirmed_sends, message.failures, not_before)


def _advance(db: Database, message: OutboxMessage, parts: int) -> None:
    if message.part + 1 < parts:
        outbox.next_part(db, message.id, message.notice)
        _update(db, message._replace(unconfirmed_sends=0, failures=0))
    else:
        outbox.remove(db, message.id)

"""Notices wait here until they are known to have arrived. Each chat gets its own in order."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.destination import Place
from engine.notices import Notice, Unconfirmed
from engine.store import destinations, letters
from engine.store.worker import Worker

MOST_DOUBTS = 2  # a send whose outcome is unknown is repeated once
FIRST_WAIT = 1.0  # seconds after a failure, doubling with each further one
LONGEST_WAIT = 30.0


class Letter(NamedTuple):
    id: int
    destination: int
    place: Place
    notice: Notice
    part: int  # a long notice takes several messages, and this many have been sent
    doubts: int  # sends of the next that may have arrived
    failures: int

    @property
    def is_spent(self) -> bool:
        return self.doubts >= MOST_DOUBTS


class Outbox:
    """A sender calls `sending` before each message, and then one method for its outcome."""

    def __init__(self, db: Worker) -> None:
        self._db = db

    async def due(self, now: float, busy_chats: Iterable[int], most: int) -> list[Letter]:
        """Each as it stands now, without any line whose post has been deleted since it was written."""
        rows = await self._db.run(letters.due, now, list(busy_chats), most)
        return [Letter(row.id, row.destination, Place(row.chat, row.topic), row.notice, *row[-3:]) for row in rows]

    async def waiting(self) -> dict[int, int]:
        """How many notices each destination has still to get."""
        return await self._db.run(letters.waiting)

    async def sending(self, letter: Letter) -> None:
        """Until its outcome is recorded a send is in doubt, which is how a crash leaves it."""
        await self._db.write(_update, letter._replace(doubts=letter.doubts + 1))

    async def sent(self, letter: Letter, parts: int) -> None:
        await self._db.write(_advance, letter, parts)

    async def postpone(self, letter: Letter, until: float) -> None:
        await self._db.write(_update, letter, until)

    async def failed(self, letter: Letter, now: float, *, in_doubt: bool = False) -> None:
        wait = min(FIRST_WAIT * 2 ** min(letter.failures, 20), LONGEST_WAIT)
        await self.postpone(letter._replace(doubts=letter.doubts + in_doubt, failures=letter.failures + 1), now + wait)

    async def give_up(self, letter: Letter, parts: int) -> None:
        """Skip a message, and say so: silence would read as no news."""

        def skip(db: Database) -> None:
            _advance(db, letter, parts)
            if not isinstance(letter.notice, Unconfirmed):
                letters.add(db, letter.destination, Unconfirmed())

        await self._db.write(skip)

    async def unreachable(self, letter: Letter) -> None:
        """Keep the destination's letters until it is heard from again."""

        def pause(db: Database) -> None:
            _update(db, letter)
            destinations.set_paused(db, letter.destination, True)

        await self._db.write(pause)


def _update(db: Database, letter: Letter, not_before: float = 0) -> None:
    letters.update(db, letter.id, letter.part, letter.doubts, letter.failures, not_before)


def _advance(db: Database, letter: Letter, parts: int) -> None:
    if letter.part + 1 < parts:
        _update(db, letter._replace(part=letter.part + 1, doubts=0, failures=0))
    else:
        letters.remove(db, letter.id)

"""Who may use the bot. Users, groups and channels share one range of ids, and a user's id is also their chat's."""

import hashlib
import secrets
from collections.abc import Iterable

from sqlite_utils import Database

from engine.errors import InputError
from engine.store import destinations
from engine.store.destinations import Admitted, Audience
from engine.store.thread import DatabaseThread
from engine.times import DAY

INVITATION_DAYS = 7


class Access:
    """The users and chats that may use the bot.

    The list is held in memory, so that refusing a stranger costs nothing.
    """

    def __init__(self, db: DatabaseThread[Database], allowed_users: Iterable[int]) -> None:
        self._db = db
        self._configured = {user: Admitted(user, "in allowed_users", True) for user in allowed_users}
        self._admitted: dict[int, Admitted] = {}

    async def load(self) -> None:
        """Read the list at start-up.

        Whoever has been taken out of the settings gets no more alerts, and keeps their subscriptions.
        """
        await self._reload()
        await self._db.write(_shut_out, set(self._admitted), self.has_owner)

    @property
    def everyone(self) -> list[Admitted]:
        return list(self._admitted.values())

    @property
    def has_owner(self) -> bool:
        return any(admitted.is_owner for admitted in self._admitted.values())

    def allows(self, chat: int) -> bool:
        return chat in self._admitted

    def is_owner(self, user: int) -> bool:
        return user in self._admitted and self._admitted[user].is_owner

    async def invite(self, now: float) -> str:
        """A code that admits one person. While there is no owner, it makes them the owner."""
        code = secrets.token_urlsafe(18)
        await self._db.write(
            destinations.add_invitation, _digest(code), not self.has_owner, now + INVITATION_DAYS * DAY
        )
        return code

    async def redeem(self, code: str, user: int, name: str, now: float) -> bool:
        def admit_invited(db: Database) -> bool:
            if (for_owner := destinations.take_invitation(db, _digest(code), now)) is not None:
                destinations.admit(db, Admitted(user, name, for_owner))
            return for_owner is not None

        if redeemed := await self._db.write(admit_invited):
            await self._reload()
        return redeemed

    async def admit(self, chat: int, name: str) -> None:
        await self._db.write(destinations.admit, Admitted(chat, name, False))
        await self._reload()

    async def remove(self, chat: int) -> Admitted:
        """Take a user or chat off the list. Its subscriptions and unsent messages go with it."""
        if chat in self._configured:
            raise InputError(f"{chat} is in allowed_users; take it out of the settings and restart the bot.")
        if not (admitted := self._admitted.get(chat)):
            raise InputError(f"Nobody with the id {chat} has been admitted.")
        if admitted.is_owner:
            raise InputError("The owner cannot be removed.")
        await self._db.write(_remove, chat)
        await self._reload()
        return admitted

    async def migrate(self, old: int, new: int) -> None:
        """Follow a group to its new id, with its admission, its subscriptions and its unsent messages."""
        await self._db.write(_migrate, old, new)
        await self._reload()

    async def _reload(self) -> None:
        self._admitted = {
            admitted.id: admitted for admitted in await self._db.run(destinations.admitted)
        } | self._configured


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _shut_out(db: Database, allowed: set[int], has_owner: bool) -> None:
    for row in destinations.active(db, Audience.CHATS):
        if row.chat not in allowed:
            destinations.set_paused(db, row.id, True)
    if has_owner:
        destinations.cancel_owner_invitation(db)


def _remove(db: Database, chat: int) -> None:
    destinations.remove_admitted(db, chat)
    for row in destinations.in_chat(db, chat):
        destinations.delete(db, row.id)


def _migrate(db: Database, old: int, new: int) -> None:
    destinations.renumber_admitted(db, old, new)
    destinations.renumber(db, old, new)

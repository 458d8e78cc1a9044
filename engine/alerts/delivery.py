"""Empty the outbox. Each chat or channel has one send under way at most, and none waits for another's."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod

from engine.alerts.outbox import Outbox, OutboxMessage
from engine.errors import StoreError
from engine.store.destinations import Audience

IDLE = 0.2  # seconds between looks at an empty outbox
AFTER_FAULT = 10.0  # seconds before a failing database is tried again
BATCH = 15  # half a second of sending to Telegram

log = logging.getLogger("wiredesk.alerts")


class Delivery(ABC):
    """Takes one audience's messages from the outbox as they fall due. A subclass sends them."""

    audience: Audience

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._busy: set[int] = set()

    @abstractmethod
    async def deliver(self, message: OutboxMessage) -> None:
        """Send a notice's next part, and tell the outbox what came of it."""

    @abstractmethod
    def name_of(self, chat: int) -> str:
        """What the log calls a chat or channel."""

    def resting_chats(self) -> set[int]:
        """Those that must not be sent anything just now."""
        return set()

    async def take_turn(self) -> bool:
        """Wait until one more send may begin. False if none may for some time."""
        return True

    async def run(self, stop: asyncio.Event) -> None:
        """Send until stopped. Once stopped it finishes the sends that are under way, so that none is left in doubt."""
        async with asyncio.TaskGroup() as sends:
            while not stop.is_set():
                begun = 0
                for message in await self._due():
                    if not await self.take_turn():
                        break
                    self._busy.add(message.place.chat)
                    sends.create_task(self._deliver_alone(message))
                    begun += 1
                if not begun:
                    await asyncio.sleep(IDLE)

    async def _due(self) -> list[OutboxMessage]:
        try:
            return await self._outbox.due(time.time(), self._busy | self.resting_chats(), BATCH, self.audience)
        except StoreError as error:
            log.error("%s", error)
            await asyncio.sleep(AFTER_FAULT)
            return []

    async def _deliver_alone(self, message: OutboxMessage) -> None:
        chat = message.place.chat
        try:
            await self.deliver(message)
        except Exception:  # the message stays, and the others go on
            log.exception("Cannot deliver to %s.", self.name_of(chat))
            asyncio.get_running_loop().call_later(AFTER_FAULT, self._busy.discard, chat)
        else:
            self._busy.discard(chat)

"""Empty the outbox. Each chat has one send under way at most, and none waits for another's."""

import asyncio
import logging
import time

import httpx
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.courier import Courier, flood_wait, is_gone
from bot.markup import Page
from bot.notices import render
from engine import Letter, Newsroom, StoreError

IDLE = 0.2  # seconds between looks at an empty outbox
AFTER_FAULT = 10.0  # seconds before a failing database is tried again
BATCH = 15  # half a second of sending
FLOODED_CHATS = 5  # when so many in a row are told to wait, the wait is meant for the whole bot

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)

log = logging.getLogger("wiredesk.bot")


class Delivery:
    def __init__(self, newsroom: Newsroom, courier: Courier) -> None:
        self._newsroom, self._outbox, self._courier = newsroom, newsroom.outbox, courier
        self._busy: set[int] = set()
        self._flooded: set[int] = set()
        self._is_down = False

    async def run(self, stop: asyncio.Event) -> None:
        """Once stopped it finishes the sends that are under way, so that none is left in doubt."""
        async with asyncio.TaskGroup() as sends:
            while not stop.is_set():
                letters = await self._due()
                for letter in letters:
                    await self._courier.take_turn()
                    if self._courier.is_held:
                        break
                    self._busy.add(letter.place.chat)
                    sends.create_task(self._deliver(letter))
                if not letters:
                    await asyncio.sleep(IDLE)

    async def _due(self) -> list[Letter]:
        if self._courier.is_held:
            return []
        try:
            return await self._outbox.due(time.time(), self._busy | self._courier.resting_chats(), BATCH)
        except StoreError as error:
            log.error("%s", error)
            await asyncio.sleep(AFTER_FAULT)
            return []

    async def _deliver(self, letter: Letter) -> None:
        try:
            pages = render(letter.notice)
            if letter.is_spent:
                log.warning(
                    "A message to chat %s was sent twice with no answer; it is not sent again.", letter.place.chat
                )
                await self._outbox.give_up(letter, len(pages))
            elif letter.doubts and not await self._is_telegram_up():  # the one repeat must not be wasted
                await self._outbox.failed(letter, time.time())
            else:
                await self._send(letter, pages)
        except Exception:  # the letter stays, and the other chats go on
            log.exception("Cannot deliver to chat %s.", letter.place.chat)
            self._courier.rest(letter.place.chat, AFTER_FAULT)
        finally:
            self._busy.discard(letter.place.chat)

    async def _send(self, letter: Letter, pages: list[Page]) -> None:
        await self._outbox.sending(letter)
        try:
            await self._courier.push(letter.place, pages[min(letter.part, len(pages) - 1)])
        except TelegramError as error:
            await self._refused(letter, error, len(pages))
        else:
            await self._outbox.sent(letter, len(pages))
            self._flooded.clear()
            self._is_down = False

    async def _refused(self, letter: Letter, error: TelegramError, parts: int) -> None:
        chat, now = letter.place.chat, time.time()
        if isinstance(error, RetryAfter):
            await self._outbox.postpone(letter, now + flood_wait(error))
            self._flooded.add(chat)
            if len(self._flooded) >= FLOODED_CHATS:
                self._courier.hold_all(flood_wait(error))
                self._flooded.clear()
        elif isinstance(error, ChatMigrated):
            await self._outbox.postpone(letter, now)
            await self._newsroom.access.migrate(chat, error.new_chat_id)
        elif isinstance(error, Forbidden) or (isinstance(error, BadRequest) and is_gone(error)):
            log.warning("Chat %s is paused until it is heard from: %s.", chat, error.message)
            await self._outbox.unreachable(letter)
        elif isinstance(error, BadRequest):
            log.error("Telegram refuses a message to chat %s: %s.", chat, error.message)
            await self._outbox.give_up(letter, parts)
        else:
            if not self._is_down:
                log.warning("Cannot send just now; messages are kept until Telegram takes them.")
            self._is_down = True
            await self._outbox.failed(letter, now, in_doubt=_may_have_arrived(error))

    async def _is_telegram_up(self) -> bool:
        try:
            await self._courier.bot.get_me()
        except TelegramError:
            return False
        return True


def _may_have_arrived(error: TelegramError) -> bool:
    """The request left, and no answer came."""
    return isinstance(error.__cause__, httpx.HTTPError) and not isinstance(error.__cause__, _NEVER_LEFT)

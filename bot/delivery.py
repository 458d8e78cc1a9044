"""Empty the outbox. Each chat has one send under way at most, and none waits for another's."""

import asyncio
import logging
import time

import httpx
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.markup import MessagePart
from bot.messages import render
from bot.sender import RateLimitedSender, flood_wait, is_gone
from engine import StoreError
from engine.alerts.outbox import OutboxMessage
from engine.alerts.service import AlertService

IDLE = 0.2  # seconds between looks at an empty outbox
AFTER_FAULT = 10.0  # seconds before a failing database is tried again
BATCH = 15  # half a second of sending
FLOODED_CHATS = 5  # when so many in a row are told to wait, the wait is meant for the whole bot

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)

log = logging.getLogger("wiredesk.bot")


class Delivery:
    """Sends what is in the outbox."""

    def __init__(self, alerts: AlertService, sender: RateLimitedSender) -> None:
        self._alerts, self._outbox, self._sender = alerts, alerts.outbox, sender
        self._busy: set[int] = set()
        self._flooded: set[int] = set()
        self._is_down = False

    async def run(self, stop: asyncio.Event) -> None:
        """Send until stopped. Once stopped it finishes the sends that are under way, so that none is left in doubt."""
        async with asyncio.TaskGroup() as sends:
            while not stop.is_set():
                messages = await self._due()
                for message in messages:
                    await self._sender.take_turn()
                    if self._sender.is_held:
                        break
                    self._busy.add(message.place.chat)
                    sends.create_task(self._deliver(message))
                if not messages:
                    await asyncio.sleep(IDLE)

    async def _due(self) -> list[OutboxMessage]:
        if self._sender.is_held:
            return []
        try:
            return await self._outbox.due(time.time(), self._busy | self._sender.resting_chats(), BATCH)
        except StoreError as error:
            log.error("%s", error)
            await asyncio.sleep(AFTER_FAULT)
            return []

    async def _deliver(self, message: OutboxMessage) -> None:
        try:
            pages = render(message.notice)
            if message.is_out_of_retries:
                log.warning(
                    "A message to chat %s was sent twice with no answer; it is not sent again.", message.place.chat
                )
                await self._outbox.give_up(message, len(pages))
            elif message.unconfirmed_sends and not await self._is_telegram_up():  # the one repeat must not be wasted
                await self._outbox.failed(message, time.time())
            else:
                await self._send(message, pages)
        except Exception:  # the message stays, and the other chats go on
            log.exception("Cannot deliver to chat %s.", message.place.chat)
            self._sender.rest(message.place.chat, AFTER_FAULT)
        finally:
            self._busy.discard(message.place.chat)

    async def _send(self, message: OutboxMessage, pages: list[MessagePart]) -> None:
        await self._outbox.sending(message)
        try:
            await self._sender.push(message.place, pages[min(message.part, len(pages) - 1)])
        except TelegramError as error:
            await self._refused(message, error, len(pages))
        else:
            await self._outbox.sent(message, len(pages))
            self._flooded.clear()
            self._is_down = False

    async def _refused(self, message: OutboxMessage, error: TelegramError, parts: int) -> None:
        chat, now = message.place.chat, time.time()
        if isinstance(error, RetryAfter):
            await self._outbox.postpone(message, now + flood_wait(error))
            self._flooded.add(chat)
            if len(self._flooded) >= FLOODED_CHATS:
                self._sender.hold_all(flood_wait(error))
                self._flooded.clear()
        elif isinstance(error, ChatMigrated):
            await self._outbox.postpone(message, now)
            await self._alerts.access.migrate(chat, error.new_chat_id)
        elif isinstance(error, Forbidden) or (isinstance(error, BadRequest) and is_gone(error)):
            log.warning("Chat %s is paused until it is heard from: %s.", chat, error.message)
            await self._outbox.unreachable(message)
        elif isinstance(error, BadRequest):
            log.error("Telegram refuses a message to chat %s: %s.", chat, error.message)
            await self._outbox.give_up(message, parts)
        else:
            if not self._is_down:
                log.warning("Cannot send just now; messages are kept until Telegram takes them.")
            self._is_down = True
            await self._outbox.failed(message, now, in_doubt=_may_have_arrived(error))

    async def _is_telegram_up(self) -> bool:
        try:
            await self._sender.bot.get_me()
        except TelegramError:
            return False
        return True


def _may_have_arrived(error: TelegramError) -> bool:
    """The request left, and no answer came."""
    return isinstance(error.__cause__, httpx.HTTPError) and not isinstance(error.__cause__, _NEVER_LEFT)

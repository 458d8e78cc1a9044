"""Send the outbox's messages to Telegram, and act on its answers."""

import logging
import time

import httpx
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.markup import MessagePart
from bot.messages import render
from bot.sender import RateLimitedSender, flood_wait, is_gone
from engine.alerts.delivery import Delivery
from engine.alerts.outbox import OutboxMessage
from engine.alerts.service import AlertService
from engine.store.destinations import Audience

FLOODED_CHATS = 5  # when so many in a row are told to wait, the wait is meant for the whole bot

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)

log = logging.getLogger("wiredesk.bot")


class TelegramDelivery(Delivery):
    """Sends the chats' messages, within Telegram's limits."""

    audience = Audience.CHATS

    def __init__(self, alerts: AlertService, sender: RateLimitedSender) -> None:
        super().__init__(alerts.outbox)
        self._alerts, self._sender = alerts, sender
        self._flooded: set[int] = set()
        self._is_down = False

    def resting_chats(self) -> set[int]:
        return self._sender.resting_chats()

    async def take_turn(self) -> bool:
        if not self._sender.is_held:
            await self._sender.take_turn()
        return not self._sender.is_held

    def name_of(self, chat: int) -> str:
        return f"chat {chat}"

    async def deliver(self, message: OutboxMessage) -> None:
        pages = render(message.notice)
        if message.is_out_of_retries:
            log.warning("A message to chat %s was sent twice with no answer; it is not sent again.", message.place.chat)
            await self._outbox.give_up(message, len(pages))
        elif message.unconfirmed_sends and not await self._is_telegram_up():  # the one repeat must not be wasted
            await self._outbox.failed(message, time.time())
        else:
            await self._send(message, pages)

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

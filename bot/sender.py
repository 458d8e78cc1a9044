"""Send messages at the rate that Telegram allows."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import timedelta

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions
from telegram.constants import FloodLimit, ParseMode
from telegram.error import BadRequest, RetryAfter

from bot.markup import MessagePart, plain
from engine.alerts.destinations import ChatAddress

# Each a little under its limit, since messages do not arrive as evenly as they leave.
RATE = FloodLimit.MESSAGES_PER_SECOND - 2
GAP = 1 / RATE
CHAT_GAP = 1.05 / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT
GROUP_GAP = 63 / FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP
REPLY_BURST = 20  # replies that a chat gets at once; after so many it gets one a second, for the others' sake
REPLY_TRIES = 3
MAX_REPLY_WAIT_SECONDS = 60  # seconds; an answer that comes later only confuses

_GONE = ("chat not found", "thread not found", "topic_closed", "topic_deleted", "rights", "chat_write_forbidden")


class RateLimitedSender:
    """Sends messages within Telegram's limits.

    Replies go at once. The outbox waits its turn, and leaves room for them.
    """

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._next = self._held_until = 0.0
        self._next_in_chat: dict[int, float] = {}
        self._replies_paid_at: dict[int, float] = {}  # when each chat's replies so far would have gone, at one a second
        self._sent_at: deque[float] = deque(maxlen=RATE)

    def resting_chats(self) -> set[int]:
        now = time.monotonic()
        self._next_in_chat = {chat: at for chat, at in self._next_in_chat.items() if at > now}
        return set(self._next_in_chat)

    async def take_turn(self) -> None:
        while (wait := self._next - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next = max(self._next, time.monotonic() - GAP) + GAP  # waking a little late does not slow the rate

    def rest(self, chat: int, seconds: float) -> None:
        self._next_in_chat[chat] = time.monotonic() + seconds

    def hold_all(self, seconds: float) -> None:
        self._held_until = time.monotonic() + seconds

    @property
    def is_held(self) -> bool:
        return time.monotonic() < self._held_until

    async def push(self, place: ChatAddress, page: MessagePart) -> None:
        """Send a message of the outbox, after `take_turn`. Sends that were held up since must not leave in a burst."""
        while len(self._sent_at) == RATE and (wait := self._sent_at[0] + 1 - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._sent_at.append(time.monotonic())
        await self._send_somehow(place, page)

    async def _send_somehow(self, place: ChatAddress, page: MessagePart) -> None:
        """A message that Telegram will not take as it is goes as plain text."""
        try:
            await self._send(place, page, ParseMode.HTML)
        except BadRequest as error:
            if is_gone(error):
                raise
            await self._send(place, MessagePart(plain(page.html), page.keyboard), None)
        finally:
            self.rest(place.chat, CHAT_GAP if place.chat > 0 else GROUP_GAP)

    async def reply(self, place: ChatAddress, page: MessagePart) -> None:
        await self._at_once(place.chat, lambda: self._send_somehow(place, page))

    async def reply_with_picture(self, place: ChatAddress, png: bytes) -> None:
        await self._at_once(
            place.chat, lambda: self.bot.send_photo(place.chat, png, message_thread_id=place.topic or None)
        )

    async def _at_once(self, chat: int, send: Callable[[], Awaitable[object]]) -> None:
        now = time.monotonic()
        self._replies_paid_at = {each: at for each, at in self._replies_paid_at.items() if at > now}
        self._replies_paid_at[chat] = paid_at = self._replies_paid_at.get(chat, now) + CHAT_GAP
        await asyncio.sleep(paid_at - now - REPLY_BURST * CHAT_GAP)
        for tries_left in reversed(range(REPLY_TRIES)):
            self._next = max(self._next, time.monotonic()) + GAP
            self._sent_at.append(time.monotonic())
            try:
                await send()
                return
            except RetryAfter as error:
                if not tries_left or flood_wait(error) > MAX_REPLY_WAIT_SECONDS:
                    raise
                await asyncio.sleep(flood_wait(error))

    async def _send(self, place: ChatAddress, page: MessagePart, parse_mode: str | None) -> None:
        # Left to itself Telegram previews the first link, whose picture may be one that its source marks sensitive.
        preview = LinkPreviewOptions(url=page.picture) if page.picture else LinkPreviewOptions(is_disabled=True)
        buttons = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in page.keyboard]
        await self.bot.send_message(
            place.chat,
            page.html,
            parse_mode,
            message_thread_id=place.topic or None,
            link_preview_options=preview,
            reply_markup=InlineKeyboardMarkup(buttons) if buttons else None,
        )


def is_gone(error: BadRequest) -> bool:
    """Whether it is the place that is refused, and not the message."""
    return any(sign in error.message.lower() for sign in _GONE)


def flood_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait

"""One use of a command, typed or pressed, as its handler sees it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from telegram import Chat, User
from telegram.constants import ChatAction
from telegram.error import TelegramError

from bot.markup import Keyboard, MessagePart, code
from bot.sender import RateLimitedSender
from engine.alerts.destinations import ChatAddress, Destination
from engine.alerts.service import AlertService
from engine.alerts.wording import LocalClock

TYPING_EVERY = 4.0  # seconds; Telegram shows it for five


@dataclass
class Call:
    """One use of a command: who made it, where, and the ways to answer."""

    alerts: AlertService
    sender: RateLimitedSender
    chat: Chat
    place: ChatAddress
    user: User | None  # None for a channel's post, and for anyone who writes under a chat's name
    argument: str
    speaks_for_chat: bool = False  # a channel's post or an anonymous admin: only admins can do either
    is_pressed: bool = False
    now: float = field(default_factory=time.time)
    afterwards: "Handler | None" = None  # slow work, which the chat's next command does not wait for

    async def destination(self) -> Destination:
        return await self.alerts.chats.get(self.place, self.now)

    async def sees_imports(self) -> bool:
        return self.alerts.sees_imports(await self.destination())

    async def clock(self) -> LocalClock:
        return LocalClock((await self.destination()).preferences.tzinfo, self.now)

    async def say(self, markup: str, keyboard: Keyboard = ()) -> None:
        await self.show([MessagePart(markup, keyboard)])

    async def show(self, pages: Iterable[MessagePart]) -> None:
        for page in pages:
            await self.sender.reply(self.place, page)

    async def show_examples(self, question: str, *examples: str) -> None:
        await self.say("\n".join([question, *map(code, examples)]))

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Show the chat that the bot is typing."""

        async def show() -> None:
            with suppress(TelegramError):
                await self.chat.send_action(ChatAction.TYPING, self.place.topic or None)

        async def keep_showing() -> None:
            while True:
                await asyncio.sleep(TYPING_EVERY)
                await show()

        await show()
        showing = asyncio.create_task(keep_showing())
        try:
            yield
        finally:
            showing.cancel()


Handler = Callable[[Call], Awaitable[None]]


class Needs(Enum):
    """Who may use a command in a chat that has been admitted."""

    MEMBER = auto()
    ADMIN = auto()  # of the chat; in a private chat that is its user
    ADMIN_TO_CHANGE = auto()  # without an argument it only shows
    OWNER = auto()  # of the bot


@dataclass(frozen=True)
class Command:
    """A command's name, its handler and who may use it."""

    name: str
    handler: Handler
    needs: Needs
    purpose: str = ""  # for Telegram's menu and /help; one without is not listed
    is_slow: bool = False

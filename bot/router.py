"""Turn Telegram's updates into calls of commands."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from telegram import CallbackQuery, Chat, ChatMember, Message, Update
from telegram.error import TelegramError
from telegram.ext import Application, CallbackQueryHandler, ChatMemberHandler, MessageHandler, filters

from bot import access
from bot.call import Call, Command, Handler
from bot.commands import COMMANDS, NOT_A_COMMAND, UNKNOWN
from bot.markup import text
from bot.sender import RateLimitedSender
from engine import StoreError, WiredeskError
from engine.alerts.destinations import ChatAddress
from engine.alerts.service import AlertService
from engine.joiners import without_joiners

REFUSAL_COOLDOWN_SECONDS = 60  # seconds for which a stranger who has been refused is ignored
MAX_WAITING = 60  # commands of one chat that are waiting or under way...
MAX_SLOW_WAITING = 8  # ...and slow ones, such as /summarize
FLOODED = "That is more than the bot can answer at once, so some commands were dropped. Wait for the answers so far."
FAULT = "Something went wrong on the bot's side; its log has the details. Please try again."

_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?(?:\s+(?P<argument>.*))?", re.DOTALL)

log = logging.getLogger("wiredesk.bot")


class _Queue(asyncio.Lock):
    """One chat's commands, which are handled in the order in which they came."""

    waiting = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self.waiting += 1
        try:
            async with self:
                yield
        finally:
            self.waiting -= 1


class Router:
    """Hands each update to its command, after the access check and in its chat's turn."""

    def __init__(self, alerts: AlertService, sender: RateLimitedSender) -> None:
        self._alerts, self._sender = alerts, sender
        self._queues: WeakValueDictionary[tuple[int, bool], _Queue] = WeakValueDictionary()
        self._refused: dict[tuple[int, str], float] = {}

    def attach(self, application: Application[Any, Any, Any, Any, Any, Any]) -> None:
        application.add_handlers(
            [
                MessageHandler(filters.StatusUpdate.MIGRATE, self._migrated),
                MessageHandler(filters.TEXT & ~filters.UpdateType.EDITED, self._typed),
                CallbackQueryHandler(self._pressed),
                ChatMemberHandler(self._membership_changed),
            ]
        )

    async def _typed(self, update: Update, _: object) -> None:
        message = update.effective_message
        assert message and message.text
        typed, is_private = without_joiners(message.text).strip(), message.chat.type == Chat.PRIVATE
        if found := _COMMAND.fullmatch(typed):
            command, argument = COMMANDS.get(found["name"].lower(), UNKNOWN), found["argument"] or ""
            addressee = (found["bot"] or "").lower()
            if addressee != self._sender.bot.username.lower() and (
                addressee or (command is UNKNOWN and not is_private)
            ):
                return  # it is for another bot
        elif is_private:
            command, argument = NOT_A_COMMAND, typed
        else:
            return
        user = None if message.sender_chat else message.from_user
        call = Call(self._alerts, self._sender, message.chat, _place(message), user, argument)
        call.speaks_for_chat = message.chat.type == Chat.CHANNEL or message.sender_chat == message.chat
        await self._handle(call, command, None)

    async def _pressed(self, update: Update, _: object) -> None:
        press = update.callback_query
        assert press
        name, _, argument = (press.data or "").partition(" ")
        if not isinstance(press.message, Message) or name not in COMMANDS:
            await _answer(press, "That button is too old; type the command.")
            return
        place = _place(press.message)
        call = Call(self._alerts, self._sender, press.message.chat, place, press.from_user, argument, is_pressed=True)
        await self._handle(call, COMMANDS[name], press)

    async def _handle(self, call: Call, command: Command, press: CallbackQuery | None) -> None:
        async with _explaining(call):
            if (queue := self._queue(call.chat.id)).waiting >= MAX_WAITING:
                await self._drop(call)
                return
            async with queue.turn():
                if not await self._passes(call, command, press):
                    return
                await call.destination()  # whatever had paused this place, it is over
                if command.is_slow:
                    call.afterwards = command.handler
                else:
                    await command.handler(call)
            if call.afterwards:
                await self._in_turn(call, call.afterwards)

    async def _in_turn(self, call: Call, slow_work: Handler) -> None:
        """A chat has one slow command under way at a time, so that it cannot take the workers that others need."""
        if (queue := self._queue(call.chat.id, slow=True)).waiting >= MAX_SLOW_WAITING:
            await self._drop(call)
            return
        async with queue.turn():
            call.now = time.time()
            await slow_work(call)

    async def _drop(self, call: Call) -> None:
        if self._alerts.access.allows(call.chat.id) and not self._was_just_refused(call, FLOODED):
            await self._alerts.note_flood(call.chat.id, call.now)
            await call.say(FLOODED)

    async def _passes(self, call: Call, command: Command, press: CallbackQuery | None) -> bool:
        stranger = await access.let_in(call, command)
        refusal = stranger or await access.refusal(call, command)
        if press:
            await _answer(press, refusal)
        elif refusal and not (stranger and self._was_just_refused(call, stranger)):
            await call.say(refusal)
        return not refusal

    def _queue(self, chat: int, *, slow: bool = False) -> _Queue:
        """A chat's queue. Updates are handled side by side, and one chat's keep their order."""
        return self._queues.setdefault((chat, slow), _Queue())

    def _was_just_refused(self, call: Call, refusal: str) -> bool:
        """Whether a chat has lately had this refusal. A stranger must not use up the bot's allowance of messages."""
        self._refused = {key: at for key, at in self._refused.items() if call.now - at < REFUSAL_COOLDOWN_SECONDS}
        return self._refused.setdefault((call.chat.id, refusal), call.now) != call.now

    async def _migrated(self, update: Update, _: object) -> None:
        """Follow a group to its new id. Telegram tells both the old chat and the new."""
        message = update.effective_message
        assert message
        old, new = message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id
        async with self._queue(new):
            if self._alerts.access.allows(old):
                await self._alerts.access.migrate(old, new)

    async def _membership_changed(self, update: Update, _: object) -> None:
        """A group or channel that the owner adds the bot to is admitted."""
        change, access = update.my_chat_member, self._alerts.access
        assert change
        chat, is_in = change.chat, change.new_chat_member.status not in (ChatMember.LEFT, ChatMember.BANNED)
        async with self._queue(chat.id):
            was_out = change.old_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED)
            if is_in and was_out and chat.type != Chat.PRIVATE and access.is_owner(change.from_user.id):
                await access.admit(chat.id, chat.effective_name or "")
            if access.allows(chat.id):
                await self._alerts.chats.set_reachable(chat.id, is_in)


def _place(message: Message) -> ChatAddress:
    """A reply in an ordinary group has a thread too, which is no topic."""
    return ChatAddress(message.chat.id, (message.is_topic_message and message.message_thread_id) or 0)


async def _answer(press: CallbackQuery, refusal: str | None) -> None:
    with suppress(TelegramError):  # a press from before a restart is too old to answer, and still counts
        await press.answer(refusal, show_alert=bool(refusal))


@asynccontextmanager
async def _explaining(call: Call) -> AsyncIterator[None]:
    """A user's mistake is told to the user, and a fault of the bot's to the log."""
    try:
        yield
    except TelegramError as error:
        log.warning("Cannot answer in chat %s: %s.", call.chat.id, error.message)
    except StoreError as error:
        log.error("%s", error)
        await call.say(FAULT)
    except WiredeskError as error:
        await call.say(text(str(error)))
    except Exception:
        log.exception("A command failed in chat %s.", call.chat.id)
        await call.say(FAULT)

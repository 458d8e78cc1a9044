"""The Bot API, and the people on the other side of it."""

import asyncio
import json
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import count

from aiohttp import web

from tests.servers.loopback import Server, eventually
from tests.servers.telegram_html import Refused, parse

# For each method, the fields that it requires and the others that this server knows.
METHODS = {
    "getMe": ("", ""),
    "deleteWebhook": ("", "drop_pending_updates"),
    "setMyCommands": ("commands", ""),
    "getUpdates": ("", "offset limit timeout allowed_updates"),
    "getChatMember": ("chat_id user_id", ""),
    "getChatAdministrators": ("chat_id", ""),
    "answerCallbackQuery": ("callback_query_id", "text show_alert"),
    "sendChatAction": ("chat_id action", "message_thread_id"),
    "sendPhoto": ("chat_id photo", "message_thread_id"),
    "sendMessage": ("chat_id text", "message_thread_id parse_mode link_preview_options reply_markup"),
}
BOT = {"id": 4242, "is_bot": True, "first_name": "Wiredesk", "username": "kesh_desk_bot"}
ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
HANG_UP = "hang up"  # after taking the message
STALL = "stall"  # likewise


@dataclass
class Sent:
    chat: int
    topic: int | None
    at: float
    text: str = ""
    links: tuple = ()
    live: tuple = ()
    buttons: dict | None = None  # data by label
    preview: str | None = None  # its address, or "first link" if Telegram is left to choose
    photo: bytes | None = None


def user(number):
    return {"id": number, "is_bot": False, "first_name": f"Reader {number}"}


class TelegramServer(Server):
    TOKEN = "4242:loopback-Secret_0123456789"

    def __init__(self):
        super().__init__()
        self.sent, self.commands, self.actions, self.answers, self.refusals = [], [], [], {}, []
        self.admins = defaultdict(set)
        self.channels, self.blocked, self.migrated = set(), set(), {}
        self.mishaps = defaultdict(deque)  # for a chat's next messages: a Refused, HANG_UP or STALL
        self.next_refusals = defaultdict(deque)  # for a method's next calls
        self.limits_rate = False
        self._updates, self._ids, self._poll = [], count(1), None

    # What people do.

    def chat(self, number):
        if number > 0:
            return {"id": number, "type": "private", "first_name": f"Reader {number}"}
        return {"id": number, "type": "channel" if number in self.channels else "supergroup", "title": "Night desk"}

    def message(self, chat, by=None, topic=None, **fields):
        sender = {"from": user(by or chat)}
        if chat in self.channels:
            sender = {"sender_chat": self.chat(chat)}
        elif by == chat < 0:
            sender = {"sender_chat": self.chat(chat), "from": ANONYMOUS}
        thread = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        return (
            {"message_id": next(self._ids), "date": int(time.time()), "chat": self.chat(chat)}
            | sender
            | thread
            | fields
        )

    def update(self, kind, value):
        self._updates.append({"update_id": next(self._ids), kind: value})

    def type(self, chat, text, by=None, topic=None):
        self.update("channel_post" if chat in self.channels else "message", self.message(chat, by, topic, text=text))

    def ask(self, chat, text, by=None, topic=None):
        """Type, and return the next message in that chat."""
        before = len(self.to(chat))
        self.type(chat, text, by, topic)
        return eventually(lambda: self.to(chat)[before:])[0]

    def push_button(self, chat, data, by=None, topic=None):
        press = {"id": str(next(self._ids)), "from": user(by or chat), "chat_instance": "1", "data": data}
        self.update("callback_query", press | {"message": self.message(chat, BOT["id"], topic, text="…")})
        return press["id"]

    def press(self, *button):
        """Push a button, and return what the bot then shows to the one who did."""
        press = self.push_button(*button)
        eventually(lambda: press in self.answers)
        return self.answers[press]

    def set_membership(self, chat, is_in, by=None):
        (self.blocked.discard if is_in else self.blocked.add)(chat)
        states = [{"status": "kicked", "user": BOT, "until_date": 0}, {"status": "member", "user": BOT}]
        change = {"old_chat_member": states[not is_in], "new_chat_member": states[is_in], "date": int(time.time())}
        self.update("my_chat_member", change | {"chat": self.chat(chat), "from": user(by or chat)})

    def to(self, chat, containing=""):
        return [sent for sent in self.sent if sent.chat == chat and containing in sent.text]

    def wait_for(self, chat, containing, seconds=40):
        return eventually(lambda: self.to(chat, containing), seconds)[0]

    # What the bot does.

    def routes(self):
        return [web.post("/bot{token}/{method}", self._call)]

    async def _call(self, request):
        method, fields = request.match_info["method"], dict(await request.post())
        try:
            if request.match_info["token"] != self.TOKEN:
                raise Refused(401, "Unauthorized")
            if method not in METHODS:
                raise Refused(404, "Not Found")
            required, optional = (set(names.split()) for names in METHODS[method])
            if not required <= fields.keys() <= required | optional:
                raise Refused(400, f"Bad Request: wrong fields {sorted(fields)}")
            if self.next_refusals[method]:
                raise self.next_refusals[method].popleft()
            result = await getattr(self, f"_{method}")(fields, request)
        except Refused as refusal:
            self.refusals.append(refusal)
            body = {"ok": False, "error_code": refusal.code, "description": refusal.description}
            return web.json_response(
                body | ({"parameters": refusal.parameters} if refusal.parameters else {}), status=refusal.code
            )
        return web.json_response({"ok": True, "result": result})

    async def _getMe(self, *_):
        return BOT

    async def _deleteWebhook(self, *_):
        return True

    async def _setMyCommands(self, fields, _):
        commands = json.loads(fields["commands"])
        if not all(
            re.fullmatch("[a-z0-9_]{1,32}", c["command"]) and 0 < len(c["description"]) <= 256 for c in commands
        ):
            raise Refused(400, "Bad Request: BOT_COMMAND_INVALID")
        self.commands = [command["command"] for command in commands]
        return True

    async def _getUpdates(self, fields, _):
        self._poll = mine = object()
        offset, deadline = int(fields.get("offset", 0)), time.monotonic() + float(fields.get("timeout", 0))
        while self._updates and self._updates[0]["update_id"] < offset:
            del self._updates[0]
        while not self._updates and time.monotonic() < deadline:
            await asyncio.sleep(0.005)
            if self._poll is not mine:
                raise Refused(409, "Conflict: terminated by other getUpdates request")
        return self._updates[: int(fields.get("limit", 100))]

    async def _getChatMember(self, fields, _):
        """The bot is no admin here, so Telegram need not know the member."""
        return {"status": "left", "user": user(int(fields["user_id"]))}

    async def _getChatAdministrators(self, fields, _):
        """Anonymous admins are not listed."""
        admins = self.admins[int(fields["chat_id"])]
        return [{"status": "creator", "user": user(number), "is_anonymous": False} for number in admins]

    async def _answerCallbackQuery(self, fields, _):
        if len(fields.get("text", "")) > 200:
            raise Refused(400, "Bad Request: MESSAGE_TOO_LONG")
        self.answers[fields["callback_query_id"]] = fields.get("text")
        return True

    async def _sendChatAction(self, fields, _):
        self.actions.append((int(fields["chat_id"]), fields["action"]))
        return True

    async def _sendPhoto(self, fields, request):
        return await self._take(fields, request, photo=fields["photo"].file.read())

    async def _sendMessage(self, fields, request):
        text, links, live = parse(fields["text"], fields.get("parse_mode") == "HTML")
        keyboard = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in keyboard for button in row}
        if len(buttons) > 100 or not all(0 < len(data.encode()) <= 64 for data in buttons.values()):
            raise Refused(400, "Bad Request: BUTTON_DATA_INVALID")
        options = json.loads(fields.get("link_preview_options", "{}"))
        preview = None if options.get("is_disabled") else options.get("url", "first link")
        return await self._take(fields, request, text=text, links=links, live=live, buttons=buttons, preview=preview)

    async def _take(self, fields, request, **content):
        chat, topic = int(fields["chat_id"]), int(fields.get("message_thread_id", 0)) or None
        if chat in self.blocked:
            raise Refused(403, "Forbidden: bot was blocked by the user")
        if chat in self.migrated:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refused(400, description, migrate_to_chat_id=self.migrated[chat])
        if self.limits_rate and self._is_flood(chat):
            raise flood(1)
        mishap = self.mishaps[chat].popleft() if self.mishaps[chat] else None
        if isinstance(mishap, Refused):
            raise mishap
        self.sent.append(Sent(chat, topic, time.time(), **content))
        if mishap == HANG_UP:
            request.transport.close()
        elif mishap == STALL:
            await asyncio.sleep(3600)
        return self.message(chat, BOT["id"], topic)

    def _is_flood(self, chat):
        """30 a second in all, and 20 a minute in a group. A private chat is allowed a short burst."""
        now = time.time()
        in_chat = sum(sent.chat == chat and now - sent.at < (3 if chat > 0 else 60) for sent in self.sent)
        return sum(now - sent.at < 1 for sent in self.sent[-40:]) >= 30 or in_chat >= (4 if chat > 0 else 20)


def flood(seconds):
    return Refused(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)

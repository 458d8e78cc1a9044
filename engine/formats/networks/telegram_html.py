"""The pages that Telegram Desktop exports unless it is asked for JSON. Each message is put as JSON would have it."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from engine.dates import DateOrder
from engine.errors import InputError
from engine.formats import fields, html
from engine.formats.fields import Record
from engine.formats.networks import telegram
from engine.post import PLAIN, Post
from engine.text.tokens import unescape

MESSAGE_START = re.compile(r'(?=<div class="message (?:default|service))')

_CHAT_PAGE = re.compile(r'class="page_body chat_page"')
_ID = re.compile(r'<div class="message default[^"<>]*" id="message(-?\d+)"')
_DATE = re.compile(r'<div class="pull_right date details" title="([^"]*)"')
_PARENT = re.compile(r'<div class="reply_to details">[^<]*<a href="[^"#]*#go_to_message(-?\d+)')
_FORWARDED = '<div class="forwarded body">'
_VIA_BOT = re.compile(r" via @\w+$")
_LISTED_CHAT = re.compile(r'href="[./]*chats/([^/"]+)/[^"]*"(?:(?!<a ).)*?info details">\s*(\w+)', re.DOTALL)


def recognises(head: str) -> bool:
    return _CHAT_PAGE.search(head) is not None


def channel_folders(chat_list: str) -> set[str]:
    """The folders that hold channels, from the list of chats in an export of a whole account."""
    return {folder for folder, kind in _LISTED_CHAT.findall(chat_list) if kind == "channel"}


def messages(pieces: Iterable[tuple[int, str | InputError]]) -> Iterator[tuple[int, Record | InputError]]:
    """The messages with text, and their lines, from a page that is cut at each `MESSAGE_START`.

    A page names a sender, and the writer of a forwarded message, only when it is not the one before.
    """
    chat = sender = writer = None
    piece: str | InputError = ""
    for line, piece in pieces:
        if isinstance(piece, InputError):
            sender = writer = None  # it may have named others
            yield line, piece
        elif not (number := _ID.match(piece)):
            chat = chat or _name(piece, "text bold") or _name(piece, "name bold")
        else:
            own, is_forwarded, forwarded = piece.partition(_FORWARDED)
            sender, writer = _name(own, "from_name") or sender, _name(forwarded, "from_name") or writer
            date, parent = _DATE.search(own), _PARENT.search(own)
            message = {"chat": chat, "id": number[1], "from": sender, "date": date and date[1]}
            message |= {"reply_to_message_id": parent and parent[1], "html": _inside(piece, "text")}
            if message["html"]:
                yield line, message | ({"forwarded_from": writer} if is_forwarded else {})
    if isinstance(piece, str) and "</html>" not in piece:
        raise EOFError


def parse_message(message: Record, zone: tzinfo) -> Post:
    """A page has only its chat's title, which another chat may share. So its posts are plain, and have no address."""
    shown = html.render(message["html"])
    links = [{"type": "text_link", "text": "", "href": link} for link in shown.links]
    when = fields.time(message["date"], zone, DateOrder.DAY_FIRST)
    chat = {"id": fields.digest(message["chat"])[:8], "name": message["chat"]}
    return telegram.parse_message(chat, message | {"text": [shown.text, *links], "date": when}, network=PLAIN)


def _inside(piece: str, classes: str) -> str:
    inside, is_closed, _ = piece.partition(f'<div class="{classes}">')[2].partition("</div>")
    return inside if is_closed else ""


def _name(piece: str, classes: str) -> str:
    """A name, without the date or the bot that may follow it."""
    return _VIA_BOT.sub("", " ".join(unescape(_inside(piece, classes).partition("<")[0]).split()))

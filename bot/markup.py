"""Telegram's HTML: text that stays text, links that are safe, and messages that fit."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from telegram.constants import MessageLimit

from engine.joiners import JOINER
from engine.links import is_safe_link
from engine.text.display import shortened

MAX_TEXT_LENGTH = 400  # characters of one piece of outside text; a few of them always fit in a message
MAX_MARKUP_LENGTH = 9000  # characters; Telegram refuses about 9,500 of link addresses, and 32,768 bytes in all

# Telegram makes a mention of @name, a command of /word and a link of tg://place, in any text.
# A word joiner, which has no width, keeps it from seeing them.
_LIVE = re.compile(r"(?<=@)(?=\w)|(?<=(?<![A-Za-z0-9])/)(?=[\w/])")
_TAG = re.compile(r"<[^>]*>")


class Button(NamedTuple):
    """A button under a message."""

    label: str
    command: str  # without its slash; pressing the button is checked and handled like typing this


Keyboard = Sequence[Sequence[Button]]


class MessagePart(NamedTuple):
    """One Telegram message. A long notice takes several."""

    html: str
    keyboard: Keyboard = ()
    picture: str | None = None  # the only preview that it may have


def text(outside: str, longest: int = MAX_TEXT_LENGTH) -> str:
    """Escape words from a post, a user or a source."""
    return html.escape(_LIVE.sub(JOINER, shortened(outside, longest)), quote=False)


def code(outside: str, longest: int = MAX_TEXT_LENGTH) -> str:
    """Set as code a query or an id. Telegram looks for nothing inside it, and a tap copies it."""
    return f"<code>{html.escape(shortened(outside, longest), quote=False)}</code>"


def link(label: str, url: str | None) -> str:
    """Link some markup. It stands alone unless the address is one for a browser."""
    return f'<a href="{html.escape(url)}">{label}</a>' if url and is_safe_link(url) else label


def plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def paginate(
    blocks: Iterable[str], keyboard: Keyboard = (), picture: str | None = None, gap: str = "\n\n"
) -> list[MessagePart]:
    """Make as few messages as will hold the blocks whole. The first has the picture, and the last the buttons."""
    messages: list[str] = []
    for block in filter(None, blocks):
        if messages and _fits(longer := messages[-1] + gap + block):
            messages[-1] = longer
        else:
            messages.append(block.lstrip("\n"))
    pages = [MessagePart(message) for message in messages]
    pages[0] = pages[0]._replace(picture=picture if picture and is_safe_link(picture) else None)
    pages[-1] = pages[-1]._replace(keyboard=keyboard)
    return pages


def rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[first : first + width] for first in range(0, len(buttons), width)]


def _fits(markup: str) -> bool:
    return (
        len(plain(markup).encode("utf-16-le")) // 2 <= MessageLimit.MAX_TEXT_LENGTH
        and markup.count("</") <= MessageLimit.MESSAGE_ENTITIES
        and len(markup) <= MAX_MARKUP_LENGTH
    )

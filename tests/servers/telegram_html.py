"""Telegram's HTML, as strictly as Telegram reads it."""

import re
from typing import NamedTuple

TAGS = {"a", "b", "blockquote", "code", "i", "pre", "s", "tg-spoiler", "u"}
NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}

_PIECE = re.compile(r'<(?P<closing>/?)(?P<tag>[\w-]+)(?: href="(?P<href>[^"<>]*)")?>|(?P<text>[^<>]+)|(?P<stray>[<>])')
_ENTITY = re.compile(r"&(?:#(\d+);|#x([0-9a-fA-F]+);|(\w+);)?")
_LIVE = re.compile(r"(?<!\w)@\w{4,32}|(?<![\w/<>])/[A-Za-z0-9_]+|\b(?:tg|ton)://\S+")


class Refused(Exception):
    def __init__(self, code, description, **parameters):
        self.code, self.description, self.parameters = code, description, parameters


class Parsed(NamedTuple):
    text: str
    links: list[str]
    live: list[str]  # the mentions, commands and app links that Telegram would find in the text


def parse(markup, is_html=True):
    pieces, links, entities = _pieces(markup) if is_html else ([(markup, False)], [], 0)
    text = "".join(piece for piece, _ in pieces)
    if not text.strip():
        raise Refused(400, "Bad Request: message text is empty")
    if len(text.encode("utf-16-le")) // 2 > 4096 or len(markup.encode()) > 32768:
        raise Refused(400, "Bad Request: message is too long")
    if entities > 100 or sum(map(len, links)) > 9500:  # Telegram drops the excess of the first silently
        raise Refused(400, "Bad Request: ENTITIES_TOO_LONG")
    return Parsed(text, links, _LIVE.findall("".join(" " if is_code else piece for piece, is_code in pieces)))


def _pieces(markup):
    pieces, links, entities, open_tags = [], [], 0, []
    for found in _PIECE.finditer(markup):
        if found["text"]:
            pieces.append((_unescape(found["text"]), "code" in open_tags))
        elif found["tag"] not in TAGS or (found["closing"] and open_tags[-1:] != [found["tag"]]):
            raise _unparsable(found[0])
        elif found["closing"]:
            open_tags.pop()
        else:
            open_tags.append(found["tag"])
            entities += 1
            links += [_unescape(found["href"])] if found["href"] else []
    if open_tags:
        raise _unparsable(open_tags[-1])
    return pieces, links, entities


def _unescape(text):
    def character(entity):
        decimal, hexadecimal, name = entity.groups()
        if decimal or hexadecimal:
            return chr(int(decimal) if decimal else int(hexadecimal, 16))
        if name not in NAMED:
            raise _unparsable(entity[0])
        return NAMED[name]

    return _ENTITY.sub(character, text)


def _unparsable(piece):
    return Refused(400, f"Bad Request: can't parse entities: {piece}")

"""Split a post into words, hashtags, mentions and links."""

import html
import re
from enum import StrEnum
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import regex

from engine.text.memo import Memo

MAX_PARSED_LENGTH = 3000  # characters that are parsed as sentences; the news of a longer post is in these


class TokenKind(StrEnum):
    """What a token is."""

    WORD = "word"
    UNSPACED = "unspaced"  # a run of a script that does not set its words apart
    HASHTAG = "hashtag"
    MENTION = "mention"
    LINK = "link"


class Token(NamedTuple):
    """A word, tag, name or link."""

    kind: TokenKind
    text: str  # as written, without the # or @


# Korean has spaces, but glues its particles to the word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\u3099\u309a\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)[^\s<>\"“”«»…\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]*"
HASHTAG = rf"(?=[#＃])(?:(?<!{_LETTER}|[&/])|(?<=#\w+))[#＃](?P<hashtag>\d*[\p{{L}}_][\w\u200c]*)"
MENTION = (
    rf"(?<!{_LETTER})[@＠](?P<mention>[A-Za-z0-9_]+(?:(?:[.-][a-z0-9]+)*\.[a-z]{{2,}}\b)?(?:@[\w-]+(?:\.[\w-]+)+)?)"
)
_TOKEN = regex.compile(
    rf"(?P<link>{LINK})|{HASHTAG}|{MENTION}|(?P<unspaced>{_UNSPACED}+)"
    rf"|(?P<word>\p{{Lu}}(?:\.\p{{Lu}})+\b|\d+(?:[.,]\d+)+|[A-Za-z]+[nN]['’][tT]\b|{_LETTER}[{_LETTER}\p{{M}}]*)",
    regex.V1,
)
_KINDS = {kind.value: kind for kind in TokenKind}
_TAG_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\d+")
_PLAIN_LINK = re.compile(r"http(?<!\Shttp)s?://[\w./?=&%#~+-]*(?!\S)", re.ASCII)
# Most chunks, read several times faster than by _TOKEN.
_PLAIN_TOKEN = re.compile(
    r"(?P<link>https?://[\w./?=&%#~+-]*+)"
    r"|[\"“(]*+(?:(?P<word>[A-Za-zÀ-ÖØ-öø-ɏ]++|\d++)|#(?P<hashtag>[A-Za-z]\w*+)|@(?P<mention>\w++))[,.:;!?\"”)…]*+",
    re.ASCII,
)
_LONG_RUN = re.compile(r"[^\0-\u02ff]{31}")  # a quick test that few texts pass
_PILE_OF_MARKS = regex.compile(r"([\p{M}ﾞﾟ]{30})[\p{M}ﾞﾟ]+")
_ENTITY = re.compile(r"&#?\w{2,8};")
# Control codes, soft hyphens, zero-width spaces and the marks that reorder a line.
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def unescape(text: str) -> str:
    """Turn `&amp;` into `&`. Only whole entities count, so `?a=1&copy=2` in a link survives."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def readable(text: str) -> str:
    """The text as a person sees it: entities decoded, and no character that could drive a terminal."""
    text = unescape(unescape(text))  # posts made from feeds are often escaped twice
    return without_long_marks(text if text.isprintable() else _INVISIBLE.sub("", text))


def without_long_marks(text: str) -> str:
    """Cut any pile of combining marks to the 30 that Unicode allows for. Normalizing a longer one is quadratic."""
    if text.isascii() or not _LONG_RUN.search(text):
        return text
    shortened: str = _PILE_OF_MARKS.sub(r"\1", text)
    return shortened


def prose_chunks(text: str) -> list[str]:
    """A text's pieces between spaces, without its links: each is seen once, and would only fill the caches."""
    text = readable(text)
    return (_PLAIN_LINK.sub("", text) if "://" in text else text).split()


def scan(chunk: str) -> tuple[Token, ...]:
    """The tokens of a piece of readable text."""
    return tuple([Token(_KINDS[kind], text) for kind, text in _kinds_and_texts(chunk)])


def _kinds_and_texts(chunk: str) -> list[tuple[str, str]]:
    if (plain := _PLAIN_TOKEN.fullmatch(chunk)) and (name := plain.lastgroup):
        return [(name, plain[name])]
    return [(found.lastgroup, found[found.lastgroup]) for found in _TOKEN.finditer(chunk)]


_scanned = Memo(scan)


def tokens(text: str) -> list[Token]:
    return [token for chunk in readable(text).split() for token in _scanned[chunk]]


_MARKED = re.compile(r"[#＃@＠]|://|www\.")


@lru_cache(maxsize=20_000)  # an original comes again inside each repost
def marked(text: str) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The distinct hashtags, mentions and links of a text."""
    found: dict[str, dict[str, None]] = {"hashtag": {}, "mention": {}, "link": {}}
    for chunk in filter(_MARKED.search, filterfalse(str.isalnum, readable(text).split())):
        for kind, token in _kinds_and_texts(chunk):
            if kind in found:
                found[kind][token] = None
    hashtags, mentions, links = found.values()
    return tuple(hashtags), tuple(mentions), tuple([link.rstrip(".,;:!?)'’") for link in links]) if links else ()


def tag_words(tag: str) -> list[str]:
    """The words of `PrayForKesh`, `BBCNews` or `free_press`."""
    parts: list[str] = _TAG_PART.findall(tag)
    return parts


def spelled_words(text: str) -> list[str]:
    """A text's tokens as strings, with each hashtag taken apart."""
    return [
        word for kind, token in tokens(text) for word in (tag_words(token) if kind is TokenKind.HASHTAG else [token])
    ]


def pairs(run: str) -> list[str]:
    """The overlapping pairs of characters that stand in for the words of an unspaced run."""
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))]

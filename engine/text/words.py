"""A sentence as a row of words, with the breaks that no phrase may cross."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.text.frequency import MIN_FREQUENCY, is_stop_word, word_frequency
from engine.text.memo import by_language
from engine.text.normalize import stem
from engine.text.tokens import MAX_PARSED_LENGTH, TokenKind, readable, scan

MAX_UNSPACED_WORD_LENGTH = 6  # characters


class Word(NamedTuple):
    """One word of a sentence."""

    stem: str
    text: str  # as written, without a # or @
    kind: TokenKind
    is_stop: bool  # too common, or too short, to carry a subject
    joint: str = " "  # what stands between it and the word before


def words(text: str, lang: str) -> list[Word | None]:
    """The words in order, with None for each link and each stretch of punctuation."""
    return [word for chunk in readable(text[:MAX_PARSED_LENGTH]).split() for word in _chunks(lang)[chunk]]


def _read_chunk(lang: str, chunk: str) -> Iterator[Word | None]:
    end = 0
    for kind, text in scan(chunk):
        start = chunk.index(text, end)
        between = chunk[end:start].rstrip("#＃@＠")
        if kind is TokenKind.LINK or between not in ("", "-"):
            yield None
        joint = between if end else " "
        if kind is not TokenKind.LINK:
            for part in _segments(text, lang) if kind is TokenKind.UNSPACED else [text]:
                yield Word(stem(part, lang), part, kind, len(part) < 2 or is_stop_word(part, lang), joint)
                joint = ""
        end = start + len(text)
    if end < len(chunk):
        yield None


def _segments(run: str, lang: str) -> list[str]:
    """Cut a run without spaces into the likeliest words that the language's table knows."""
    if lang == "ko":  # its spaces are near enough
        return [run]
    best = [(0.0, 0)]  # for each length of the run: the log of its likelihood, and where its last word starts
    for end in range(1, len(run) + 1):
        shares = {
            start: word_frequency(run[start:end], lang) for start in range(max(end - MAX_UNSPACED_WORD_LENGTH, 0), end)
        }
        known = [start for start in shares if shares[start] > MIN_FREQUENCY or start == end - 1]
        best.append(max((best[start][0] + math.log(shares[start]), start) for start in known))
    found, end = [], len(run)
    while end:
        start = best[end][1]
        found.append(run[start:end])
        end = start
    return found[::-1]


def _chunk_words(lang: str, chunk: str) -> tuple[Word | None, ...]:
    return tuple(_read_chunk(lang, chunk))


_chunks = by_language(_chunk_words)

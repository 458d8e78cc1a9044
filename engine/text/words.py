"""A sentence as a row of words, with the breaks that no phrase may cross."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.text.memo import Memo
from engine.text.rarity import RAREST_SHARE, is_stop_word, share
from engine.text.stems import stem
from engine.text.tokens import Kind, readable, scan

LONGEST_UNSPACED_WORD = 6  # characters


class Word(NamedTuple):
    stem: str
    text: str  # as written, without a # or @
    kind: Kind
    is_stop: bool  # too common, or too short, to carry a subject
    joint: str = " "  # what stands between it and the word before


def words(text: str, lang: str) -> list[Word | None]:
    """The words in order, with None for each link and each stretch of punctuation."""
    return [word for chunk in readable(text).split() for word in _chunks(lang)[chunk]]


@cache
def _chunks(lang: str) -> Memo[str, tuple[Word | None, ...]]:
    return Memo(lambda chunk: tuple(_read_chunk(chunk, lang)))


def _read_chunk(chunk: str, lang: str) -> Iterator[Word | None]:
    end = 0
    for kind, text in scan(chunk):
        start = chunk.index(text, end)
        between = chunk[end:start].rstrip("#＃@＠")
        if kind is Kind.LINK or between not in ("", "-"):
            yield None
        joint = between if end else " "
        if kind is not Kind.LINK:
            for part in _segments(text, lang) if kind is Kind.UNSPACED else [text]:
                yield Word(stem(part, lang), part, kind, len(part) < 2 or is_stop_word(part, lang), joint)
                joint = ""
        end = start + len(text)
    if end < len(chunk):
        yield None


def _segments(run: str, lang: str) -> Iterator[str]:
    """Cut a run without spaces at the longest words that the language's table knows."""
    if lang == "ko":  # its spaces are near enough
        yield run
        return
    while run:
        starts = (run[:size] for size in range(LONGEST_UNSPACED_WORD, 1, -1))
        yield (word := next((start for start in starts if share(start, lang) > RAREST_SHARE), run[0]))
        run = run[len(word) :]

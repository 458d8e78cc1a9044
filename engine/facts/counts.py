"""The things that a post counts: `12 dead`, `death toll rises to 12`, `200 homes`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.text.lexicon import Cue, count_word_kind, figure_words, word_cues
from engine.text.normalize import fold, lower
from engine.text.tokens import MAX_PARSED_LENGTH, TokenKind
from engine.text.words import Word, words

TOLLS = ("dead", "injured", "missing", "arrested", "evacuated")
RAISED, LOWERED = "raised", "lowered"
REACH = 4  # words between a number and the toll that it belongs to

_WHOLE_NUMBER = re.compile(r"\d{1,9}|\d{1,3}(?:[.,]\d{3}){1,2}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NOT_A_COUNT = re.compile(r"(?<![\w/])(?:\d+(?:[:/-]\d+)+|[$€£#]\d[\d.,]*|\d[\d.,]* ?%|(?i:dead|dies|died) at \d+)")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \xa0\u202f](?=\d{3}\b)")
_BEFORE_FIGURE = re.compile(r"(?<=toll):|(?<=\d)\+", re.IGNORECASE)


class Count(NamedTuple):
    """A number of something, as one text gives it."""

    measure: str  # one of TOLLS, or the stem of what is counted
    value: int
    text: str  # the number with the words for what it counts


def extract_counts(text: str, lang: str) -> list[Count]:
    """The first count of each measure."""
    row = words(
        _NOT_A_COUNT.sub("·", _BEFORE_FIGURE.sub("", _SPACED_THOUSANDS.sub(",", text[:MAX_PARSED_LENGTH]))), lang
    )
    found: dict[str, Count] = {}
    for at, word in enumerate(row):
        if word and word.joint != "-" and (value := _value(word, lang)) is not None:
            before, after = _reach(row[:at][::-1], lang), _reach(row[at + 1 :], lang)
            if count := _count(word.text, value, before, after, row, lang):
                found.setdefault(count.measure, count)
    return list(found.values())


def toll(word: str, lang: str) -> str | None:
    """Which of TOLLS a word speaks of."""
    return kind if (kind := count_word_kind(word, lang)) in TOLLS else None


def is_unit(word: str, lang: str) -> bool:
    return count_word_kind(word, lang) == "units"


def movement(text: str, lang: str) -> str | None:
    """RAISED or LOWERED, if a text says that a figure has moved."""
    kinds = (count_word_kind(word.text, lang) for word in words(text, lang) if word)
    return next((kind for kind in kinds if kind in (RAISED, LOWERED)), None)


def _count(
    number: str, value: int, before: list[Word], after: list[Word], row: list[Word | None], lang: str
) -> Count | None:
    if before and word_cues(before[0].text, lang) & Cue.NEGATION:  # "no one died"
        return None
    following = after[0] if after else None
    if following and (
        following.joint == "-" or is_unit(following.text, lang) or word_cues(following.text, lang) & Cue.NUMBER
    ):
        return None
    # "kills 12 in Kesh", but not "killed in 2 blasts", nor "Route 12 and the dead"
    closed = not following or following.is_stop
    for word, measure in _tolls(takewhile(lambda word: not _joins(word, lang), after), lang):
        return Count(measure, value, f"{number} {word.text}")
    for word, measure in _tolls(before if closed else before[:1], lang):
        return Count(measure, value, " ".join([*(part.text for part in before[before.index(word) :: -1]), number]))
    if closed and any(count_word_kind(word.text, lang) in (RAISED, LOWERED) for word in before[:2]):
        for word, measure in _tolls(filter(None, row), lang):
            return Count(measure, value, f"{number} {word.text}")
    if following and not closed and lang == "en" and value > 1 and re.fullmatch("[a-z]+[^su]s", following.text):
        return Count(following.stem, value, f"{number} {following.text}")
    return None


def _joins(word: Word, lang: str) -> bool:
    """A preposition or conjunction, which parts a number from the words after it. `12 are dead` has none."""
    return bool(word_cues(word.text, lang) & Cue.DANGLING) and not count_word_kind(word.text, lang)


def _tolls(row: Iterable[Word], lang: str) -> Iterator[tuple[Word, str]]:
    return ((word, measure) for word in row if (measure := toll(word.text, lang)))


def _reach(row: Sequence[Word | None], lang: str) -> list[Word]:
    """The nearest words, up to a mark or another number."""
    return [word for word in takewhile(lambda word: word and _value(word, lang) is None, row[: REACH + 1]) if word]


def _value(word: Word, lang: str) -> int | None:
    if word.kind is not TokenKind.WORD:
        return None
    figure = figure_words(lang).get(lower(word.text, lang)) or fold(word.text)
    if _WHOLE_NUMBER.fullmatch(figure) and not _YEAR.fullmatch(figure):
        return int(re.sub("[.,]", "", figure))
    return 1 if count_word_kind(figure, lang) == "one" else None

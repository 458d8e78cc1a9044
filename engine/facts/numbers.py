"""The numbers in a text, however they are written: `5,000`, `60k`, `twenty-three`, `1.5 million`, `eighth`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.text.lexicon import ORDINAL_ENDINGS, figure_words, word_kinds
from engine.text.memo import by_language
from engine.text.normalize import fold, lower
from engine.text.tokens import TokenKind
from engine.text.words import Word

_DIGITS = re.compile(r"(?:([1-9]\d{0,2}(?:[.,]\d{3}){1,3})|(\d{1,12}(?:[.,]\d{1,3})?))([^\W\d]*)")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,:/-])\d{1,3}(?:[ \xa0\u202f]\d{3})+\b")
_TENS = range(20, 100, 10)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Number(NamedTuple):
    """A number and its place in a row of words."""

    value: float
    text: str
    start: int
    end: int
    is_ordinal: bool = False
    unit: str = ""  # letters that are joined to it, as in `5km`

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text))


def join_thousands(text: str) -> str:
    """Write `5 000` as `5,000`, so that it is one word."""
    return _SPACED_THOUSANDS.sub(lambda found: ",".join(found[0].split()), text)


def read_numbers(row: Sequence[Word | None], lang: str) -> Iterator[Number]:
    end, is_number = 0, _numerals(lang)
    for at, word in enumerate(row):
        if at >= end and word and is_number[word.text] and (number := _single(word, at, lang)):
            while longer := _extended(number, row, lang):
                number = longer
            end = number.end
            yield number


def _single(word: Word, at: int, lang: str) -> Number | None:
    if word.kind is not TokenKind.WORD:
        return None
    if digits := _DIGITS.fullmatch(fold(figure_words(lang).get(lower(word.text, lang), word.text))):
        grouped, plain, ending = digits.groups()
        value = float(re.sub("[.,]", "", grouped) if grouped else plain.replace(",", "."))
        if ending and (scale := word_kinds(ending, lang).get("scales")):
            return Number(round(value * int(scale), 3), word.text, at, at + 1)
        is_ordinal = ending in ORDINAL_ENDINGS
        return Number(value, word.text, at, at + 1, is_ordinal, "" if is_ordinal else ending)
    kinds = word_kinds(word.text, lang)
    if "ordinals" in kinds:
        return Number(int(kinds["ordinals"]), word.text, at, at + 1, is_ordinal=True)
    if "scales" in kinds and not word.is_stop and len(word.text) > 2:
        return Number(int(kinds["scales"]), word.text, at, at + 1)
    return Number(1, word.text, at, at + 1) if "one" in kinds else None


def _extended(number: Number, row: Sequence[Word | None], lang: str) -> Number | None:
    """The number with the next word, if that is a scale or the `three` of `twenty-three`."""
    ahead = row[number.end : number.end + 2]
    if number.is_ordinal or number.unit or not ahead or not (word := ahead[0]):
        return None
    if len(word.text) + (word.kind is TokenKind.UNSPACED) > 1 and (scale := word_kinds(word.text, lang).get("scales")):
        value = round(number.value * int(scale), 3)
        return Number(value, f"{number.text}{word.joint}{word.text}", number.start, number.end + 1)
    if number.text.isalpha() and (number.value in _TENS or (number.value == 10 and lang in ("fr", "tr"))):
        joined = ahead if word.text in ("y", "e", "et") else ahead[:1]
        last = _single(joined[-1], 0, lang) if joined[-1] and joined[-1].text.isalpha() else None
        if last and last.value < 10:
            text = number.text + "".join(part.joint + part.text for part in joined if part)
            return Number(number.value + last.value, text, number.start, number.end + len(joined), last.is_ordinal)
    return None


def _is_numeral(lang: str, text: str) -> bool:
    """Whether a word can be a number. Few can, and this is remembered."""
    return _single(Word(text, text, TokenKind.WORD, is_stop=False), 0, lang) is not None


_numerals = by_language(_is_numeral, limit=30_000)

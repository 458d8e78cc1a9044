"""The things that a post counts: `12 dead`, `death toll rises to 12`, `200 homes`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.facts.numbers import Number, join_thousands, read_numbers
from engine.text.lexicon import Cue, word_cues, word_kinds
from engine.text.normalize import stem
from engine.text.tokens import MAX_PARSED_LENGTH, TokenKind
from engine.text.words import Word, words

TOLLS = ("dead", "injured", "missing", "arrested", "evacuated")
# Beside the tolls, the things whose count is a running total. Two counts of shots or flights seldom count the same.
TOTALS = (
    *TOLLS,
    *(stem(word, "en") for word in ("hostages", "homes", "houses", "buildings", "acres", "hectares", "cases")),
)
RAISED, LOWERED = "raised", "lowered"
REACH = 4  # words between a number and the toll that it belongs to

_NOT_A_COUNT = re.compile(r"(?<![\w/])(?:\d+(?:[:/-]\d+)+|[$€£#]\d[\d.,]*\w*|\d[\d.,]* ?%|(?i:dead|dies|died) at \d+)")
_BEFORE_FIGURE = re.compile(r"(?<=toll):|(?<=\d)\+|[+*](?=\d)|(?<=\d)\*", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=\w\w[.!?;])\s+|\n| \| ")
_PLURAL = re.compile("[a-zà-ÿ]+[^su]s")
_PLURALS_IN_S = ("en", "fr", "es", "pt")


class Count(NamedTuple):
    """A number of something, as one text gives it."""

    measure: str  # one of TOLLS, or the stem of what is counted
    value: int
    text: str  # the number with the words for what it counts


class Counted(NamedTuple):
    """A count, and whom it counts if they are a particular group: the stem of `nurses` in `two nurses killed`."""

    found: Count
    group: str = ""


def extract_counts(text: str, lang: str) -> list[Count]:
    """The first count of each measure. Parts of a toll, ages, dates, names and other years' tolls are left out."""
    return [counted.found for counted in read_counts(text, lang).values()]


def read_counts(text: str, lang: str) -> dict[str, Counted]:
    """The counts of `extract_counts` by measure, each with its group."""
    found: dict[str, Counted] = {}
    plain = _NOT_A_COUNT.sub("·", _BEFORE_FIGURE.sub("", join_thousands(text[:MAX_PARSED_LENGTH])))
    for part in SENTENCE_END.split(plain):
        row = words(part, lang)
        if numbers := list(read_numbers(row, lang)):
            for counted in _Sentence(row, numbers, lang).counts():
                found.setdefault(counted.found.measure, counted)
    return found


def toll(word: str, lang: str) -> str | None:
    """Which of TOLLS a word speaks of."""
    return next((kind for kind in word_kinds(word, lang) if kind in TOLLS), None)


def is_unit(word: str, lang: str) -> bool:
    """Whether a word after a number belongs to it, as `hours` and `million` do."""
    kinds = word_kinds(word, lang)
    return "units" in kinds or "scales" in kinds


def movement(text: str, lang: str) -> str | None:
    """RAISED or LOWERED, if a text says that a figure has moved. `Down` counts only before `to` or `from`."""
    row = [word_kinds(word.text, lang) if word else {} for word in words(text, lang)]
    for kinds, following in zip(row, [*row[1:], {}], strict=False):
        moved = next((kind for kind in (RAISED, LOWERED) if kind in kinds), None)
        if moved and ("turning" not in kinds or "to" in following or "since" in following):
            return moved
    return None


def is_of_the_past(row: Sequence[Word | None], numbers: Iterable[Number], lang: str) -> bool:
    """Whether a sentence is set in another year: `in 2019`, `the 2004 tsunami`, `ten years ago`, `last year`."""
    kinds = [word_kinds(word.text, lang) if word else {} for word in row]
    if any(number.is_year and (not number.start or "dating" in kinds[number.start - 1]) for number in numbers):
        return True
    return any(
        "years" in own and any("past" in near for near in kinds[max(at - 3, 0) : at + 2])
        for at, own in enumerate(kinds)
    )


class _Sentence:
    """Reads each number of one sentence by the words on either side."""

    def __init__(self, row: list[Word | None], numbers: list[Number], lang: str) -> None:
        self._row, self._lang = row, lang
        self._is_past = is_of_the_past(row, numbers, lang)
        self._numbers = [number for number in numbers if self._is_figure(number)]
        self._taken = {at for number in self._numbers for at in range(number.start, number.end)}

    def counts(self) -> Iterator[Counted]:
        for number in [] if self._is_past else self._numbers:
            before = self._reach(range(number.start - 1, -1, -1))
            after = self._reach(range(number.end, len(self._row)))
            if self._may_count(number, before, after) and (counted := self._count(number, before, after)):
                yield counted

    def _is_figure(self, number: Number) -> bool:
        """An ordinal, or a `one` that is also the article, is a figure only right before a toll: `un mort`."""
        is_article = number.value == 1 and number.text.isalpha() and self._lang not in ("en", "ru", "uk")
        if not (number.is_ordinal or is_article):
            return True
        ahead = takewhile(bool, self._row[number.end : number.end + REACH])
        named = next((word for word in ahead if word and not self._is(word, "people", "verbs")), None)
        return bool(named and toll(named.text, self._lang) and not self._is(named, "active", "total"))

    def _reach(self, places: range) -> list[Word]:
        """The nearest words, up to a mark or another number."""
        free = takewhile(lambda at: self._row[at] and at not in self._taken, places[: REACH + 1])
        return [word for at in free if (word := self._row[at])]

    def _may_count(self, number: Number, before: list[Word], after: list[Word]) -> bool:
        first = self._row[number.start]
        if number.unit or number.is_year or number.value % 1 or (first and first.joint == "-"):
            return False
        if after and (after[0].joint == "-" or self._is(after[0], "units") or self._has(after[0], Cue.NUMBER)):
            return False
        if before and self._is(before[0], "names", "gauges", "since") and not self._is(before[0], "total"):
            return False
        if before and self._has(before[0], Cue.NEGATION) and not self._has(before[0], Cue.DANGLING):  # "no one died"
            return False
        return not self._is_a_word(number, before, after) and not self._is_a_part(before, after)

    def _is_a_word(self, number: Number, before: list[Word], after: list[Word]) -> bool:
        """`Pray 4 the dead`, `going 2 die`, `a loved one`."""
        if number.text.lower() not in ("2", "4", "one") or not before:
            return False
        if self._is(before[0], "leading") or self._has(before[0], Cue.FEELING):
            return True
        return bool(after) and self._is(after[0], "articles")

    def _is_a_part(self, before: list[Word], after: list[Word]) -> bool:
        """`Including two children`, `among the dead are two`, `two children among the dead`; not `among 12 dead`."""
        for at, word in enumerate(before):
            if self._is(word, "including") and not any(self._tolls(before[:at])):
                return True
            if self._is(word, "among") and any(self._tolls(before[:at])):
                return True
        leading = takewhile(lambda word: not toll(word.text, self._lang), after)
        return any(self._is(word, "among") and any(self._tolls(after[at:])) for at, word in enumerate(leading))

    def _count(self, number: Number, before: list[Word], after: list[Word]) -> Counted | None:
        value = int(number.value)
        phrase = list(takewhile(lambda word: not self._joins(word), after))
        for at, measure in self._tolls(phrase):
            if not self._is(phrase[at], "active", "total"):
                return Counted(Count(measure, value, f"{number.text} {phrase[at].text}"), self._group(phrase[:at]))
            break
        for at, measure in self._tolls(before):
            is_subject = self._is(before[0], "verbs") and any(self._is(word, "people") for word in after[:1])
            if (is_subject or self._leads_on(before[:at])) and not self._has_own_number(number.start - at - 1):
                text = " ".join([*(word.text for word in before[at::-1]), number.text])
                return Counted(Count(measure, value, text), self._group(phrase[:1]))
            break
        is_closed = (
            not after or after[0].is_stop or self._is(after[0], "people", "total") or self._has(after[0], Cue.SOURCE)
        )
        is_closed = is_closed or after[0].kind is not TokenKind.WORD
        if is_closed and (named := self._moved_toll(number, before)):
            return Counted(Count(toll(named.text, self._lang) or "", value, f"{number.text} {named.text}"))
        if is_closed or value < 2 or self._lang not in _PLURALS_IN_S or toll((thing := after[0]).text, self._lang):
            return None
        return (
            Counted(Count(thing.stem, value, f"{number.text} {thing.text}")) if _PLURAL.fullmatch(thing.text) else None
        )

    def _leads_on(self, between: list[Word]) -> bool:
        """Whether nothing parts a toll from the number after it: `kills at least 12`, but not `killed in 2 blasts`."""
        if all(self._is(word, "verbs") for word in between):
            return True
        is_rough = any(self._is(word, "about") for word in between)
        return is_rough and all(self._is(word, "about", "to", "since") for word in between)

    def _has_own_number(self, at: int) -> bool:
        """Whether the toll at this place is that of the number before it, as in `12 dead 40 homes lost`."""
        word = self._row[at]
        return bool(word and at - 1 in self._taken and not self._is(word, "active"))

    def _moved_toll(self, number: Number, before: list[Word]) -> Word | None:
        """The toll of `the number of dead in the fire rises to 12`, however far away it is named."""
        near = [word for word in before if not self._is(word, "about") or self._is(word, "to")]
        earlier = [word for word in self._row[: number.start] if word]
        is_led = bool(near) and self._is(near[0], "to")
        has_moved = any(self._is(word, RAISED, LOWERED) for word in (earlier[-2 * REACH :] if is_led else near[:1]))
        is_total = any(self._is(word, "total") for word in earlier) and (
            is_led or any(self._is(word, "verbs", "total") for word in near[:1])
        )
        if not (has_moved or is_total):
            return None
        later = [word for word in self._row[number.end :] if word]
        named = [*earlier[::-1], *(later if has_moved else [])]
        tolls = [named[at] for at, _ in self._tolls(named)]
        return min(tolls, key=lambda word: self._is(word, "total"), default=None)

    def _group(self, between: list[Word]) -> str:
        named = (word for word in between[::-1] if not (word.is_stop or self._has(word, ~0)))
        return next((word.stem for word in named if not self._is(word, "people", "about", "verbs")), "")

    def _joins(self, word: Word) -> bool:
        """A preposition or conjunction, which parts a number from the words after it. `12 are dead` has none."""
        return self._has(word, Cue.DANGLING) and not self._is(word, "verbs")

    def _tolls(self, row: Sequence[Word]) -> Iterator[tuple[int, str]]:
        return ((at, measure) for at, word in enumerate(row) if (measure := toll(word.text, self._lang)))

    def _is(self, word: Word, *kinds: str) -> bool:
        return not word_kinds(word.text, self._lang).keys().isdisjoint(kinds)

    def _has(self, word: Word, cues: int) -> bool:
        return bool(word_cues(word.text, self._lang) & cues)

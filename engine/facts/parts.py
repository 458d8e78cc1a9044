"""A text as sentences of parts, in which `quits` and `resigns`, or `twelve` and `12`, have one key."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.facts.counts import REACH, SENTENCE_END, is_of_the_past, toll
from engine.facts.numbers import Number, join_thousands, read_numbers
from engine.text.frequency import ORDINARY_FREQUENCY, word_frequency
from engine.text.lexicon import Cue, is_a_list, pair_openers, word_cues, word_kinds
from engine.text.memo import by_language
from engine.text.normalize import fold
from engine.text.terms import TERM_LENGTH, term_key
from engine.text.tokens import MAX_PARSED_LENGTH, TokenKind, prose_chunks, tag_words
from engine.text.words import Word, words

LISTED_WEIGHT = 4.5  # of a number, a toll or a synonym: that of a word of middling rarity
PAIR_REACH = 6  # words between the halves of `tritt … zurück`; English keeps them together
TITLE_CASE = 0.7  # with this share of its words in capitals, a capital shows no name

_WITHOUT_SUBSTANCE = Cue.QUALIFIER | Cue.SLANG | Cue.DANGLING
_CREDITS = re.compile(r"^(?:RT |\.?@\w+:? )+|\b(?:via|RT|MT) @\w+:?|^(?:\[[^\]]{,20}\]|[A-Z ]{4,20}:) ")
_QUOTES = re.compile(r"(?<=\w)['’]s\b|[\"“”„«»‘*]|(?<!\w)['’]|['’](?!\w)")
_ELISION = re.compile(r"(?<=\w)['’](?![tT]\b)")
_SIGNS = re.compile(r"([$€£]) ?(\d[\d.,]*\d|\d)(\w*)")
_SIGN_NAMES = {"$": "dollars", "€": "euros", "£": "pounds"}
AMOUNTS = frozenset({"percent", *_SIGN_NAMES.values()})  # the words that stand for signs, in any language
_QUESTION_MARKS = "?？؟¿"


class Part(NamedTuple):
    """A word, a number or a mark."""

    text: str = ""  # folded; empty for a mark
    key: str = ""  # empty if it has no substance
    term: str = ""  # its key in engine.text.terms
    weight: float = 0.0
    cues: int = 0
    kinds: Mapping[str, str] = {}
    is_capital: bool = False
    is_name: bool = False
    number: Number | None = None

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.keys().isdisjoint(kinds)


class Sentence(NamedTuple):
    """The parts of one sentence."""

    parts: list[Part]
    is_question: bool
    is_past: bool  # set in another year


MARK = Part()


def read_sentences(text: str, lang: str) -> list[Sentence]:
    lines = (" ".join(prose_chunks(line)) for line in text[:MAX_PARSED_LENGTH].splitlines())
    plain = _ELISION.sub(" ", _QUOTES.sub("", _CREDITS.sub("", join_thousands("\n".join(lines)))))
    plain = _SIGNS.sub(lambda found: f"{found[2]}{found[3]} {_SIGN_NAMES[found[1]]}", plain).replace("%", " percent")
    return [_sentence(piece, lang) for piece in SENTENCE_END.split(plain) if piece]


def _sentence(text: str, lang: str) -> Sentence:
    row = list(_untagged(words(text, lang), lang))
    numbers = [number for number in read_numbers(row, lang) if _is_figure(number, row, lang)]
    parts = [_parts(lang)[word] if word else MARK for word in row]
    _join_pairs(parts, lang)
    _mark_names(parts, row, lang)
    for number in reversed(numbers):
        key = f"{number.value:g}" if number.value < 1e6 else f"{number.value:.0f}"
        first = parts[number.start]
        parts[number.start : number.end] = [Part(first.text, key, first.term, LISTED_WEIGHT, number=number)]
    return Sentence(parts, any(mark in text for mark in _QUESTION_MARKS), is_of_the_past(row, numbers, lang))


def _untagged(row: Sequence[Word | None], lang: str) -> Iterator[Word | None]:
    """The row with `#KeshFire` as two words. In `that was false #KeshFire`, the tag is not what is called false."""
    for at, word in enumerate(row):
        if word and word.kind in (TokenKind.HASHTAG, TokenKind.MENTION):
            before = row[at - 1] if at else None
            if before and "untrue" in word_kinds(before.text, lang):
                yield from [] if any(each and each.kind is TokenKind.WORD for each in row[at:]) else [None]
            inside = filter(None, words(" ".join(tag_words(word.text)), lang))
            yield from (part._replace(kind=word.kind) for part in inside)
        else:
            yield word


def _is_figure(number: Number, row: Sequence[Word | None], lang: str) -> bool:
    """A spelled `one` is mostly an article or a pronoun, and the Portuguese for `second` also means `according to`."""
    if number.value == 1 and number.text.isalpha() and not number.is_ordinal:
        if any(word and word_cues(word.text, lang) & Cue.NEGATION for word in row[: number.start][-1:]):
            return False
        return any(word and toll(word.text, lang) for word in row[max(number.start - 1, 0) : number.end + REACH])
    return not word_cues(number.text, lang) & Cue.SOURCE


def _part(lang: str, word: Word) -> Part:
    cues, kinds, term = word_cues(word.text, lang), word_kinds(word.text, lang), term_key(word.text, lang)
    if listed := toll(word.text, lang) or kinds.get("synonym"):
        return Part(fold(word.text), listed, term, LISTED_WEIGHT, cues, kinds)
    if word.is_stop or cues & _WITHOUT_SUBSTANCE or not kinds.keys().isdisjoint(("people", "about")):
        return Part(fold(word.text), cues=cues, kinds=kinds)
    weight = -math.log10(word_frequency(word.text, lang))
    key = word.stem[:TERM_LENGTH] if is_a_list(term, lang) else term  # the glossary is too rough to add to a list
    return Part(fold(word.text), key, term, weight, cues, kinds, word.text[0].isupper())


def _join_pairs(parts: list[Part], lang: str) -> None:
    """Read `steps down` as one part, in the place of its first word."""
    openers, reach = pair_openers(lang), PAIR_REACH if lang in ("de", "nl") else 2
    for at, part in enumerate(parts):
        if part.text in openers:
            for other in range(at + 1, min(at + reach + 1, len(parts))):
                if kinds := word_kinds(f"{part.text}+{parts[other].text}", lang):
                    parts[at] = Part(part.text, kinds.get("synonym", ""), part.term, LISTED_WEIGHT, kinds=kinds)
                    parts[other] = Part(parts[other].text)
                    break


def _mark_names(parts: list[Part], row: Sequence[Word | None], lang: str) -> None:
    """A capital shows a name in the middle of a sentence. Elsewhere, and in German, the word must also be rare."""
    plain = [part for part in parts if part.key and part.key == part.term]
    is_title = len(plain) > 3 and sum(part.is_capital for part in plain) >= TITLE_CASE * len(plain)
    for at, (part, word) in enumerate(zip(parts, row, strict=True)):
        if word and part.is_capital and word.kind is TokenKind.WORD and not part.cues & (Cue.OUTLET | Cue.LABEL):
            before = parts[at - 1] if at else MARK
            is_rare = word_frequency(word.text, lang) < ORDINARY_FREQUENCY
            if lang == "de":
                is_name = before.text in ("in", "bei", "aus", "nach", "von") and (is_rare or before.text == "in")
            else:
                is_name = is_rare or (bool(before.text) and not is_title)
            parts[at] = part._replace(is_name=is_name)
        elif part.is_capital:
            parts[at] = part._replace(is_capital=False)


_parts = by_language(_part, limit=30_000)

"""The small closed word lists of `lexicon.toml`, which explains each."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Final

from engine.text.memo import by_language
from engine.text.normalize import fold, lower
from engine.text.tokens import Token, TokenKind, pairs, readable, tokens

_LONGEST_STEM = 16
_NO_KINDS: Mapping[str, str] = {}


class Cue:
    """Bits to combine with `|`. Plain integers, since `enum.Flag` is too slow for the innermost loops."""

    NEGATION: Final = 1 << 0
    DENIAL: Final = 1 << 1
    HEDGE: Final = 1 << 2
    SOURCE: Final = 1 << 3
    PERSONAL: Final = 1 << 4
    FEELING: Final = 1 << 5
    SLANG: Final = 1 << 6
    PROMO: Final = 1 << 7
    LABEL: Final = 1 << 8
    OUTLET: Final = 1 << 9
    DANGLING: Final = 1 << 10
    LEANING: Final = 1 << 11
    NUMBER: Final = 1 << 12
    SHORT: Final = 1 << 13
    POINTER: Final = 1 << 14

    CONTRARY: Final = NEGATION | DENIAL
    QUALIFIER: Final = NEGATION | DENIAL | HEDGE | SOURCE  # a claim means something else without it


# The lists whose words turn a story. A text with one that an earlier text lacks is never its repeat.
TURNS = (
    *("dead", "injured", "missing", "arrested", "evacuated", "resign", "named", "freed", "escaped"),
    *("charged", "convicted", "acquitted", "sentenced", "sacked", "end", "cancel"),
)
_TURN_BITS = {kind: 1 << place for place, kind in enumerate(TURNS, Cue.POINTER.bit_length())}
ANY_TURN = sum(_TURN_BITS.values())
# The lists under [synonyms] for things that happen in one place, and one bit for them all.
INCIDENTS = frozenset(
    {"fire", "blast", "quake", "flood", "storm", "crash", "shooting", "collapse", "sinking", "hostage"}
)
INCIDENT = 1 << ANY_TURN.bit_length()
FURTHER = INCIDENT << 1  # `another`, `second`, `3rd`
ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "e", "er", "eme", "o", "a")  # after digits, folded
_ORDINAL_IN_DIGITS = re.compile(rf"\d\d?(?:{'|'.join(ORDINAL_ENDINGS)}|ème|º|ª)")


def turn_bits(*kinds: str) -> int:
    return sum(_TURN_BITS[kind] for kind in kinds)


def kind_cues(word: str, lang: str) -> int:
    """The bits beside those of `Cue`: one for each of TURNS that a word is in, INCIDENT and FURTHER."""
    if not (kinds := _word_kinds(lang, word)):  # the caller remembers the answer
        return FURTHER if word[0].isdigit() and _ORDINAL_IN_DIGITS.fullmatch(word) else 0
    synonym = kinds.get("synonym", "")
    turns = sum(_TURN_BITS.get(kind, 0) for kind in {*kinds, synonym})
    return turns | INCIDENT * (synonym in INCIDENTS) | FURTHER * ("another" in kinds or "ordinals" in kinds)


def word_cues(word: str, lang: str) -> int:
    return _table(lang).get(lower(word, lang), 0)


def token_cues(token: Token, lang: str) -> int:
    if token.kind is not TokenKind.UNSPACED:
        return word_cues(token.text, lang) if token.kind in (TokenKind.WORD, TokenKind.HASHTAG) else 0
    return reduce(or_, (word_cues(pair, lang) for pair in pairs(token.text)))


def text_cues(text: str, lang: str) -> int:
    return reduce(or_, map(_chunks(lang).__getitem__, readable(text).split()), 0)


@cache
def figure_words(lang: str) -> dict[str, str]:
    """A language's figures in letters: `twelve` is `12`, and `dozens` stays itself."""
    entries = [entry.partition("=") for entry in _lexicon()["cues"].get(lang, {}).get("number", "").split()]
    return {word: value or word for word, _, value in entries}


def word_kinds(word: str, lang: str) -> Mapping[str, str]:
    """The lists under `[counts]` and `[claims]` that a word is in, each with the value that it gives the word.

    Its list under `[synonyms]` is the value of `synonym`. For two words that count together, ask for `step+down`.
    """
    return _kinds(lang)[word]


def is_a_list(name: str, lang: str) -> bool:
    """Whether a language has its own list of the words for a toll or a synonym."""
    return any(name in _lexicon()[table].get(lang, ()) for table in ("counts", "synonyms"))


@cache
def pair_openers(lang: str) -> frozenset[str]:
    """The folded first words of entries such as `step+down`."""
    return frozenset(entry.partition("+")[0] for entry in _listed(lang) if "+" in entry)


def _word_kinds(lang: str, word: str) -> Mapping[str, str]:
    listed, word = _listed(lang), fold(word)
    if word[:2] + "*" not in listed and word[:3] not in _beginnings(lang):  # as for most words
        return _NO_KINDS
    longest = 0 if "+" in word else min(len(word), _LONGEST_STEM)
    entries = [*(word[:end] + "*" for end in range(2, longest + 1)), word]
    return {kind: value for entry in entries if entry in listed for kind, value in listed[entry].items()} or _NO_KINDS


@cache
def _beginnings(lang: str) -> frozenset[str]:
    return frozenset(entry[:3] for entry in _listed(lang))


@cache
def _listed(lang: str) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for table in ("counts", "claims"):
        for kind, entries in _lexicon()[table].get(lang, {}).items():
            for word, _, value in (entry.partition("=") for entry in entries.split()):
                found.setdefault(fold(word), {})[kind] = value
    for name, entries in _lexicon()["synonyms"].get(lang, {}).items():
        for word in entries.split():
            found.setdefault(fold(word), {})["synonym"] = name
    return found


@cache
def _lexicon() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))


@cache
def _table(lang: str) -> dict[str, int]:
    table: dict[str, int] = {}
    for lists in (_lexicon()["cues"]["any"], _lexicon()["cues"].get(lang, {})):
        for name, words in lists.items():
            for word in words.split():
                word = word.partition("=")[0]
                table[word] = table.get(word, 0) | getattr(Cue, name.upper())
    return table


def _chunk_cues(lang: str, chunk: str) -> int:
    return reduce(or_, [token_cues(token, lang) for token in tokens(chunk)], 0)


_chunks = by_language(_chunk_cues, limit=30_000)
_kinds = by_language(_word_kinds, limit=30_000)

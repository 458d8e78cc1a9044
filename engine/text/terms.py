"""The terms of a text: the stems that carry its subject, in English where that is known, each weighted by rarity."""

import math
import re
import sys
from functools import lru_cache
from zlib import crc32

from msgspec import Struct

from engine.text.frequency import MIN_FREQUENCY, STOP_WORD_FREQUENCY, word_frequency
from engine.text.glossary import english_stem, known_words
from engine.text.lexicon import Cue, figure_words, kind_cues, token_cues, word_cues
from engine.text.memo import by_language
from engine.text.normalize import fold, lower
from engine.text.tokens import Token, TokenKind, pairs, prose_chunks, scan, tag_words

Vector = dict[str, float]

TERM_LENGTH = 6  # cutting stems this short joins "Syria" with "Syrian", and forgives a wrong guess of language
STRADDLING_WEIGHT = 0.5  # a pair of characters that is no known word probably spans two

_BITS = [1 << place for place in range(60)]
_AROUND_A_WORD = ',.:;!?"“”()…'
_HAS_HIRAGANA = re.compile("[\u3041-\u309f]")


class Term(Struct, frozen=True, gc=False):
    """A word that carries a text's subject."""

    key: str
    weight: float
    word: str  # as written
    bit: int  # one of 60, which its key decides


class _Chunk(Struct, frozen=True, gc=False):
    terms: tuple[Term, ...]
    figures: tuple[str, ...]
    cues: int


def terms(text: str, lang: str) -> list[Term]:
    """The words that carry a text's subject, weighted by their rarity in the language."""
    return [term for chunk in prose_chunks(text) for term in chunk_terms(lang)[chunk].terms]


def term_key(word: str, lang: str) -> str:
    return sys.intern(english_stem(word, lang)[:TERM_LENGTH])


@lru_cache(maxsize=16_384)
def is_keyword(word: str, lang: str) -> bool:
    """Whether a term tells a reader the subject: not a bare number, a compound tag, `says` or `BREAKING`."""
    if word.isdigit() or (len(tag_words(word)) > 1 and word.isalpha() and word_frequency(word, lang) == MIN_FREQUENCY):
        return False
    return not word_cues(word, lang) & ~(Cue.OUTLET | Cue.SOURCE | Cue.SHORT) and word.lower() not in ("says", "said")


def dot(short: Vector, long: Vector) -> float:
    return sum([weight * long[key] for key, weight in short.items() if key in long])


def _read_chunk(lang: str, chunk: str) -> _Chunk:
    if (word := chunk.strip(_AROUND_A_WORD)) != chunk and word.isalpha():
        return chunk_terms(lang)[word]
    found: list[Term] = []
    figures: list[str] = []
    cues = 0
    for token in scan(chunk):
        found += _token_terms(token, lang)
        cues |= (own_cues := token_cues(token, lang))
        cues |= kind_cues(token.text, lang)
        if token.kind is TokenKind.WORD and token.text[0].isdigit():
            figures.append(fold(token.text))
        elif own_cues & Cue.NUMBER:
            figures.append(figure_words(lang)[lower(token.text, lang)])
    return _Chunk(tuple(found), tuple(figures), cues)


def _token_terms(token: Token, lang: str) -> list[Term]:
    kind, text = token
    if kind is TokenKind.WORD:
        return _word_terms(text, lang)
    if kind is TokenKind.UNSPACED:
        return [term for word, english in known_words(text, lang) for term in _unspaced_terms(word, english, lang)]
    if kind is TokenKind.LINK:
        return []
    parts, known = tag_words(text), chunk_terms(lang)
    found = [term for part in parts for term in known[part].terms]
    is_compound = len(parts) > 1 or (not text.isascii() and len(scan(text)) > 1)
    if kind is TokenKind.HASHTAG and is_compound:  # so that #PrayForKesh also meets #prayforkesh
        found += _word_terms(text, lang)
    return found


def _word_terms(word: str, lang: str) -> list[Term]:
    if len(word) < 2 or word in ("RT", "via") or (common := word_frequency(word, lang)) > STOP_WORD_FREQUENCY:
        return []
    return [_term(term_key(word, lang), -math.log10(common), word)]


def _unspaced_terms(word: str, english: str | None, lang: str) -> list[Term]:
    if english:
        return [_term(english[:TERM_LENGTH], -math.log10(word_frequency(word, lang)), word)]
    return [term for pair in pairs(word) for term in _pair_terms(pair, lang)]


def _pair_terms(pair: str, lang: str) -> list[Term]:
    common = word_frequency(pair, lang)
    if common > STOP_WORD_FREQUENCY or _HAS_HIRAGANA.search(pair):  # hiragana spells Japanese grammar
        return []
    return [_term(fold(pair), -math.log10(common) * (STRADDLING_WEIGHT if common == MIN_FREQUENCY else 1.0), pair)]


def _term(key: str, weight: float, word: str) -> Term:
    return Term(key, weight, word, _BITS[crc32(key.encode(errors="replace")) % len(_BITS)])


chunk_terms = by_language(_read_chunk)

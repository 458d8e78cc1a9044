"""A post's language: the source's word for it, or else a guess from the text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from engine.text.frequency import ordinary_words
from engine.text.unpacked import unpacked

UNKNOWN = "und"

_RETIRED_CODES = {"in": "id", "iw": "he", "ji": "yi", "nb": "no", "nn": "no", "fil": "tl"}
_NO_LANGUAGE = re.compile(r"und|zxx|art|q..")  # X marks posts of only links, tags or media as qme, qht and so on
_CODE = re.compile(r"[a-z]{2,3}")
_NOT_PROSE = re.compile(r"https?://\S*|@\w+|#\w+|RT\b(?<!\wRT)|&\w+;")
# The identifier knows many small languages, and hears them in short English or Spanish posts.
_GUESSED = """af am ar az be bg bn ca cs cy da de el en es et eu fa fi fr ga gu he hi hr hu hy id is it ja ka kk km kn
ko lo lt lv mk ml mn mr ms my ne nl no pa pl ps pt ro ru si sk sl so sq sr sv sw ta te th tl tr uk ur vi zh"""
# A few names and numbers say little about language, so another must beat English by a margin of log-likelihood.
_MARGIN_PER_CHARACTER = 0.2
_MAX_MARGIN = 8.0
# Plain letters that mostly spell ordinary English words settle it, at a tenth of the identifier's cost.
_PLAIN_WORD = re.compile("[a-z']{3,}")
_ENGLISH_WORDS = 3
_ENGLISH_SHARE = 0.6
_ENOUGH_TEXT = 200

_guessing = ContextVar("guessing", default=True)


@lru_cache(maxsize=512)
def language_code(given: str) -> str:
    """Shorten a language tag. `pt-BR` is `pt`. Anything that names no language is `und`."""
    code = re.split("[-_]", given.strip().lower())[0]
    return _RETIRED_CODES.get(code, code) if _CODE.fullmatch(code) and not _NO_LANGUAGE.fullmatch(code) else UNKNOWN


def language_of(text: str, given: str | None = None) -> str:
    code = language_code(given) if given else UNKNOWN
    if code != UNKNOWN or not _guessing.get():
        return code
    return _guess(_NOT_PROSE.sub(" ", text)[:_ENOUGH_TEXT].strip())


@contextmanager
def not_guessing() -> Iterator[None]:
    """Leave languages unguessed, for a caller that will have the guessing done afterwards, of many posts at once."""
    before = _guessing.set(False)
    try:
        yield
    finally:
        _guessing.reset(before)


@lru_cache(maxsize=20_000)
def _guess(prose: str) -> str:
    if not any(map(str.isalpha, prose)):
        return UNKNOWN
    prose = prose.lower()
    if prose.isascii() and _is_plainly_english(prose):
        return "en"
    likelihood: dict[str, float] = dict(_identifier().rank(prose))
    best = next(iter(likelihood))
    margin = min(_MARGIN_PER_CHARACTER * len(prose), _MAX_MARGIN)
    return "en" if likelihood[best] - likelihood["en"] < margin and _is_mostly_latin(prose) else best


def _is_plainly_english(prose: str) -> bool:
    words = _PLAIN_WORD.findall(prose)
    return sum(map(ordinary_words("en").__contains__, words)) >= max(_ENGLISH_WORDS, _ENGLISH_SHARE * len(words))


def _is_mostly_latin(prose: str) -> bool:
    return 2 * sum(letter < "\u0250" for letter in prose if letter.isalpha()) > sum(map(str.isalpha, prose))


class _Model(Struct):
    """py3langid's model, for the languages that are guessed."""

    languages: list[str]
    priors: memoryview
    weights: memoryview
    moves: memoryview  # of the automaton that finds a text's features
    rows: list[int]
    features: list[int]


@cache
def _identifier() -> Any:
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    def unpack() -> _Model:
        read = LanguageIdentifier.from_model_file(MODEL_FILE)
        read.set_languages(_GUESSED.split())
        priors, weights = np.ascontiguousarray(read.nb_pc, np.float32), np.ascontiguousarray(read.nb_ptc, np.float16)
        moves = np.asarray(read.tk_nextmove, np.uint32)
        return _Model(read.nb_classes, priors.data, weights.data, moves.data, list(read.tk_row), read.tk_output)

    model = unpacked("languages", (MODEL_DIR / MODEL_FILE).read_bytes() + _GUESSED.encode(), _Model, unpack)
    weights = np.frombuffer(model.weights, np.float16).reshape(-1, len(model.languages))
    priors = np.frombuffer(model.priors, np.float32)
    return LanguageIdentifier(
        weights, priors, model.languages, model.moves.cast("I"), model.features, tk_row=model.rows
    )

"""Parts of speech for English posts, from a conditional random field trained on tweets.

The tags are those of Gimpel et al. (2011). `engine.text.train_tagger` builds the model.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.text.frequency import MIN_FREQUENCY, word_frequency
from engine.text.memo import Memo
from engine.text.tokens import MAX_PARSED_LENGTH

MODEL = Path(__file__).with_name("tagger.crfsuite")

NOUNS = frozenset("N^SZ")  # common and proper, each also as a possessive
VERBS = frozenset("VLMY")  # alone, or contracted with a pronoun, a name or "there"

_WORD_OR_MARK = re.compile(r"[#@]?\w+(?:[-'’.,:]\w+)*|\S")
_REPEATS = re.compile(r"(.)\1\1+")


class Tagged(NamedTuple):
    """A word and its part of speech."""

    word: str
    tag: str


def tag_text(text: str) -> list[Tagged]:
    words = [word for chunk in text[:MAX_PARSED_LENGTH].split() for word in _words_of[chunk]]
    return list(map(Tagged, words, parts_of_speech(words)))


def tag_line(line: str) -> list[Tagged]:
    """Tag a line that has been cleaned of links and emoji. It needs no tweet tokenizer, which is slow to import."""
    words = _WORD_OR_MARK.findall(line[:MAX_PARSED_LENGTH])
    return list(map(Tagged, words, parts_of_speech(words)))


def parts_of_speech(words: Sequence[str], model: Path = MODEL) -> list[str]:
    tags: list[str] = _tagger(model).tag(features(words))
    return tags


def features(words: Sequence[str]) -> list[list[bytes]]:
    """Each word's own features, with those that its neighbours lend it."""
    rows = [_EDGE, *(_features_of["http" if "://" in word else word] for word in words), _EDGE]
    return [
        word.own + before.to_next + after.to_previous
        for before, word, after in zip(rows, rows[1:], rows[2:], strict=False)
    ]


class _WordFeatures(NamedTuple):
    own: list[bytes]
    to_next: list[bytes]
    to_previous: list[bytes]


def _word_features(word: str) -> _WordFeatures:
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    shape = re.sub(r"(.)\1+", r"\1", shape)[:6]
    plain = _REPEATS.sub(r"\1\1", word.lower().replace("’", "'"))
    if plain.startswith(("http", "www.")):
        plain = shape = "http"
    elif plain.startswith("@"):
        plain = shape = "@"
    lent = [f"w={plain}", f"shape={shape}", f"end={plain[-2:]}"]
    own = [*lent, f"size={min(len(plain), 8)}", *(f"end{n}={plain[-n:]}" for n in (1, 3, 4) if len(plain) > n)]
    own += [f"start{n}={plain[:n]}" for n in (1, 2, 3, 4) if len(plain) > n]
    if plain.isalpha():
        own += [f"{name}/{shape}" for name in (f"common={_commonness(plain)}", f"end={plain[-1]}")]
        own += (forms := _forms(plain))
        lent += forms
    return _WordFeatures(
        [name.encode() for name in own], [f"<{name}".encode() for name in lent], [f">{name}".encode() for name in lent]
    )


def _commonness(word: str) -> int:
    return round(math.log10(word_frequency(word, "en") / MIN_FREQUENCY))


def _forms(word: str) -> list[str]:
    """The endings that a word takes in English, which tell nouns from verbs even when training never met it."""
    base = word.removesuffix("s")
    roots = (base, base.removesuffix("e"), base + base[-1:])
    floor = max(word_frequency(word, "en") / 20, MIN_FREQUENCY)
    endings = ("s", "'s", "ed", "ing", "ly", "est")
    return [
        f"takes={ending}" for ending in endings if any(word_frequency(root + ending, "en") > floor for root in roots)
    ]


_EDGE = _WordFeatures([], [b"<edge"], [b">edge"])
_features_of = Memo(_word_features, limit=20_000)


def _split_chunk(chunk: str) -> list[str]:
    return _tokenizer()(chunk)


_words_of = Memo(_split_chunk, limit=100_000)


@cache
def _tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import TweetTokenizer

    tokenize: Callable[[str], list[str]] = TweetTokenizer(match_phone_numbers=False).tokenize
    return tokenize


@cache
def _tagger(model: Path) -> Any:
    """Open a model with CRFsuite itself. nltk's `CRFTagger` loads only models that are in nltk's own data folders."""
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger

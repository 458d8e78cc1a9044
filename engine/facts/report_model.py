"""The learned model that tells a report from talk: a logistic regression over a text's form, words and word pairs.

`tests/bench/train_reports.py` writes its weights, and docs/figures.md has its figures.
"""

import json
import math
import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, pairwise
from operator import itemgetter, mul
from pathlib import Path

from engine.facts.form import Form

WEIGHTS_FILE = Path(__file__).with_name("report_weights.json")
START = "^"  # stands before the first word, so that a pair can say how a text opens

# Training starts from these weights, and a language with too few labelled posts keeps them.
PRIOR = Form(
    start=0.3,
    terms=0.3,
    source=0.9,
    caution=0.2,
    personal=-1.3,
    feeling=-1.1,
    slang=-1.8,
    promo=-2.8,
    link=0.5,
    figure=0.3,
    addressed=-1.5,
    conversational=-0.9,
    nameless=-0.7,
    lower_case=-0.6,
    shouted=-0.7,
    exclamations=-0.8,
    question=-0.7,
    emoji=-0.8,
    tag_pile=-0.4,
    sales_pitch=-2.8,
)

_READ_WORDS = 30  # the posts that it learned from are no longer
_STEM_LENGTH = 5
_STEM_MARK = "-"
_stem: Callable[[str], str] = itemgetter(slice(_STEM_LENGTH))
_LINK = re.compile(r"https?://\S*")
_WORD = re.compile(r"[\w#@&]+")
_ONLY_WORDS = bytes(code if _WORD.match(chr(code)) else ord(" ") for code in range(256))

Pair = tuple[str, str]


class Model:
    """Weights in log odds, and the languages that they were learned for."""

    def __init__(self, languages: Iterable[str], form: Form, words: dict[str, float], pairs: dict[Pair, float]) -> None:
        self.languages = frozenset(languages)
        self.form = form
        self.words = words
        self.pairs = pairs
        self._stems = {key.removesuffix(_STEM_MARK): weight for key, weight in words.items() if key[-1] == _STEM_MARK}

    def score(self, form: Form, words: list[str], lang: str) -> float:
        """The chance that a text of this form and these words is a report."""
        if lang in self.languages:
            distinct, pairs = words_and_pairs(words)
            stems = map(_stem, distinct)
            weights = chain(map(self.words.get, distinct), map(self._stems.get, stems), map(self.pairs.get, pairs))
            odds = sum(map(mul, self.form, form)) + sum(filter(None, weights))
        else:
            odds = sum(map(mul, PRIOR, form))
        return round(1 / (1 + math.exp(-odds)), 3)


def split_words(text: str) -> list[str]:
    """A text's words, without its links. A hashtag or handle keeps its sign, so it is never taken for a word."""
    if "://" in text:
        text = _LINK.sub("", text)
    if text.isascii():  # the same words, three times as fast
        return text.encode().translate(_ONLY_WORDS).decode().split()
    return _WORD.findall(text)


def words_and_pairs(words: list[str]) -> tuple[Iterable[str], Iterable[Pair]]:
    """The distinct words with which a text begins, and their pairs of neighbours."""
    words = words[:_READ_WORDS]
    return dict.fromkeys(words), pairwise([START, *words])


def word_keys(word: str) -> tuple[str, ...]:
    """A word has a weight of its own, and shares that of its stem with its other forms."""
    return (word, _stem(word) + _STEM_MARK) if len(word) >= _STEM_LENGTH else (word,)


@cache
def shipped_model() -> Model:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    pairs = {(first, second): weight for first, row in stored["pairs"].items() for second, weight in row.items()}
    return Model(stored["languages"], Form(**stored["form"]), stored["words"], pairs)

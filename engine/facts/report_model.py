"""The learned model that tells a report from talk: a logistic regression over a text's form, words and word pairs.

`tests/bench/train_reports.py` writes its weights, and docs/reports.md has its figures.
"""

import json
import math
import re
from functools import cache
from itertools import pairwise, repeat
from operator import mul
from pathlib import Path
from typing import NamedTuple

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

_MAX_ODDS = 30.0  # a very long text must not overflow the exponential
_WORD = re.compile(r"://\S*|[#@&]\w+|([^\W\d_]+(?:'[a-z]+)?|\d+|[:?!\"])")

Phrase = str | tuple[str, str]


class Model(NamedTuple):
    """Weights in log odds, and the languages that they were learned for."""

    languages: frozenset[str]
    form: Form
    phrases: dict[Phrase, float]

    def score(self, form: Form, words: list[str], lang: str) -> float:
        """The chance that a text of this form and these words is a report."""
        if lang in self.languages:
            odds = sum(map(mul, self.form, form)) + math.fsum(map(self.phrases.get, phrases(words), repeat(0.0)))
        else:
            odds = sum(map(mul, PRIOR, form))
        return round(1 / (1 + math.exp(min(-odds, _MAX_ODDS))), 3)


def split_words(text: str) -> list[str]:
    """A text's words, numbers and telling punctuation, without its hashtags, handles and links."""
    return list(filter(None, _WORD.findall(text.replace("’", "'"))))


def phrases(words: list[str]) -> set[Phrase]:
    """The distinct words and pairs of neighbouring words."""
    return {*words, *pairwise([START, *words])}


@cache
def shipped_model() -> Model:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    weights: dict[Phrase, float] = stored["words"]
    weights.update((tuple(pair.split()), weight) for pair, weight in stored["pairs"].items())
    return Model(frozenset(stored["languages"]), Form(**stored["form"]), weights)

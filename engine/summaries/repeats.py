"""What a summary has said so far, so that it says nothing twice."""

import re
from typing import NamedTuple

from engine.stories.facts import SAME_FACT
from engine.summaries.summary import Point, Role
from engine.text.cues import Cue
from engine.text.folding import fold
from engine.text.gist import gist
from engine.text.words import words

SAME_WORDS = 0.6  # of the shorter point's words, stop words included
SAME_FIGURE = 0.3  # of its terms; much less is enough when both give the same large figure

_TELLING_FIGURE = re.compile(r"\d{3}|\d+(?:[.,]\d{3})+")


class _Telling(NamedTuple):
    words: frozenset[str]
    terms: frozenset[str]
    figures: frozenset[str]
    denies: bool


class Said:
    def __init__(self) -> None:
        self._tellings: list[_Telling] = []

    def add(self, point: Point) -> bool:
        """Note a point and return True, unless it repeats one. A denial does not repeat the claim that it quotes."""
        lang = point.post.lang
        said = gist(point.text, lang)
        new = _Telling(
            frozenset(fold(word.text) for word in words(point.text, lang) if word),
            frozenset(said.vector),
            frozenset(filter(_TELLING_FIGURE.fullmatch, said.figures)),
            point.role is Role.DENIAL or bool(said.cues & Cue.CONTRARY),
        )
        if any(_repeats(new, old) for old in self._tellings):
            return False
        self._tellings.append(new)
        return True


def _repeats(new: _Telling, old: _Telling) -> bool:
    return new.denies == old.denies and (
        len(new.words & old.words) > SAME_WORDS * min(len(new.words), len(old.words))
        or len(new.terms & old.terms) > (SAME_FIGURE if new.figures & old.figures else SAME_FACT) * len(new.terms)
    )

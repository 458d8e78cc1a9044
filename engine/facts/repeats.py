"""Whether a text repeats what has been said: in a story, in a summary, or to a chat."""

import re
from collections.abc import Iterable
from heapq import nlargest
from typing import NamedTuple

from engine.facts.analysis import TextFeatures, text_features
from engine.facts.claims import Claim, ClaimKey
from engine.text.lexicon import Cue
from engine.text.normalize import fold
from engine.text.terms import dot
from engine.text.words import words

SAME_FACT = 0.6  # a post with this share of its terms in an earlier one adds nothing to it
SAME_WORDS = 0.85  # and with this share, it is that post again
DISTINCTIVE_TERMS = 5  # with fewer, two people can well write the same thing on their own...
DISTINCTIVE_WORDS = 7  # ...though hardly letter for letter at this length

SAME_POINT_WORDS = 0.6  # of the shorter point's words, stop words included
SAME_FIGURE = 0.3  # of its terms; much less is enough when both give the same large figure

_TELLING_FIGURE = re.compile(r"\d{3}|\d+(?:[.,]\d{3})+")

# All the lines of a long story together hold nearly every word, so a new line is held against only some of them.
LATEST_COMPARED = 10
NEAREST_COMPARED = 2
MIN_UNSAID = 0.4  # the share of its weight that must be in none of those...
MIN_UNSAID_WITH_OLD_FIGURE = 0.6  # ...or this, if it gives a figure that has been told


def find_repeat(features: TextFeatures, earlier: Iterable[ClaimKey]) -> tuple[int, float] | None:
    """The place of the earlier claim that already states a post's fact, and how much of the post it holds.

    None does if the post brings a new figure or turns it round.
    """
    shared, size = frozenset(features.vector).intersection, len(features.vector) or 1
    best, best_share = None, 0.0
    for place, claim in enumerate(earlier):
        if (
            (share := len(shared(claim.terms)) / size) >= SAME_FACT
            and share > best_share
            and not revises(features, claim)
        ):
            best, best_share = place, share
    return None if best is None else (best, best_share)


def revises(features: TextFeatures, earlier: ClaimKey) -> bool:
    return features.cues & Cue.CONTRARY != earlier.contrary or not features.figures.issubset(earlier.figures)


class _PointWords(NamedTuple):
    words: frozenset[str]
    terms: frozenset[str]
    figures: frozenset[str]
    denies: bool


class SummarySoFar:
    """The points that a summary has made, so that it makes none twice."""

    def __init__(self) -> None:
        self._tellings: list[_PointWords] = []

    def add(self, text: str, lang: str, *, is_denial: bool) -> bool:
        """Note a point and return True, unless it repeats one. A denial does not repeat the claim that it quotes."""
        said = text_features(text, lang)
        new = _PointWords(
            frozenset(fold(word.text) for word in words(text, lang) if word),
            frozenset(said.vector),
            frozenset(filter(_TELLING_FIGURE.fullmatch, said.figures)),
            is_denial or bool(said.cues & Cue.CONTRARY),
        )
        if any(_repeats(new, old) for old in self._tellings):
            return False
        self._tellings.append(new)
        return True


def _repeats(new: _PointWords, old: _PointWords) -> bool:
    return new.denies == old.denies and (
        len(new.words & old.words) > SAME_POINT_WORDS * min(len(new.words), len(old.words))
        or len(new.terms & old.terms) > (SAME_FIGURE if new.figures & old.figures else SAME_FACT) * len(new.terms)
    )


def adds_to(claim: Claim, said: list[Claim]) -> bool:
    """Whether a line is more than a new mixture of what has been said of its story, which comes newest first."""
    known = {count for earlier in said for count in earlier.counts.items()}
    if not said or not known.issuperset(claim.counts.items()):
        return True
    nearest = nlargest(NEAREST_COMPARED, said, key=lambda earlier: dot(claim.features.vector, earlier.features.vector))
    used = {term for earlier in (*nearest, *said[:LATEST_COMPARED]) for term in earlier.features.vector}
    unsaid = sum(weight**2 for term, weight in claim.features.vector.items() if term not in used)
    return unsaid >= (MIN_UNSAID_WITH_OLD_FIGURE if claim.counts else MIN_UNSAID)

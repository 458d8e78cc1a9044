"""Whether a text repeats what has been said: in a story, in a summary, or to a chat."""

import math
from collections.abc import Iterable

from engine.facts.analysis import TextFeatures
from engine.facts.claims import Claim, ClaimKey, claim_of
from engine.facts.relations import Relation, relate
from engine.facts.sameness import Overlap
from engine.text.lexicon import ANY_TURN, Cue

SAME_FACT = 0.6  # a post with this share of its terms in an earlier one adds nothing to it
SAME_FACT_TRANSLATED = 0.45  # the same, in another language, where only some of the terms can be matched
SAME_WORDS = 0.85  # and with this share, it is that post again
DISTINCTIVE_TERMS = 5  # with fewer, two people can well write the same thing on their own...
DISTINCTIVE_WORDS = 7  # ...though hardly letter for letter at this length

SAME_FIGURE = 0.3  # of a point's weight; much less is enough when both give the same figure...
TELLING_FIGURE = 100  # ...of this size


def find_repeat(features: TextFeatures, earlier: Iterable[ClaimKey]) -> tuple[int, float] | None:
    """The place of the earlier claim that already states a post's fact, and how much of the post it holds.

    None does if the post brings a new figure or turns it round.
    """
    terms, size, sketch, lang = features.vector.keys(), len(features.vector) or 1, features.sketch, features.lang
    fewest = math.ceil(SAME_FACT * size)
    fewest_translated = math.ceil(SAME_FACT_TRANSLATED * size) if size >= DISTINCTIVE_TERMS else fewest
    unseen = size - sketch.bit_count()  # the terms that share a bit with another
    best, most = None, 0
    for place, claim in enumerate(earlier):
        needed = fewest if claim.lang == lang else fewest_translated
        if (sketch & claim.sketch).bit_count() + unseen < needed:
            continue
        if (shared := len(terms & claim.terms)) >= needed and shared > most and not revises(features, claim):
            best, most = place, shared
    return None if best is None else (best, most / size)


def revises(features: TextFeatures, earlier: ClaimKey) -> bool:
    is_turned = (features.cues ^ earlier.cues) & Cue.CONTRARY or features.cues & ANY_TURN & ~earlier.cues
    return bool(is_turned) or not features.figures.issubset(earlier.figures)


class SummarySoFar:
    """The points that a summary has made, so that it makes none twice."""

    def __init__(self) -> None:
        self._points: list[tuple[Claim, bool]] = []

    def add(self, text: str, lang: str, *, is_denial: bool) -> bool:
        """Note a point and return True, unless it repeats one. A denial does not repeat the claim that it quotes."""
        new = claim_of(text, lang)
        denies = is_denial or new.is_negative
        if any(denies == denied and _repeats(new, old) for old, denied in self._points):
            return False
        self._points.append((new, denies))
        return True


def _repeats(new: Claim, old: Claim) -> bool:
    """A summary has little room, so it also goes without a point that is new but mostly said."""
    if relate(old, new) is Relation.REPEAT:
        return True
    kept, said = Overlap(old, new, frozenset()).shares()
    shares_a_figure = any(float(key) >= TELLING_FIGURE for key in new.numbers & old.numbers)
    return max(kept, said) > SAME_FACT or (shares_a_figure and said > SAME_FIGURE)

"""Whether a line tells a reader anything, after all that they have been told."""

from collections.abc import Sequence
from heapq import nlargest

from engine.facts.claims import Claim
from engine.facts.counts import LOWERED, TOLLS, movement
from engine.facts.relations import Relation, relate
from engine.facts.urgency import has_untold_kind, read_happenings, related
from engine.text.lexicon import Cue
from engine.text.terms import Vector, dot

# All the lines of a long story together hold nearly every word, so a new line is held against only the nearest.
NEAREST = 20
MIN_UNSAID = 0.6  # the share of its weight that must be in none of those...
MIN_UNSAID_TRANSLATED = 0.75  # ...or this, when the nearest is in another language and not every word can be matched
# A reader who has lately had only a few lines on a subject can afford one more, so some new terms will do.
FEW_LINES = 5
NEW_TERMS = 5
YOUNG = 8  # lines; until a subject has had so many, any new figure is news


def is_news_after(claim: Claim, told: Sequence[Claim], lately: Sequence[Claim]) -> bool:
    """Whether a claim is more than a rewording or a new mixture of those told, and none of them overtakes it.

    One word is enough if it is a weighty kind of fact that has not been told lately, or a young story's new figure.
    """
    vector = claim.features.vector
    nearest = nlargest(NEAREST, told, key=lambda earlier: dot(vector, earlier.features.vector))
    if any(overtakes(earlier, claim) for earlier in nearest):
        return False
    known = {count for earlier in told for count in earlier.counts.items()}
    if any(count not in known for count in claim.counts.items() if count[0] in TOLLS):
        return True
    unsaid = set(vector).difference(*(earlier.features.vector for earlier in nearest))
    is_translated = bool(nearest) and nearest[0].lang != claim.lang
    if len(nearest) < YOUNG and claim.numbers.difference(*(earlier.numbers for earlier in nearest)):
        return True
    if len(lately) < FEW_LINES and len(unsaid) >= NEW_TERMS and not is_translated:
        return True
    if any(relate(earlier, claim) is Relation.REPEAT for earlier in nearest):
        return False
    said, *heard = (read_happenings(each.text, each.lang).terms for each in (claim, *lately))
    if has_untold_kind(said, related(said, heard)):
        return True
    return _share_of(unsaid, vector) > (MIN_UNSAID_TRANSLATED if is_translated else MIN_UNSAID)


def _share_of(unsaid: set[str], vector: Vector) -> float:
    """One shared name, such as a beat's town, says nothing, so the weightiest of the other terms is left out."""
    new = sum(weight**2 for term, weight in vector.items() if term in unsaid)
    repeated = sorted(weight**2 for term, weight in vector.items() if term not in unsaid)
    return new / (new + sum(repeated[:-1]) or 1)


def overtakes(told: Claim, late: Claim) -> bool:
    """Whether a claim is one that the reader knows better than: it was denied, or gives a toll that has since risen."""
    if told.features.cues & Cue.CONTRARY and relate(late, told) is Relation.DENIES:
        return True
    return gives_old_toll(late, told) and relate(late, told) is Relation.UPDATES


def gives_old_toll(late: Claim, told: Claim) -> bool:
    """Whether a claim has a lower toll than another and does not call it a correction. Only the missing often fall."""
    tolls = ((measure, value) for measure, value in late.counts.items() if measure in TOLLS and measure != "missing")
    is_lower = any(value < told.counts.get(measure, 0) for measure, value in tolls)
    return is_lower and movement(late.text, late.lang) != LOWERED

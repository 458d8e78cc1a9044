"""Whether a later text is ground for correcting an earlier one. A wrong correction is worse than a missed one."""

from collections.abc import Callable
from collections.abc import Set as AbstractSet
from enum import StrEnum

from engine.facts.claims import Claim, ClaimKey
from engine.facts.contradiction import denies, is_spelled_out
from engine.facts.counts import TOLLS, TOTALS
from engine.facts.denials import may_deny
from engine.facts.relations import Relation, relate
from engine.facts.repeats import SAME_FACT
from engine.facts.sameness import FEW_KEYS, SAME_SUBJECT, Overlap
from engine.facts.standing import Standing
from engine.text.lexicon import Cue, turn_bits

SHARED_TERMS = 2  # fewer can be had by any two posts about one town
PLAIN_NEWS = 0.75  # the news score from which a text may deny by a plain `not`

_NOT_A_REPORT = Cue.FEELING | Cue.SLANG | Cue.PROMO
_CALLING_OFF = turn_bits("cancel")
_TOLLS = turn_bits(*TOLLS)


class Change(StrEnum):
    """What has happened to a line since it was sent."""

    DENIED = "denied"
    FIGURE = "figure"
    DELETED = "deleted"


def may_revise(claim: ClaimKey) -> bool:
    """Whether a claim could revise any other."""
    return bool(claim.figures or claim.cues & (Cue.CONTRARY | _CALLING_OFF)) and not claim.cues & _NOT_A_REPORT


def could_revise(later: ClaimKey, claim: Claim) -> Callable[[ClaimKey], bool]:
    """A quick test of earlier claims, by their terms alone, that spares most the reading of their sentences."""
    terms, figures = frozenset(later.terms), frozenset(later.figures)
    negations = claim.negations if later.cues & Cue.CONTRARY else ()
    negated = frozenset(claim.parts[key].term for each in negations for key in each.covered)

    only_figures = not negations and not later.cues & _CALLING_OFF

    def is_open(earlier: ClaimKey) -> bool:
        if (only_figures and not earlier.figures) or not (shared := terms.intersection(earlier.terms)):
            return False
        is_toll = later.cues & earlier.cues & _TOLLS
        if len(shared & negated) + bool(is_toll and negated) >= SHARED_TERMS:
            return True
        if negations and not claim.denied_figures.isdisjoint(earlier.figures):
            return True
        if earlier.figures and not figures.issubset(earlier.figures):
            is_like = len(shared) >= SAME_SUBJECT * min(len(terms), len(earlier.terms))
            return bool(is_toll) or is_like or not shared.isdisjoint(TOTALS)
        return bool(later.cues & ~earlier.cues & _CALLING_OFF) and len(shared) >= SHARED_TERMS

    return is_open


def find_change(later: Claim, claim: Claim, background: AbstractSet[str]) -> Change | None:
    """Whether a later text denies a claim or changes its figure, so plainly that a reader who has both can see it."""
    shared = claim.keys & later.keys
    own = {key for key, part in later.parts.items() if not (part.kinds or part.number)}
    if own and own.isdisjoint(shared):
        return None  # they share only such words as `killed` and `blast`, and not its name, place or thing
    if claim.names and later.names and shared.isdisjoint(claim.names | later.names):
        return None  # each names its own place or person
    relation = relate(claim, later, background)
    if relation is Relation.DENIES:
        overlap = Overlap(claim, later, background)
        is_plain = any(is_spelled_out(each, claim) and denies(each, overlap) for each in later.negations)
        return Change.DENIED if is_plain else None
    return Change.FIGURE if relation is Relation.UPDATES else None


def is_credible_denial(later: Claim, claim: Claim, news: float, writers: int, standing: Standing) -> bool:
    """Most sentences with `not` are argument. One counts if it calls a claim false or says who does, if it turns the
    claim's own words round, or if a strong source's report is mainly that.
    """
    cues = later.features.cues
    if cues & Cue.DENIAL:
        return may_deny(cues, news, writers)
    is_unsure = cues & Cue.HEDGE and "rumour" not in later.kinds
    if claim.is_negative or news < PLAIN_NEWS or cues & Cue.PERSONAL or is_unsure:
        return False
    if min(subject_share(claim, later), subject_share(later, claim)) >= SAME_FACT:
        return True
    is_pointed = "rumour" in later.kinds or bool(later.denied_figures)
    is_main = is_pointed or any(later.share_in(each.covered) >= FEW_KEYS for each in later.negations)
    return is_main and (standing >= Standing.STRONG or may_deny(cues, news, writers))


def subject_share(claim: Claim, other: Claim) -> float:
    """How much of a claim's subject the other has."""
    return len(claim.subject & other.subject) / (len(claim.subject) or 1)

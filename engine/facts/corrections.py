"""Whether a later text is ground for correcting an earlier one."""

from collections.abc import Set as AbstractSet
from enum import StrEnum

from engine.facts.claims import Claim, ClaimKey
from engine.facts.counts import TOLLS
from engine.facts.denials import may_deny
from engine.facts.relations import Relation, relate
from engine.facts.repeats import SAME_FACT
from engine.text.lexicon import Cue, turn_bits

SHARED_TERMS = 2  # fewer can be had by any two posts about one town
SAME_SUBJECT = 0.5  # of a line's terms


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


def could_revise(later: ClaimKey, terms: frozenset[str], earlier: ClaimKey) -> bool:
    """A quick test that spares most pairs the reading of their sentences. `terms` are the later claim's."""
    is_refigured = bool(later.figures and earlier.figures) and not {*earlier.figures}.issuperset(later.figures)
    if is_refigured and later.cues & earlier.cues & _TOLLS:
        return not terms.isdisjoint(earlier.terms)
    if is_refigured or later.cues & ~earlier.cues & (Cue.CONTRARY | _CALLING_OFF):
        return len(terms.intersection(earlier.terms)) >= SHARED_TERMS
    return False


def find_change(later: Claim, claim: Claim, news: float, accounts: int, background: AbstractSet[str]) -> Change | None:
    """Whether a later text, of this news score and so many accounts, denies a claim or changes its figure."""
    shared = claim.keys & later.keys
    if all(later.parts[key].kinds or later.parts[key].number for key in shared):
        return None  # they share only such words as `killed` and `blast`, and no name, place or thing
    if claim.names and later.names and shared.isdisjoint(claim.names | later.names):
        return None  # each names its own place or person
    relation = relate(claim, later, background)
    if relation is Relation.DENIES:
        is_rewording = min(subject_share(claim, later), subject_share(later, claim)) >= SAME_FACT
        if not later.features.cues & Cue.DENIAL and subject_share(later, claim) < SAME_FACT:
            return None  # a plain `not` in a text that is mostly about something else
        return Change.DENIED if is_rewording or may_deny(later.features.cues, news, accounts) else None
    return Change.FIGURE if relation is Relation.UPDATES else None


def subject_share(claim: Claim, other: Claim) -> float:
    """How much of a claim's subject the other has."""
    return len(claim.subject & other.subject) / (len(claim.subject) or 1)

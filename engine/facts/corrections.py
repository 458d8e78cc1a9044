"""Whether a later text is ground for correcting a line that was sent."""

from enum import StrEnum

from engine.facts.claims import Claim
from engine.facts.denials import may_deny
from engine.facts.relations import Relation, relate
from engine.facts.repeats import SAME_FACT
from engine.text.lexicon import Cue

SHARED_TERMS = 2  # fewer can be had by any two posts about one town
SAME_SUBJECT = 0.5  # of a line's terms


class Change(StrEnum):
    """What has happened to a line since it was sent."""

    DENIED = "denied"
    FIGURE = "figure"
    DELETED = "deleted"


def find_change(later: Claim, claim: Claim, news: float, accounts: int, background: set[str]) -> Change | None:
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

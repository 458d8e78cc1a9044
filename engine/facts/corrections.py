"""Whether a later text denies a claim, or changes its figure."""

from enum import StrEnum
from itertools import dropwhile

from engine.facts import denials
from engine.facts.claims import Claim, subject_terms
from engine.facts.counts import TOLLS
from engine.facts.repeats import SAME_FACT
from engine.text.lexicon import Cue, text_cues

SHARED_TERMS = 2  # fewer can be had by any two posts about one town
SAME_SUBJECT = 0.5  # of a line's terms


class Change(StrEnum):
    """What has happened to a line since it was sent."""

    DENIED = "denied"
    FIGURE = "figure"
    DELETED = "deleted"


def find_change(later: Claim, claim: Claim, news: float, accounts: int, background: set[str]) -> Change | None:
    """Whether a later text, of this news score and so many accounts, denies a claim or changes its figure."""
    if "?" in later.text:
        return None
    if (
        later.features.cues & Cue.CONTRARY
        and not claim.features.cues & Cue.CONTRARY
        and _denies(later, claim, news, accounts)
    ):
        return Change.DENIED
    return Change.FIGURE if _changes_figure(later, claim, background) else None


def _denies(later: Claim, claim: Claim, news: float, accounts: int) -> bool:
    """Whether a text denies what the claim says, and not merely something about the same place."""
    is_outright = later.features.cues & Cue.DENIAL
    if not is_outright and _first_negated(later) not in claim.subject:
        return False
    if _is_rewording(later, claim):
        return True
    if not denials.may_deny(later.features.cues, news):
        return False
    said = denials.said_in(claim.text, claim.lang)
    scopes = denials.scopes_in(later.text, later.lang, accounts)
    covering = [scope for scope in scopes if denials.covers(said, scope)]
    return any((is_outright and len(scope) > 1) or _is_about(later, claim) for scope in covering)


def _first_negated(claim: Claim) -> str | None:
    """The term that follows a `not`."""
    after = dropwhile(lambda word: not text_cues(word, claim.lang) & Cue.NEGATION, claim.text.split())
    return next(iter(subject_terms(" ".join(after), claim.lang)), None)


def _changes_figure(later: Claim, claim: Claim, background: set[str]) -> bool:
    """Whether a text gives another figure for something that the claim counts.

    A story has one toll. Other counts, such as those held and those freed, must be given in like words.
    """
    changed = [measure for measure, value in later.counts.items() if claim.counts.get(measure, value) != value]
    if any(measure in TOLLS for measure in changed):
        return True
    if not _is_about(later, claim) or len((later.subject & claim.subject) - background) < SHARED_TERMS:
        return False
    old, new = claim.labelled_figures, later.labelled_figures
    return bool(changed) or any(old[label].isdisjoint(new[label]) for label in (old.keys() & new.keys()) - background)


def _is_about(later: Claim, claim: Claim) -> bool:
    return max(subject_share(claim, later), subject_share(later, claim)) >= SAME_SUBJECT


def _is_rewording(later: Claim, claim: Claim) -> bool:
    """The same sentence but for a figure or a negation."""
    return min(subject_share(claim, later), subject_share(later, claim)) >= SAME_FACT


def subject_share(claim: Claim, other: Claim) -> float:
    """How much of a claim's subject the other has."""
    return len(claim.subject & other.subject) / (len(claim.subject) or 1)

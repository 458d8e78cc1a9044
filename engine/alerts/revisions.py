"""Find the posts that deny a claim or change its figure, whatever their rank and whichever query they match."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from msgspec.structs import replace

from engine.alerts.claims import Claim, TermIndex, subject_terms
from engine.notices import Change
from engine.post import Post
from engine.stories.facts import SAME_FACT, revises
from engine.stories.ids import spell
from engine.stories.placements import Placement
from engine.stories.story import Headline
from engine.stories.support import credibility
from engine.summaries import denials, figures
from engine.summaries.counts import TOLLS
from engine.summaries.subjects import BACKGROUND
from engine.text.cues import Cue, text_cues
from engine.text.statements import statements

SHARED_TERMS = 2  # fewer can be had by any two posts about one town
SAME_SUBJECT = 0.5  # of a line's terms
CROWD = 3  # wordings; with fewer, no term is the background of the rest
SOURCED_WORTH = 2.0

_NOT_A_REPORT = Cue.FEELING | Cue.SLANG | Cue.PROMO


class Revision(NamedTuple):
    change: Change
    claim: Claim  # the line that says so
    post: Post  # whose words those are
    at: float  # when it was last collected


@dataclass(eq=False)
class _Report:
    """One wording that has a figure or a negation in it."""

    placement: Placement
    at: float
    accounts: set[str] = field(default_factory=set)

    @cached_property
    def whole(self) -> Claim:
        return self._saying(self.placement.post.words)

    @cached_property
    def statements(self) -> list[Claim]:
        """The one that reads best comes first."""
        found = statements(self.placement.post.text, self.placement.post.lang)
        return [self._saying(text) for text, _ in sorted(found, key=lambda statement: -statement.quality)]

    @property
    def worth(self) -> float:
        sourced = SOURCED_WORTH if self.whole.gist.cues & Cue.SOURCE else 1
        return len(self.accounts) * self.placement.news * credibility(self.placement.post.original.author) * sourced

    def _saying(self, text: str) -> Claim:
        placement = self.placement
        return Claim.of(Headline(text, placement.post.original, placement.development), spell(placement.story))


class Revisions:
    def __init__(self, placements: Iterable[Placement], story_id: Callable[[str], str]) -> None:
        reports: dict[str, _Report] = {}
        for placement in placements:
            if placement.news >= figures.LEAST_NEWS:
                report = reports.setdefault(placement.post.words, _Report(placement, 0))
                report.at = placement.post.at
                report.accounts.add(placement.post.account)
        pointed = sorted(filter(_may_revise, reports.values()), key=lambda report: -report.worth)
        self._index = TermIndex(pointed, lambda report: report.whole.subject)
        spread = Counter(term for report in pointed for term in report.whole.subject)
        self._background = {term for term, count in spread.items() if count >= max(BACKGROUND * len(pointed), CROWD)}
        self._story_id = story_id
        self._found: dict[int, list[Revision]] = {}

    def of(self, claim: Claim) -> list[Revision]:
        """The best borne out come first."""
        if claim.id not in self._found:
            related = self._index.sharing(claim.subject, SHARED_TERMS)
            self._found[claim.id] = [found for report in related if (found := self._revision(report, claim))]
        return self._found[claim.id]

    def _revision(self, report: _Report, claim: Claim) -> Revision | None:
        whole = report.whole
        if whole.post == claim.post or whole.posted_at < claim.posted_at or not revises(whole.gist, claim.fact):
            return None
        if self._story_id(whole.story) != self._story_id(claim.story) and _share(claim, whole) < SAME_SUBJECT:
            return None
        if not _change(whole, claim, report, self._background):
            return None
        for statement in report.statements:
            if change := _change(statement, claim, report, self._background):
                return Revision(
                    change, replace(statement, corrects=claim.id), report.placement.post.original, report.at
                )
        return None


def _may_revise(report: _Report) -> bool:
    said = report.whole.gist
    return bool(said.figures or said.cues & Cue.CONTRARY) and not said.cues & _NOT_A_REPORT


def _change(later: Claim, claim: Claim, report: _Report, background: set[str]) -> Change | None:
    if "?" in later.line.text:
        return None
    if later.gist.cues & Cue.CONTRARY and not claim.gist.cues & Cue.CONTRARY and _denies(later, claim, report):
        return Change.DENIED
    return Change.FIGURE if _changes_figure(later, claim, background) else None


def _denies(later: Claim, claim: Claim, report: _Report) -> bool:
    """It must deny what the claim says, and not merely something about the same place."""
    is_outright = later.gist.cues & Cue.DENIAL
    if not is_outright and _first_negated(later) not in claim.subject:
        return False
    if _is_rewording(later, claim):
        return True
    if not denials.may_deny(later.gist.cues, report.placement.news):
        return False
    said = denials.said_in(claim.line.text, claim.lang)
    scopes = denials.scopes_in(later.line.text, later.lang, len(report.accounts))
    covering = [scope for scope in scopes if denials.covers(said, scope)]
    return any((is_outright and len(scope) > 1) or _is_about(later, claim) for scope in covering)


def _first_negated(claim: Claim) -> str | None:
    """The term that follows a `not`."""
    after = dropwhile(lambda word: not text_cues(word, claim.lang) & Cue.NEGATION, claim.line.text.split())
    return next(iter(subject_terms(" ".join(after), claim.lang)), None)


def _changes_figure(later: Claim, claim: Claim, background: set[str]) -> bool:
    """A story has one toll. Other counts, such as those held and those freed, must be given in like words."""
    changed = [measure for measure, value in later.counts.items() if claim.counts.get(measure, value) != value]
    if any(measure in TOLLS for measure in changed):
        return True
    if not _is_about(later, claim) or len((later.subject & claim.subject) - background) < SHARED_TERMS:
        return False
    old, new = claim.labelled_figures, later.labelled_figures
    return bool(changed) or any(old[label].isdisjoint(new[label]) for label in (old.keys() & new.keys()) - background)


def _is_about(later: Claim, claim: Claim) -> bool:
    return max(_share(claim, later), _share(later, claim)) >= SAME_SUBJECT


def _is_rewording(later: Claim, claim: Claim) -> bool:
    """The same sentence but for a figure or a negation."""
    return min(_share(claim, later), _share(later, claim)) >= SAME_FACT


def _share(claim: Claim, other: Claim) -> float:
    """How much of a claim's subject the other has."""
    return len(claim.subject & other.subject) / (len(claim.subject) or 1)

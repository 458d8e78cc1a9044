"""Find the posts that deny a claim or change its figure, whatever their rank and whichever query they match."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from engine.facts.analysis import REPORT
from engine.facts.corrections import SAME_SUBJECT, SHARED_TERMS, Change, find_change, subject_share
from engine.facts.novelty import gives_old_toll
from engine.facts.repeats import revises
from engine.facts.standing import Standing, can_overturn, standing_behind
from engine.facts.support import credibility, is_stale_repost
from engine.ids import format_id
from engine.placements import Placement
from engine.post import Post
from engine.stories.filters import PostFilter
from engine.stories.models import Headline
from engine.telling.sent import SentHistory, SentLine, TermIndex, background_of
from engine.text.lexicon import Cue
from engine.text.statements import statements

SOURCED_WORTH = 2.0

_NOT_A_REPORT = Cue.FEELING | Cue.SLANG | Cue.PROMO


class Revision(NamedTuple):
    """A later post's denial of a sent line, or its new figure for one."""

    change: Change
    claim: SentLine  # the line that says so
    post: Post  # whose words those are
    at: float  # when it was last collected


@dataclass(eq=False)
class _PointedWording:
    """One wording that has a figure or a negation in it."""

    placement: Placement
    at: float
    accounts: set[str] = field(default_factory=set)

    @cached_property
    def whole(self) -> SentLine:
        return self._saying(self.placement.post.words)

    @cached_property
    def statements(self) -> list[SentLine]:
        """The one that reads best comes first."""
        found = statements(self.placement.post.text, self.placement.post.lang)
        return [self._saying(text) for text, _ in sorted(found, key=lambda statement: -statement.quality)]

    @property
    def worth(self) -> float:
        sourced = SOURCED_WORTH if self.whole.claim.features.cues & Cue.SOURCE else 1
        return len(self.accounts) * self.placement.news * credibility(self.placement.post.original.author) * sourced

    def _saying(self, text: str) -> SentLine:
        placement = self.placement
        return SentLine.of(Headline(text, placement.post.original, placement.development), format_id(placement.story))


class RevisionFinder:
    """An index of the posts of some slots that could revise a line."""

    def __init__(self, placements: Iterable[Placement], history: SentHistory) -> None:
        reports: dict[str, _PointedWording] = {}
        for placement in placements:
            if placement.news >= REPORT and not is_stale_repost(placement.post):
                report = reports.setdefault(placement.post.words, _PointedWording(placement, 0))
                report.at = placement.post.at
                report.accounts.add(placement.post.account)
        pointed = sorted(filter(_may_revise, reports.values()), key=lambda report: -report.worth)
        self._index = TermIndex(pointed, lambda report: report.whole.claim.subject)
        self._background = background_of([report.whole for report in pointed])
        developments = defaultdict(list)
        for report in pointed:
            developments[report.placement.development].append(report.placement)
        self._standing = cache(lambda development: standing_behind(developments[development]))
        self._history, self._story_id = history, history.story_id
        self._found: dict[int, list[Revision]] = {}

    def of(self, claim: SentLine) -> list[Revision]:
        """The revisions of a line, the best borne out first."""
        if claim.id not in self._found:
            related = self._index.sharing(claim.claim.subject, SHARED_TERMS)
            self._found[claim.id] = [found for report in related if (found := self._revision(report, claim))]
        return self._found[claim.id]

    def latest_figure(self, claim: SentLine, wanted: PostFilter) -> SentLine:
        """The line that gives a claim's figure as it now stands. That is the claim itself, unless it is overtaken."""
        seen = {claim.post}
        while True:
            later = (each for each in self.of(claim) if each.change is Change.FIGURE and each.claim.post not in seen)
            if not (revision := next((each for each in later if wanted.admits(each.post)), None)):
                return claim
            seen.add((claim := revision.claim).post)

    def _revision(self, report: _PointedWording, claim: SentLine) -> Revision | None:
        whole = report.whole
        if (
            whole.post == claim.post
            or whole.posted_at < claim.posted_at
            or not revises(whole.claim.features, claim.claim.key)
        ):
            return None
        if (
            self._story_id(whole.story) != self._story_id(claim.story)
            and subject_share(claim.claim, whole.claim) < SAME_SUBJECT
        ):
            return None
        standing = self._standing(whole.development)
        if not can_overturn(standing, claim.standing):
            return None
        # People go on writing an old figure, and anyone can contradict in a reply. Their number makes neither true.
        if whole.standing < Standing.STRONG and (
            report.placement.post.original.is_reply or gives_old_toll(whole.claim, claim.claim)
        ):
            return None
        change_by = partial(
            find_change,
            claim=claim.claim,
            news=report.placement.news,
            accounts=len(report.accounts),
            background={*self._background, *self._history.background(self._story_id(claim.story))},
        )
        if not change_by(whole.claim):
            return None
        for statement in report.statements:
            if change := change_by(statement.claim):
                return Revision(
                    change, replace(statement, corrects=claim.id), report.placement.post.original, report.at
                )
        return None


def _may_revise(report: _PointedWording) -> bool:
    said = report.whole.claim.features
    return bool(said.figures or said.cues & Cue.CONTRARY) and not said.cues & _NOT_A_REPORT

"""Find the words in which to correct a sent line, whatever their rank and whichever query they match."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from engine.facts.analysis import is_report
from engine.facts.corrections import Change, find_change
from engine.facts.support import credibility, is_stale_repost
from engine.ids import format_id
from engine.placements import Placement
from engine.post import Post
from engine.stories.filters import PostFilter
from engine.stories.models import Headline
from engine.telling.sent import SentHistory, SentLine
from engine.text.lexicon import Cue, text_cues
from engine.text.statements import statements_of

SOURCED_WORTH = 2.0


class Revision(NamedTuple):
    """A later post's denial of a sent line, or its new figure for one."""

    change: Change
    claim: SentLine  # the line that says so
    post: Post  # whose words those are
    at: float  # when it was last collected


@dataclass(eq=False)
class _RevisingWording:
    """One wording of a fact that revises others."""

    placement: Placement  # the latest
    accounts: set[str] = field(default_factory=set)

    @cached_property
    def statements(self) -> list[SentLine]:
        """The one that reads best comes first."""
        post, story = self.placement.post.original, format_id(self.placement.story)
        found = sorted(statements_of(post), key=lambda statement: -statement.quality)
        return [SentLine.of(Headline(text, post, self.placement.development), story) for text, _ in found]

    @property
    def worth(self) -> float:
        post = self.placement.post.original
        sourced = SOURCED_WORTH if text_cues(post.words, post.lang) & Cue.SOURCE else 1
        return len(self.accounts) * self.placement.news * credibility(post.author) * sourced


class RevisionFinder:
    """The posts of some slots, by the facts that their verdicts say they revise."""

    def __init__(self, placements: Iterable[Placement], history: SentHistory) -> None:
        wordings: dict[str, _RevisingWording] = {}
        for each in placements:
            if each.verdict.revises and is_report(each.post, each.news) and not is_stale_repost(each.post):
                wording = wordings.setdefault(each.post.words, _RevisingWording(each))
                wording.placement = each
                wording.accounts.add(each.post.account)
        self._revising: dict[int, list[_RevisingWording]] = defaultdict(list)
        for wording in sorted(wordings.values(), key=lambda wording: -wording.worth):
            for development in wording.placement.verdict.revises:
                self._revising[development].append(wording)
        self._history = history
        self._found: dict[int, list[Revision]] = {}

    def of(self, claim: SentLine) -> list[Revision]:
        """The revisions of a line, the best borne out first."""
        if claim.id not in self._found:
            revising = self._revising.get(claim.development, ())
            self._found[claim.id] = [found for wording in revising if (found := self._revision(wording, claim))]
        return self._found[claim.id]

    def latest_figure(self, claim: SentLine, wanted: PostFilter) -> SentLine:
        """The line that gives a claim's figure as it now stands. That is the claim itself, unless it is overtaken."""
        seen = {claim.post}
        while True:
            later = (each for each in self.of(claim) if each.change is Change.FIGURE and each.claim.post not in seen)
            if not (revision := next((each for each in later if wanted.admits(each.post)), None)):
                return claim
            seen.add((claim := revision.claim).post)

    def _revision(self, wording: _RevisingWording, claim: SentLine) -> Revision | None:
        """The verdict is on whole posts. A line is a part of one, so the two that are shown must bear it out."""
        placement = wording.placement
        background = self._history.background(self._history.story_id(claim.story))
        for statement in wording.statements:
            if change := find_change(statement.claim, claim.claim, background):
                post = placement.post
                return Revision(change, replace(statement, corrects=claim.id), post.original, post.at)
        return None

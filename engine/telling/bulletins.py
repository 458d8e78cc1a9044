"""Build one reader's next bulletin: what it has not been sent, and what bears on what it has."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest

from msgspec.structs import replace

from engine.facts.corrections import Change
from engine.facts.novelty import is_news_after
from engine.facts.urgency import RECALLED_SECONDS
from engine.notices import Bulletin, BulletinItem, Correction, Line, Occasion
from engine.placements import Placement
from engine.stories.models import Story
from engine.telling.corrections import Revision, RevisionFinder
from engine.telling.rankings import Candidate
from engine.telling.reader import Reader
from engine.telling.sent import SentHistory, SentLine

# The characters that a line's credit and a story's counts take, beside the words.
CREDIT_LENGTH, COUNTS_LENGTH = 60, 90


class BulletinBuilder:
    """Gathers one reader's next bulletin."""

    def __init__(self, reader: Reader, history: SentHistory) -> None:
        self.reader = reader
        self.has_more = False
        self._history = history
        self._items: dict[str, BulletinItem] = {}
        self._corrections: dict[str, Correction] = {}  # by the post that corrects, or was deleted
        self.claims: list[SentLine] = []  # all that it tells
        self.deleted: list[int] = []
        self._present: set[str] = set()  # see `Candidate.present`
        self._unjudged: set[str] = set()  # the posts that are sent whatever they say

    def __bool__(self) -> bool:
        return bool(self._items or self._corrections)

    def add_deletions(self) -> None:
        for number, claim in self._history.deleted.get(self.reader.id, ()):
            self.deleted.append(number)
            story = self._history.story_id(claim.story)
            self._corrections[claim.post] = Correction(Change.DELETED, story, claim.line.credit)

    def add_corrections(self, claims: Iterable[SentLine], revisions: RevisionFinder, since: float) -> None:
        """Correct each claim once. A correction is a claim in its turn, so a toll can go on rising."""
        for claim in claims:
            story = self._history.story_id(claim.story)
            if story in self.reader.muted_stories or self._history.has_had_correction(self.reader.id, claim):
                continue
            found = (revision for revision in revisions.of(claim) if revision.at >= since)
            if revision := next((each for each in found if self._is_worth_telling(each, story)), None):
                line, is_own = revision.claim.line, claim in self.claims
                correction = Correction(revision.change, story, claim.line.credit, claim.line.text, line, is_own)
                self._corrections.setdefault(revision.claim.post, correction)
                self.claims.append(replace(revision.claim, story=story))

    def correct_own_lines(self, revisions: RevisionFinder, since: float) -> None:
        """Check the lines of this very bulletin: put the latest figure for an overtaken one, and add any denial."""
        for claim in [claim for claim in self.claims if not claim.corrects and claim.post not in self._unjudged]:
            if (latest := revisions.latest_figure(claim, self.reader.post_filter)) is not claim:
                self._replace(claim, replace(latest, story=claim.story, corrects=0))
        self.add_corrections([claim for claim in self.claims if not claim.corrects], revisions, since)

    def _replace(self, old: SentLine, new: SentLine) -> None:
        """Put one line in the place of another, or in none if the reader has it already."""
        self.claims.remove(old)
        is_told = self._history.has_heard(self.reader.id, new) or any(map(new.repeats, self.claims))
        self.claims += [] if is_told else [new]
        if old.post in self._present:
            self._present.add(new.post)
        item = self._items[old.story]
        lines = (new.line if line == old.line else line for line in item.lines if line != old.line or not is_told)
        self._items[old.story] = item = replace(item, lines=tuple(lines))
        if not item.lines:
            del self._items[old.story]

    def add_stories(
        self, keys: Iterable[Iterator[Candidate]], most: int, most_lines: int, length: float = math.inf
    ) -> None:
        """Add up to `most` stories, while the bulletin is within a length in characters.

        Each subscription's best story comes before any one's second, so that a busy beat cannot bury a quiet one.
        """
        untold, most = [filter(self._has_news, candidates) for candidates in keys], len(self._items) + most
        for rank in zip_longest(*untold):
            for candidate in sorted(filter(None, rank), key=lambda candidate: -candidate.size):
                if len(self._items) < most or candidate.story in self._items:
                    self._add(candidate, most_lines, length)
                elif self._has_news(candidate):
                    self.has_more = True
            if len(self._items) == most or self._length() >= length:
                self.has_more = self.has_more or any(chain(*untold))  # ranking is slow, and one more is proof enough
                return

    def _length(self) -> int:
        return sum(len(claim.line.text) + CREDIT_LENGTH for claim in self.claims) + COUNTS_LENGTH * len(self._items)

    def add_turning_point(self, story: Story, placements: list[Placement], *, only_as_correction: bool) -> None:
        """Tell a turning point as a correction if it is one, and otherwise as a line, if it is news."""
        lead = story.headline.lead.key
        if revising := [each for each in placements if each.verdict.revises and each.post.original.key == lead]:
            revisions = RevisionFinder(revising, self._history)
            self.add_corrections(self._history.of_reader(self.reader.id), revisions, -math.inf)
        if not (self or only_as_correction):
            self.add_stories([iter([Candidate.of(story)])], 1, 1)

    def name_matches(self, stories: Mapping[str, set[str]]) -> None:
        """Record which subscriptions each story matched, given each subscription's stories."""
        for story, item in self._items.items():
            self._items[story] = replace(item, matched=tuple(query for query in stories if story in stories[query]))

    def bulletin(self, occasion: Occasion, start: float, end: float) -> Bulletin:
        items, corrections = tuple(map(self._arranged, self._items.values())), tuple(self._corrections.values())
        return Bulletin(occasion, self.reader.zone, start, end, items, corrections, self.has_more)

    def _arranged(self, item: BulletinItem) -> BulletinItem:
        """A story with its present state or else its headline first, and then its other lines as they happened."""

        def place(line: Line) -> float:
            return moment.timestamp() if (moment := line.credit.posted_at) else -math.inf

        known = [line for line in item.lines if line.credit.post in self._present]
        first = known or item.lines[:1]
        return replace(
            item,
            lines=(*first, *sorted((line for line in item.lines if line not in first), key=place)),
            known=tuple(line.credit.post for line in known),
            is_followed=item.story in self.reader.followed_stories,
        )

    def _add(self, candidate: Candidate, most_lines: int, length: float) -> None:
        story = candidate.story
        self._present |= candidate.present
        for claim in candidate.claims:
            if not self._is_new(claim, candidate):
                continue
            item = self._items.get(story) or replace(candidate.item, is_update=bool(self._heard_of(story)))
            if len(item.lines) >= most_lines or self._length() >= length:
                self.has_more = True
                return
            self._items[story] = replace(item, lines=(*item.lines, claim.line))
            self.claims.append(claim)
            if candidate.is_unjudged:
                self._unjudged.add(claim.post)

    def _has_news(self, candidate: Candidate) -> bool:
        return candidate.story not in self.reader.muted_stories and any(
            self._is_new(c, candidate) for c in candidate.claims
        )

    def _is_new(self, claim: SentLine, candidate: Candidate) -> bool:
        reader = self.reader.id
        if candidate.is_unjudged:
            return not self._history.has_had_post(reader, claim) and all(claim.post != c.post for c in self.claims)
        if self._history.has_heard(reader, claim) or any(map(claim.repeats, self.claims)):
            return False
        told = [*self.claims, *self._history.like(claim, reader)]
        lately = [earlier.claim for earlier in told if earlier.posted_at > claim.posted_at - RECALLED_SECONDS]
        return is_news_after(claim.claim, [earlier.claim for earlier in told], lately)

    def _is_worth_telling(self, revision: Revision, story: str) -> bool:
        claim = revision.claim
        if claim.post in self._corrections:  # it is being told already, and settles this claim too
            return True
        if not self.reader.post_filter.admits(revision.post):
            return False
        if self._history.has_heard(self.reader.id, claim) or any(map(claim.repeats, self.claims)):
            return False
        # People go on writing an old figure, and write the new one in many ways.
        figures = {figure for earlier in self._said_of(story) for figure in earlier.claim.features.figures}
        return revision.change is Change.DENIED or not claim.claim.features.figures <= figures

    def _heard_of(self, story: str) -> list[SentLine]:
        return self._history.of_story(self.reader.id, story)

    def _said_of(self, story: str) -> list[SentLine]:
        """The lines of a story that this reader has had or is about to get, the newest first."""
        return [claim for claim in reversed(self.claims) if claim.story == story] + self._heard_of(story)

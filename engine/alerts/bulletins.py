"""Build one destination's next bulletin: what it has not been sent, and what bears on what it has."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest

from msgspec.structs import replace
from sqlite_utils import Database

from engine.alerts.corrections import Revision, RevisionFinder
from engine.alerts.destinations import Destination
from engine.alerts.rankings import Candidate
from engine.alerts.sent import SentHistory, SentLine, record_sent
from engine.facts.corrections import Change
from engine.facts.repeats import adds_to
from engine.notices import Bulletin, BulletinItem, Correction, Occasion
from engine.store import destinations, outbox, sent_lines


class BulletinBuilder:
    """Gathers one destination's next bulletin, and then records it as sent."""

    def __init__(self, destination: Destination, history: SentHistory) -> None:
        self.destination = destination
        self.has_more = False
        self._history = history
        self._items: dict[str, BulletinItem] = {}
        self._corrections: dict[str, Correction] = {}  # by the post that corrects, or was deleted
        self._claims: list[SentLine] = []  # all that it tells
        self._deleted: list[int] = []

    def __bool__(self) -> bool:
        return bool(self._items or self._corrections)

    def add_deletions(self) -> None:
        for number, claim in self._history.deleted.get(self.destination.id, ()):
            self._deleted.append(number)
            story = self._history.story_id(claim.story)
            self._corrections[claim.post] = Correction(Change.DELETED, story, claim.line.credit)

    def add_corrections(self, claims: Iterable[SentLine], revisions: RevisionFinder, since: float) -> None:
        """Correct each claim once. A correction is a claim in its turn, so a toll can go on rising."""
        for claim in claims:
            story = self._history.story_id(claim.story)
            if story in self.destination.muted_stories or self._history.has_had_correction(self.destination.id, claim):
                continue
            found = (revision for revision in revisions.of(claim) if revision.at >= since)
            if revision := next((each for each in found if self._is_worth_telling(each, story)), None):
                correction = Correction(revision.change, story, claim.line.credit, claim.line.text, revision.claim.line)
                self._corrections.setdefault(revision.claim.post, correction)
                self._claims.append(replace(revision.claim, story=story))

    def correct_own_lines(self, revisions: RevisionFinder, since: float) -> None:
        """Correct the lines of this very bulletin, since one may be overtaken before it is even sent."""
        self.add_corrections([claim for claim in self._claims if not claim.corrects], revisions, since)

    def add_stories(self, keys: Iterable[Iterator[Candidate]], most: int, most_lines: int) -> None:
        """Each subscription's best story before any one's second, so that a busy beat cannot bury a quiet one."""
        untold = [filter(self._has_news, candidates) for candidates in keys]
        for rank in zip_longest(*untold):
            for candidate in sorted(filter(None, rank), key=lambda candidate: -candidate.size):
                if len(self._items) < most or candidate.story in self._items:
                    self._add(candidate, most_lines)
                elif self._has_news(candidate):
                    self.has_more = True
            if len(self._items) == most:
                self.has_more = self.has_more or any(chain(*untold))  # ranking is slow, and one more is proof enough
                return

    def name_matches(self, stories: Mapping[str, set[str]]) -> None:
        """Record which subscriptions each story matched, given each subscription's stories."""
        for story, item in self._items.items():
            self._items[story] = replace(item, matched=tuple(query for query in stories if story in stories[query]))

    def bulletin(self, occasion: Occasion, start: float, end: float) -> Bulletin:
        items, corrections = tuple(self._items.values()), tuple(self._corrections.values())
        return Bulletin(
            occasion, self.destination.preferences.tzinfo.key, start, end, items, corrections, self.has_more
        )

    def post(self, db: Database, occasion: Occasion, start: float, end: float, now: float) -> bool:
        """Put the bulletin in the outbox and record it as told, inside the caller's transaction.

        Returns False, and does neither, if the destination has meanwhile been removed or told something else.
        """
        if destinations.revision(db, self.destination.id) != self.destination.revision:
            return False
        if self:
            outbox.add(db, self.destination.id, self.bulletin(occasion, start, end))
            record_sent(db, self.destination.id, self._claims, now)
            sent_lines.remove(db, self.destination.id, self._deleted)
        return True

    def _add(self, candidate: Candidate, most_lines: int) -> None:
        story = candidate.story
        for claim in candidate.claims:
            if not self._is_new(claim, candidate):
                continue
            item = self._items.get(story) or replace(candidate.item, is_update=bool(self._heard_of(story)))
            if len(item.lines) == most_lines:
                self.has_more = True
                return
            self._items[story] = replace(item, lines=(*item.lines, claim.line))
            self._claims.append(claim)

    def _has_news(self, candidate: Candidate) -> bool:
        return candidate.story not in self.destination.muted_stories and any(
            self._is_new(c, candidate) for c in candidate.claims
        )

    def _is_new(self, claim: SentLine, candidate: Candidate) -> bool:
        destination_id = self.destination.id
        if candidate.is_followed:
            return not self._history.has_had_post(destination_id, claim) and all(
                claim.post != c.post for c in self._claims
            )
        if self._history.has_heard(destination_id, claim) or any(map(claim.repeats, self._claims)):
            return False
        return adds_to(claim.claim, [earlier.claim for earlier in self._said_of(candidate.story)])

    def _is_worth_telling(self, revision: Revision, story: str) -> bool:
        claim = revision.claim
        if claim.post in self._corrections:  # it is being told already, and settles this claim too
            return True
        if not self.destination.post_filter.admits(revision.post):
            return False
        if self._history.has_heard(self.destination.id, claim) or any(map(claim.repeats, self._claims)):
            return False
        # People go on writing an old figure, and write the new one in many ways.
        figures = {figure for earlier in self._said_of(story) for figure in earlier.claim.features.figures}
        return revision.change is Change.DENIED or not claim.claim.features.figures <= figures

    def _heard_of(self, story: str) -> list[SentLine]:
        return self._history.of_story(self.destination.id, story)

    def _said_of(self, story: str) -> list[SentLine]:
        """The lines of a story that this destination has had or is about to get, the newest first."""
        return [claim for claim in reversed(self._claims) if claim.story == story] + self._heard_of(story)

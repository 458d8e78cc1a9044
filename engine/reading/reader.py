"""Everything that a front end asks of the database while someone reads it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from engine.collection import Filtered, InMemory
from engine.desk import Desk
from engine.errors import InputError
from engine.progress import no_progress
from engine.query import Query
from engine.reading.breaking import Breaking
from engine.reading.calendar import Calendar
from engine.reading.clippings import Clippings
from engine.reading.entries import Entry, spark_of, time_span, trending
from engine.reading.holding import hold_order, still_stands
from engine.reading.marks import Marks
from engine.reading.ranks import Ranks
from engine.reading.scope import Scope
from engine.settings import Settings
from engine.sources.wire import Wire
from engine.store import pages, timeline
from engine.store.database import explained
from engine.store.marks import Mark
from engine.store.stored import Store
from engine.stories import ids
from engine.stories.dossier import Dossier
from engine.stories.ranking import rank_stories
from engine.stories.story import Headline, Story
from engine.stories.view import View
from engine.summaries.selection import SUMMARY_METHODS
from engine.summaries.summary import Summary
from engine.times import ALL_TIME

GLIMPSE = 200  # the newest matches of a search, shown while the rest are read
STEPS_BETWEEN_CHECKS = 50_000  # of SQLite's machine: a few milliseconds


class Page(NamedTuple):
    scope: Scope  # with its period as it was when the page was made
    entries: list[Entry]


class Reader:
    """It belongs to the thread that made it. An `archive` is a database to which nothing more will be added."""

    def __init__(self, path: Path, settings: Settings, *, archive: bool = False) -> None:
        self._store = Store(path)
        self._db = self._store.db
        self.marks = Marks(self._db)
        self._unmuted = Filtered(self._store, self.marks.post_filter)
        self._slot = settings.slot_seconds
        self._abandoned: Callable[[], bool] | None = None
        self.desk = Desk(self._unmuted, settings)
        self.calendar = Calendar(self._db, self._slot, archive=archive)
        self.breaking = Breaking(self._db, self._unmuted, self.marks)
        self._ranks = Ranks(self._store, self.desk, self.calendar, self._go_on)

    @cached_property
    def wire(self) -> Wire:
        return Wire(self._store.path, self.desk.settings)

    def close(self) -> None:
        if "wire" in vars(self):
            self.wire.close()
        self._store.close()

    @contextmanager
    def unless(self, abandoned: Callable[[], bool]) -> Iterator[None]:
        """Work whose reading stops, with an error, once nobody waits for it. A write is never cut short."""
        connection, self._abandoned = self._db.conn, abandoned
        connection.set_progress_handler(lambda: abandoned() and not connection.in_transaction, STEPS_BETWEEN_CHECKS)
        try:
            with explained(self._store.path):
                yield
        finally:
            connection.set_progress_handler(None, 0)
            self._abandoned = None

    def stamp(self) -> tuple[object, ...]:
        """While this stays the same, so does every page."""
        return pages.stamp(self._db)

    def stored_page(self, scope: Scope) -> Page | None:
        """The page, if it can be had without ranking."""
        scope = self.calendar.resolve(scope)
        entries = self._ranks.stored(scope) if scope.is_ranked else None
        return None if entries is None else Page(scope, self.marks.apply(entries))

    def page(self, scope: Scope, shown: Sequence[Entry] = ()) -> Page:
        """A scope's stories by rank, or in the order of those already `shown`."""
        scope = self.calendar.resolve(scope)
        if not scope.is_ranked:
            numbers = [ids.read(scope.story)] if scope.story else self.marks.stories(Mark.STAR)
            return Page(scope, self.whole_stories(numbers))
        entries = self.marks.apply(self._ranks.entries(scope))
        return Page(scope, hold_order(self._db, self.marks.apply(shown), entries) if shown else entries)

    def marked(self, page: Page) -> list[Entry]:
        """A page's entries with the marks that they have now."""
        return self.marks.apply(page.entries, with_muted=not page.scope.is_ranked)

    def still_stands(self, story: Story) -> bool:
        return still_stands(self._db, story)

    def nearby(self, scope: Scope, slots: int) -> list[Scope]:
        """The slots on either side that are worth ranking before they are asked for, the nearest first."""
        found: list[Scope] = []
        ends = {False: scope, True: scope} if scope.is_ranked else {}
        for _ in range(slots):
            ends = {later: step for later, end in ends.items() if (step := self.calendar.step(end, forward=later))}
            found += filter(self._ranks.is_kept, ends.values())
        return found

    def find(self, text: str, method: str) -> Scope:
        """The story with this id if there is one, and otherwise a search of everything."""
        if self._has_story(text):
            return Scope(method=method, story=text.strip().lower())
        return Scope(Query.parse(text), method=method)

    def is_new(self) -> bool:
        """Whether nothing has been collected or asked for yet."""
        return not self.wire.watching() and not any(self._store.latest(Query(), ALL_TIME.start, ALL_TIME.end, 1))

    def whole_stories(self, numbers: Sequence[int]) -> list[Entry]:
        """Each from its first post to its last, muted or not. Those with no posts left are passed over."""
        now = self.calendar.extent().end
        stories = [replace(story, rank=rank) for rank, story in enumerate(filter(None, map(self._whole, numbers)), 1)]
        entries = [Entry.of(trending(s, now, self._slot), spark_of(s.posts, *time_span([s]))) for s in stories]
        return self.marks.apply(entries, with_muted=True)

    def briefing(self) -> list[Story]:
        """The starred stories, each with all of its developments in time order."""
        starred = self.whole_stories(self.marks.stories(Mark.STAR))
        return [replace(entry.story, developments=tuple(self.desk.story(entry.id).timeline)) for entry in starred]

    def clippings(self, entry: Entry) -> Clippings:
        """All of a story's posts, whatever the scope in which it was found."""
        if entry.story.posts:
            return Clippings.of(list(self._unmuted.among(self._ranks.placements(entry.story))))
        return Clippings.of(self._unmuted.story(entry.number)[1])

    def developments(self, entry: Entry, clippings: Clippings) -> list[Headline]:
        """In the order in which they came. A long story takes seconds, far more than its posts do."""
        return Dossier(entry.number, tuple(clippings.placements), self._go_on).timeline if clippings.posts else []

    def glimpse(self, scope: Scope) -> Clippings:
        """The newest of a scope's posts, at once."""
        return Clippings.glimpse(list(self.desk.search(scope.query, self.calendar.resolve(scope).period, GLIMPSE)))

    def matches(self, scope: Scope) -> Clippings:
        """All of a scope's posts."""
        period = self.calendar.resolve(scope).period
        return Clippings.of(list(self._unmuted.tracked(scope.query, period.start, period.end)[0]))

    def summary(self, clippings: Clippings, sentences: int, method: str = SUMMARY_METHODS[0]) -> Summary:
        """Of posts that have already been read."""
        desk = Desk(InMemory(clippings.posts, no_progress), self.desk.settings)
        return desk.summarize(sentences=sentences, method=method)

    def summarize(self, subject: Entry | Scope, sentences: int, method: str) -> Summary:
        if isinstance(subject, Entry):
            return self.summary(self.clippings(subject), sentences, method)
        period = self.calendar.resolve(subject).period
        return self.desk.summarize(subject.query, period, sentences=sentences, method=method)

    def _go_on(self, task: str, done: int, total: int | None) -> None:
        if self._abandoned and self._abandoned():
            raise CancelledError

    def _has_story(self, story_id: str) -> bool:
        try:
            number = timeline.current_id(self._db, ids.read(story_id))
        except InputError:
            return False
        return timeline.has_posts(self._db, number)

    def _whole(self, number: int) -> Story | None:
        number, placements = self._unmuted.story(number)
        merged = [structs.replace(placement, story=number) for placement in placements]
        return next(rank_stories(merged, {}, View(Query(), ALL_TIME, None, None)), None)

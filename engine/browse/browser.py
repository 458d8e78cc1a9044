"""Everything that a front end asks of the database while someone reads it."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import structs

from engine import ids
from engine.browse.briefing import StarredBriefing
from engine.browse.calendar import Calendar
from engine.browse.marks import Marks
from engine.browse.pages import (
    ListedStory,
    PageRanker,
    StoryPage,
    keep_order,
    spark_of,
    still_stands,
    time_span,
    trending,
)
from engine.browse.posts import StoryPosts
from engine.browse.scope import Scope
from engine.browse.story_now import StoryNow, story_now
from engine.collect.wire import Wire
from engine.collection import Filtered, InMemory
from engine.desk import Desk
from engine.errors import InputError
from engine.facts.analysis import REPORT
from engine.placements import Placement, overtaken_among
from engine.post import Post
from engine.progress import no_progress
from engine.query import Query, search_terms_of
from engine.settings import Settings
from engine.store import pages, posts, stories, trusted
from engine.store.marks import Mark
from engine.store.store import Store
from engine.store.thread import DatabaseThread
from engine.stories.dossier import Dossier
from engine.stories.hindsight import Hindsight
from engine.stories.models import Story
from engine.stories.ranking import rank_stories
from engine.stories.view import View
from engine.summaries.models import Summary
from engine.summaries.summarize import counted_as_a_story
from engine.telling.breaking import next_alert
from engine.telling.reader import Reader, Subscription
from engine.telling.sent import ToldInMemory
from engine.telling.turning_points import WINDOW_SECONDS, RecentReports
from engine.times import ALL_TIME, UNDATED
from engine.trusted import Trusted, parse_handle
from engine.watchlist import parse_stored

NEWEST_SHOWN = 200  # the newest matches of a search, shown while the rest are read
LARGE_STORY = 300  # posts
FIRST_LOOK = 50  # the newest posts of a large story, which stand for it while the rest are read


class Breaking(NamedTuple):
    """A turning point of a watched beat."""

    beat: str
    story: Story
    at: float


class FirstLook(NamedTuple):
    """A large story by its newest posts, and by those that deny or update anything."""

    entry: ListedStory
    story_posts: StoryPosts
    now: StoryNow


class Browser:
    """One reader's view of a database. It belongs to the thread that made it.

    An `archive` is a database to which nothing more will be added.
    """

    def __init__(self, store: Store, settings: Settings, *, archive: bool = False) -> None:
        self._store = store
        self._db = self._store.db
        self.marks = Marks(self._db)
        self._unmuted = Filtered(self._store, self.marks.post_filter)
        self._slot = settings.slot_seconds
        self._announced = ToldInMemory(
            0, lambda story: ids.format_id(stories.current_id(self._db, ids.parse_id(story)))
        )
        self.desk = Desk(self._unmuted, settings)
        self.calendar = Calendar(self._db, self._slot, archive=archive)
        self.briefing = StarredBriefing(self._db, self._unmuted, self.desk, self._go_on)
        self._ranks = PageRanker(self._store, self.desk, self.calendar, self._go_on)

    @cached_property
    def wire(self) -> Wire:
        return Wire(self._store.path, self.desk.settings)

    def close(self) -> None:
        if "wire" in vars(self):
            self.wire.close()
        self._store.close()

    def breaking_news(self, now: float) -> Breaking | None:
        """The largest live turning point of a watched beat that has been neither announced nor muted."""
        if not (beats := self.wire.watching()):
            return None
        reports = self._unmuted.among(stories.live_reports(self._db, now - WINDOW_SECONDS, REPORT))
        entries = [(report, search_terms_of(report.post)) for report in reports]
        points = {
            beat: RecentReports(each for each, entry in entries if query.matches_entry(entry)).turning_points(now)
            for beat, query in zip(beats, map(parse_stored, beats), strict=True)
        }
        muted = frozenset(map(ids.format_id, self.marks.stories(Mark.MUTE)))
        reader = Reader(0, tuple(Subscription(n, beat, UNDATED) for n, beat in enumerate(beats)), muted_stories=muted)
        if not (alert := next_alert(reader, points, self._announced.history(), {}, now, self.desk.language)):
            return None
        self._announced.add(alert.builder.claims, now)
        return Breaking(alert.query, alert.story, now)

    def is_still_breaking(self, news: Breaking) -> bool:
        """Whether it is still watched and not muted, and has not been withdrawn, denied or overtaken."""
        story = news.story
        number = stories.current_id(self._db, ids.parse_id(story.id))
        if news.beat not in self.wire.watching() or number in self.marks.stories(Mark.MUTE):
            return False
        since = [row for row in posts.find(self._db, stories.in_story(number)) if row[1] >= story.posts[0].at]
        overtaken = overtaken_among(stories.placements(self._db, since))
        return story.headline.development not in overtaken and still_stands(self._db, story)

    def toggle_trust(self, post: Post) -> bool:
        """Trust whoever wrote a post's words, or stop trusting them. Returns whether they are now trusted."""
        if not post.writer:
            raise InputError("This post came without an author, so there is no one to trust.")
        listed = Trusted(self.desk.settings.trusted)
        is_trusted = parse_handle(post.writer) not in listed.with_stored(self._db).handles
        listed.change(self._db, post.writer, is_trusted=is_trusted)
        return is_trusted

    @classmethod
    def open(cls, path: Path, settings: Settings) -> Self:
        return cls(Store(path), settings)

    @classmethod
    def thread(cls, path: Path, settings: Settings, *, archive: bool) -> "DatabaseThread[Self]":
        """A thread that runs jobs on a browser of its own."""
        return DatabaseThread(path, partial(cls, settings=settings, archive=archive))

    def stamp(self) -> tuple[object, ...]:
        """A value that changes whenever any page may have."""
        return *pages.stamp(self._db), trusted.choices(self._db)

    def stored_page(self, scope: Scope) -> StoryPage | None:
        """The page, if it can be had without ranking."""
        scope = self.calendar.resolve(scope)
        entries = self._ranks.stored(scope) if scope.is_ranked else None
        return None if entries is None else StoryPage(scope, self.marks.apply(entries))

    def page(self, scope: Scope, shown: Sequence[ListedStory] = ()) -> StoryPage:
        """A scope's stories by rank, or in the order of those already `shown`."""
        scope = self.calendar.resolve(scope)
        if not scope.is_ranked:
            numbers = [ids.parse_id(scope.story)] if scope.story else self.marks.stories(Mark.STAR)
            return StoryPage(scope, self.whole_stories(numbers))
        entries = self.marks.apply(self._ranks.entries(scope))
        return StoryPage(scope, keep_order(self._db, self.marks.apply(shown), entries) if shown else entries)

    def marked(self, page: StoryPage) -> list[ListedStory]:
        """A page's entries with the marks that they have now."""
        return self.marks.apply(page.entries, with_muted=not page.scope.is_ranked)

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

    def whole_stories(self, numbers: Sequence[int]) -> list[ListedStory]:
        """These stories from their first post to their last, muted or not. Those with no posts left are passed over."""
        now = self.calendar.extent().end
        stories = [replace(story, rank=rank) for rank, story in enumerate(filter(None, map(self._whole, numbers)), 1)]
        entries = [ListedStory.of(trending(s, now, self._slot), spark_of(s.posts, *time_span([s]))) for s in stories]
        return self.marks.apply(entries, with_muted=True)

    def first_look(self, subject: ListedStory | str) -> FirstLook | None:
        """What can be shown at once of a listed story, or of the one with an id. None if all of it can."""
        asked = ids.parse_id(subject) if isinstance(subject, str) else subject.number
        number = stories.current_id(self._db, asked)
        rows = posts.find(self._db, stories.in_story(number))
        if len(rows) < LARGE_STORY or (isinstance(subject, ListedStory) and subject.story.posts):
            return None
        newest = rows[-FIRST_LOOK:]
        sample = sorted({*newest, *stories.verdicts_in(self._db, number)}, key=lambda row: row[1])
        placements = list(self._unmuted.among(stories.placements(self._db, sample)))
        if isinstance(subject, str):
            if not (story := self._as_one_story(number, placements)):
                return None
            subject = self.marks.apply([replace(ListedStory.of(story, ()), posts=len(rows))], with_muted=True)[0]
        if not (shown := [each.post for each in reversed(placements) if each.post.at >= newest[0][1]]):
            return None
        now = story_now(Hindsight(Dossier(number, tuple(placements), self.desk.language)), subject.story)
        return FirstLook(subject, StoryPosts.newest_only(shown), replace(now, known=(), whole=False))

    def story_posts(self, entry: ListedStory) -> StoryPosts:
        """All of a story's posts, whatever the scope in which it was found."""
        if entry.story.posts:
            return StoryPosts.of(list(self._unmuted.among(self._ranks.placements(entry.story))))
        return StoryPosts.of(self._unmuted.story(entry.number)[1])

    def hindsight(self, entry: ListedStory, story_posts: StoryPosts) -> Hindsight | None:
        """The whole story, if any of it is left. One of twibing's has a single slot, so the tracker's is read."""
        placements = self._unmuted.story(entry.number)[1] if entry.story.posts else story_posts.placements
        if not placements:
            return None
        return Hindsight(Dossier(entry.number, tuple(placements), self.desk.language, self._go_on))

    def newest_only(self, scope: Scope) -> StoryPosts:
        """The newest of a scope's posts, at once."""
        return StoryPosts.newest_only(
            list(self.desk.search(scope.query, self.calendar.resolve(scope).period, NEWEST_SHOWN))
        )

    def matches(self, scope: Scope) -> StoryPosts:
        """All of a scope's posts."""
        period = self.calendar.resolve(scope).period
        return StoryPosts.of(list(self._unmuted.tracked(scope.query, period.start, period.end)[0]))

    def summarize(self, subject: ListedStory | Scope, sentences: int, method: str) -> Summary:
        if isinstance(subject, ListedStory):
            told = self.story_posts(subject)
            desk = Desk(InMemory(told.posts, no_progress), self.desk.settings)
            return counted_as_a_story(desk.summarize(sentences=sentences, method=method), told.placements)
        period = self.calendar.resolve(subject).period
        return self.desk.summarize(subject.query, period, sentences=sentences, method=method)

    def _go_on(self, task: str, done: int, total: int | None) -> None:
        if self._store.is_abandoned():
            raise CancelledError

    def _has_story(self, story_id: str) -> bool:
        try:
            number = stories.current_id(self._db, ids.parse_id(story_id))
        except InputError:
            return False
        return stories.has_posts(self._db, number)

    def _whole(self, number: int) -> Story | None:
        return self._as_one_story(*self._unmuted.story(number))

    def _as_one_story(self, number: int, placements: list[Placement]) -> Story | None:
        merged = [structs.replace(placement, story=number) for placement in placements]
        return next(rank_stories(merged, {}, View(Query(), ALL_TIME, None, None, self.desk.language)), None)


BrowserThread = DatabaseThread[Browser]

"""A page of stories: rank it, store it once its period is closed, and update it without moving what is on screen."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine import ids
from engine.browse.calendar import Calendar
from engine.browse.scope import Scope
from engine.collect.ranked_slots import TOP, RankedSlots, ranking_version
from engine.desk import WHOLE_PERIOD, Desk
from engine.placements import Placement, id_at, main_story
from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.store import marks, pages, posts, problems, stories, trusted
from engine.store.store import Store
from engine.stories.models import Story, Trend
from engine.stories.view import STORY_METHODS
from engine.times import UNDATED, Period

SPARK_BARS = 8

UNRANKED = 0  # the rank of a story that is still shown though it has left the ranking


@dataclass(frozen=True, slots=True)
class ListedStory:
    """A story as a row of a page, with the shape of its volume and its marks."""

    story: Story  # without its posts, unless it is twibing's, whose stories cannot be looked up again
    number: int  # the tracker's story, under its id now; stars and mutes are kept by it
    posts: int
    spark: tuple[int, ...]
    unread: bool = True
    starred: bool = False

    @classmethod
    def of(cls, story: Story, spark: Sequence[int]) -> "ListedStory":
        """List one of the tracker's stories."""
        return cls(replace(story, posts=()), ids.parse_id(story.id), len(story.posts), tuple(spark))

    @property
    def id(self) -> str:
        return ids.format_id(self.number)

    @property
    def key(self) -> str:
        """What tells it from the other rows of a page. Twibing may find several stories where the tracker has one."""
        return self.story.id if self.story.posts else self.id

    @property
    def lines(self) -> set[int]:
        """What there is to read. A fact keeps its number through merges, so a story is unread again only with news."""
        return {
            line.development or ids.digest(line.lead.key) for line in (self.story.headline, *self.story.developments)
        }


class StoryPage(NamedTuple):
    """The stories of one scope."""

    scope: Scope  # with its period as it was when the page was made
    entries: list[ListedStory]


def spark_of(posts: Iterable[Post], first: float, last: float) -> tuple[int, ...]:
    """How some posts are spread between two times."""
    bars = [0] * SPARK_BARS
    for post in posts:
        if post.at > UNDATED:
            bars[min(int((post.at - first) / (last - first or 1) * SPARK_BARS), SPARK_BARS - 1)] += 1
    return tuple(bars)


def time_span(stories: Iterable[Story]) -> tuple[float, float]:
    """The time from the first dated post of some stories to the last."""
    times = [post.at for story in stories for post in story.posts if post.at > UNDATED]
    return min(times, default=UNDATED), max(times, default=UNDATED)


def trending(story: Story, until: float, slot: int) -> Story:
    """A story of a long period, with the trend of that period's end: a slot's length against the one before."""
    now = sum(post.at > until - slot for post in story.posts)
    before = sum(post.at > until - 2 * slot for post in story.posts) - now
    is_new = story.first_seen is None or story.first_seen.timestamp() > until - slot
    return replace(story, trend=Trend.of(is_new, now, max(before, 1)))


def keep_order(db: Database, shown: Sequence[ListedStory], ranked: Sequence[ListedStory]) -> list[ListedStory]:
    """Each story where it was, and newcomers below. One that has left the ranking stays while its words stand."""
    fresh = {entry.key: entry for entry in ranked}
    held = {}
    for entry in shown:
        if entry.key in fresh:
            held[entry.key] = fresh[entry.key]
        elif still_stands(db, entry.story):
            held[entry.key] = replace(entry, story=replace(entry.story, rank=UNRANKED, trend=Trend.FADING))
    return list((held | fresh).values())


def still_stands(db: Database, story: Story) -> bool:
    """Whether every post that it quotes is neither withdrawn nor edited."""
    quoted = {line.lead.key: line.lead.text for line in (story.headline, *story.developments, *story.other_languages)}
    return quoted == {key: post.text for key, (_, post) in posts.by_key(db, quoted).items()}


_decode = msgspec.msgpack.Decoder(list[ListedStory]).decode


class PageRanker:
    """Ranks pages, and stores those of closed periods."""

    def __init__(self, store: Store, desk: Desk, calendar: Calendar, progress: Progress) -> None:
        self._progress = progress
        self._db = store.db
        self._desk = desk
        self._calendar = calendar
        self._slot = desk.settings.slot_seconds
        self._store = store

    def stored(self, scope: Scope) -> list[ListedStory] | None:
        """The entries, if they can be had without ranking."""
        entries = self._stored_page(scope)
        return self._from_ranked_slot(scope) if entries is None else entries

    def _stored_page(self, scope: Scope) -> list[ListedStory] | None:
        body = pages.load(self._db, self._key(scope))
        return problems.decoded(self._db, _decode, body, "copy of a ranked page", "was ranked again") if body else None

    def is_kept(self, scope: Scope) -> bool:
        return scope.method == STORY_METHODS[0] and self._calendar.is_closed(scope.period)

    def entries(self, scope: Scope) -> list[ListedStory]:
        if (stored := self._stored_page(scope)) is not None:
            return stored
        if not self.is_kept(scope):
            return self._rank(scope)
        since = scope.period.start - SPARK_BARS * self._slot
        reservation = pages.reserve(self._db, self._key(scope), since, scope.period.end)
        entries = self._from_ranked_slot(scope) or self._rank(scope)
        pages.fill(self._db, reservation, msgspec.msgpack.encode(entries))
        return entries

    def placements(self, story: Story) -> list[Placement]:
        """The tracker's findings about the posts of a story that twibing found."""
        stored = posts.by_key(self._db, [post.key for post in story.posts]).values()
        rows = sorted(((row, post.at) for row, post in stored), key=lambda row: row[1])
        return list(stories.placements(self._db, rows))

    def _key(self, scope: Scope) -> str:
        """A stored page's key: everything but the posts that a page depends on."""
        asked = [str(scope.query), scope.period.start, scope.period.end, scope.method, self._desk.language]
        authors = [marks.muted_authors(self._db, marks.TERMINAL), ids.digest(json.dumps(trusted.choices(self._db)))]
        return json.dumps([ranking_version(), self._slot, *authors, *asked])

    def _from_ranked_slot(self, scope: Scope) -> list[ListedStory] | None:
        """The entries from what an import has ranked, if the reader sees all of that slot's posts."""
        is_whole_slot = scope.method == STORY_METHODS[0] and not scope.query and self._calendar.is_slot(scope.period)
        if not is_whole_slot or marks.muted_authors(self._db, marks.TERMINAL):
            return None
        if (kept := RankedSlots(self._store, self._slot, self._desk.language).kept(scope.period.start, TOP)) is None:
            return None
        entries = [ListedStory(story, ids.parse_id(story.id), len(rows), ()) for story, rows in kept]
        return self._with_recent_volumes(entries, scope.query, scope.period)

    def _rank(self, scope: Scope) -> list[ListedStory]:
        is_slot = self._calendar.is_slot(scope.period)
        slot = None if is_slot else WHOLE_PERIOD
        stories = []
        for story in self._desk.stories(scope.query, scope.period, slot=slot, top=TOP, method=scope.method):
            self._progress("Ranking", story.rank, TOP)
            stories.append(story)
        first, last = time_span(stories)
        if not is_slot:
            stories = [trending(story, last, self._slot) for story in stories]
        if scope.method != STORY_METHODS[0]:
            return [entry for story in stories if (entry := self._adopted(story, spark_of(story.posts, first, last)))]
        if is_slot:
            entries = [ListedStory.of(story, ()) for story in stories]
            return self._with_recent_volumes(entries, scope.query, scope.period)
        return [ListedStory.of(story, spark_of(story.posts, first, last)) for story in stories]

    def _with_recent_volumes(self, entries: list[ListedStory], query: Query, slot: Period) -> list[ListedStory]:
        """Each entry with its story's posts in this slot and the few before it."""
        start = slot.end - SPARK_BARS * self._slot
        successors = stories.successors(self._db, start, slot.end)
        sparks = {entry.number: [0] * (SPARK_BARS - 1) + [entry.posts] for entry in entries}
        listed = {each: now for each in (*sparks, *successors) if (now := id_at(each, successors, slot.end)) in sparks}
        counts = stories.posts_per_story_and_step(self._db, list(listed), query, start, self._slot, SPARK_BARS - 1)
        for story, step, count in counts:
            sparks[listed[story]][step] += count
        return [replace(entry, spark=tuple(sparks[entry.number])) for entry in entries]

    def _adopted(self, story: Story, spark: tuple[int, ...]) -> ListedStory | None:
        """One of twibing's stories, filed under the tracker's story that has most of its posts."""
        number = main_story(placement.story for placement in self.placements(story))
        return ListedStory(story, number, len(story.posts), spark) if number else None

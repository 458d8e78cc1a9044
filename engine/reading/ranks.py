"""Rank a scope's stories, and keep the ranks of closed periods in the database."""

import json
from collections import Counter
from functools import cache
from importlib.metadata import version

import msgspec

from engine.desk import WHOLE_PERIOD, Desk
from engine.progress import Progress
from engine.query import Query
from engine.reading.calendar import Calendar
from engine.reading.entries import SPARK_BARS, Entry, spark_of, time_span, trending
from engine.reading.scope import Scope
from engine.store import marks, pages, posts, problems, timeline, volumes
from engine.store.stored import Store
from engine.stories import ids
from engine.stories.placements import Placement, id_at
from engine.stories.story import Story
from engine.times import Period

TOP = 25  # stories on a page: what a tall terminal shows


_decode = msgspec.msgpack.Decoder(list[Entry]).decode


class Ranks:
    def __init__(self, store: Store, desk: Desk, calendar: Calendar, progress: Progress) -> None:
        self._progress = progress
        self._db = store.db
        self._desk = desk
        self._calendar = calendar
        self._slot = desk.settings.slot_seconds

    def stored(self, scope: Scope) -> list[Entry] | None:
        body = pages.load(self._db, self._key(scope))
        return problems.decoded(self._db, _decode, body, "copy of a ranked page", "was ranked again") if body else None

    def is_kept(self, scope: Scope) -> bool:
        return scope.method == "tracker" and self._calendar.is_closed(scope.period)

    def entries(self, scope: Scope) -> list[Entry]:
        if (stored := self.stored(scope)) is not None:
            return stored
        if not self.is_kept(scope):
            return self._rank(scope)
        since = scope.period.start - SPARK_BARS * self._slot
        reservation = pages.reserve(self._db, self._key(scope), since, scope.period.end)
        entries = self._rank(scope)
        pages.fill(self._db, reservation, msgspec.msgpack.encode(entries))
        return entries

    def placements(self, story: Story) -> list[Placement]:
        """The tracker's findings about the posts of a story that twibing found."""
        stored = posts.by_key(self._db, [post.key for post in story.posts]).values()
        rows = sorted(((row, post.at) for row, post in stored), key=lambda row: row[1])
        return list(timeline.placements(self._db, rows))

    def _key(self, scope: Scope) -> str:
        """Everything but the posts that a page depends on."""
        asked = [str(scope.query), scope.period.start, scope.period.end, scope.method]
        return json.dumps([_release(), self._slot, marks.muted_authors(self._db, marks.TERMINAL), *asked])

    def _rank(self, scope: Scope) -> list[Entry]:
        is_slot = self._calendar.is_slot(scope.period)
        slot = None if is_slot else WHOLE_PERIOD
        stories = []
        for story in self._desk.stories(scope.query, scope.period, slot=slot, top=TOP, method=scope.method):
            self._progress("Ranking", story.rank, TOP)
            stories.append(story)
        first, last = time_span(stories)
        if not is_slot:
            stories = [trending(story, last, self._slot) for story in stories]
        if scope.method != "tracker":
            return [entry for story in stories if (entry := self._adopted(story, spark_of(story.posts, first, last)))]
        if is_slot:
            sparks = self._recent_volumes(stories, scope.query, scope.period)
            return [Entry.of(story, sparks[story.id]) for story in stories]
        return [Entry.of(story, spark_of(story.posts, first, last)) for story in stories]

    def _recent_volumes(self, stories: list[Story], query: Query, slot: Period) -> dict[str, list[int]]:
        """Each story's posts in this slot and the few before it."""
        start = slot.end - SPARK_BARS * self._slot
        successors = timeline.successors(self._db, start, slot.end)
        sparks = {story.id: [0] * (SPARK_BARS - 1) + [len(story.posts)] for story in stories}
        names = {ids.read(story.id): story.id for story in stories}
        for story, step, count in volumes.per_story_and_step(self._db, query, start, self._slot, SPARK_BARS - 1):
            if name := names.get(id_at(story, successors, slot.end)):
                sparks[name][step] += count
        return sparks

    def _adopted(self, story: Story, spark: tuple[int, ...]) -> Entry | None:
        """One of twibing's stories, filed under the tracker's story that has most of its posts."""
        homes = Counter(placement.story for placement in self.placements(story))
        return Entry(story, homes.most_common(1)[0][0], len(story.posts), spark) if homes else None


@cache
def _release() -> str:
    return version("wiredesk")

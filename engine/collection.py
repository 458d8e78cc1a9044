"""Where a desk's posts come from: the database, or files held in memory."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Protocol

from engine.errors import InputError
from engine.helper import ALONE, Helper
from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.stories import ids
from engine.stories.dossier import Dossier
from engine.stories.placements import ARCHIVE, ClosedSlot, Merge, Placement, Successors, id_at
from engine.stories.tracker import Tracker


class Collection(Protocol):
    """Each method covers the matching posts from `start` up to, and not including, `end`."""

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        """Oldest first."""

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        """Newest first."""

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], Successors]:
        """The posts' places in their stories, oldest first, and the merges of the slots that they have reached."""

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        """The id that a story has after its merges, and all of its posts' places, oldest first."""

    def close(self) -> None: ...


def find_story(collection: Collection, story_id: str, slot: int) -> Dossier:
    number, placements = collection.story(ids.read(story_id), slot)
    if not placements:
        raise InputError(f"There is no story '{story_id}' here; `wiredesk stories` shows each one's id.")
    return Dossier(number, tuple(placements))


class InMemory:
    def __init__(self, posts: Iterable[Post], progress: Progress, helper: Helper = ALONE) -> None:
        distinct: dict[str, Post] = {}
        for post in posts:
            distinct.setdefault(post.key, post)
        self._posts = list(distinct.values())
        del distinct
        self._posts.sort(key=lambda post: post.order)
        self._progress = progress
        self._helper = helper
        self._tracked: dict[int, tuple[list[ClosedSlot], dict[int, Merge]]] = {}  # by the length of a slot

    def close(self) -> None:
        self._posts, self._tracked = [], {}

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        return filter(query.matches, self._between(start, end))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        return islice(filter(query.matches, reversed(self._between(start, end))), limit)

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], Successors]:
        """Stories are found among all posts from the first on, so a query or period changes no story's id."""
        slots, successors = self._tracked.get(slot) or (None, {})
        closed = takewhile(lambda closed: closed.start < end, slots or self._track(slot, successors))
        placements = chain.from_iterable(each.placements for each in closed)
        return (p for p in placements if start <= p.post.at < end and query.matches(p.post)), successors

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        found, successors = self.tracked(Query(), -math.inf, math.inf, slot)
        placements = list(found)
        current = id_at(story, successors, math.inf)
        return current, [each for each in placements if id_at(each.story, successors, math.inf) == current]

    def _track(self, slot: int, successors: dict[int, Merge]) -> Iterator[ClosedSlot]:
        """Slots are given as they close, so that ranking can go on beside. A whole run is kept for the next caller."""
        slots, done = [], 0
        for closed in Tracker(ARCHIVE).track(self._posts, slot, self._helper):
            slots.append(closed)
            successors |= {merge.story: merge for merge in closed.merges}
            self._progress("Finding stories", done := done + len(closed.placements), len(self._posts))
            yield closed
        self._tracked[slot] = slots, successors

    def _between(self, start: float, end: float) -> list[Post]:
        first, last = (bisect_left(self._posts, at, key=lambda post: post.at) for at in (start, end))
        return self._posts[first:last]

"""Where a desk's posts come from: the database, or files held in memory."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol

from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.stories.tracker import ARCHIVE, Merge, Placement, Tracker, id_at


class Collection(Protocol):
    """Each method covers the matching posts from `start` up to, and not including, `end`."""

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        """Oldest first."""

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        """Newest first."""

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], list[Merge]]:
        """The posts' places in their stories, oldest first, and the merges of stories."""

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        """The id that a story has after its merges, and all of its posts' places, oldest first."""

    def close(self) -> None: ...


class InMemory:
    def __init__(self, posts: Iterable[Post], progress: Progress) -> None:
        distinct: dict[str, Post] = {}
        for post in posts:
            distinct.setdefault(post.key, post)
        self._posts = list(distinct.values())
        del distinct
        self._posts.sort(key=lambda post: post.order)
        self._progress = progress

    def close(self) -> None:
        self._posts = []

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        return filter(query.matches, self._between(start, end))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        return islice(filter(query.matches, reversed(self._between(start, end))), limit)

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], list[Merge]]:
        """Stories are found among all posts from the first on, so a query or period changes no story's id."""
        placements: list[Placement] = []
        merges: list[Merge] = []
        done = 0
        for closed in Tracker(ARCHIVE).track(self._posts, slot):
            if closed.start >= end:
                break
            placements += [p for p in closed.placements if start <= p.post.at < end and query.matches(p.post)]
            merges += closed.merges
            self._progress("Finding stories", done := done + len(closed.placements), len(self._posts))
        return iter(placements), merges

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        placements, merges = self.tracked(Query(), -math.inf, math.inf, slot)
        successors = {merge.story: merge for merge in merges}
        current = id_at(story, successors, math.inf)
        return current, [
            placement for placement in placements if id_at(placement.story, successors, math.inf) == current
        ]

    def _between(self, start: float, end: float) -> list[Post]:
        first, last = (bisect_left(self._posts, at, key=lambda post: post.at) for at in (start, end))
        return self._posts[first:last]

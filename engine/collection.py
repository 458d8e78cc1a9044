"""Where a desk's posts come from: the database, or files held in memory."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Protocol

from engine import ids
from engine.errors import InputError
from engine.parallel import IN_PROCESS, ParallelMap
from engine.placements import ARCHIVE, ClosedSlot, Merge, Placement, Successors, id_at
from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.stories.dossier import Dossier
from engine.stories.filters import PostFilter
from engine.stories.tracker import Tracker


class Collection(Protocol):
    """Each method covers the matching posts from `start` up to, and not including, `end`."""

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        """The posts, oldest first."""

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        """The posts, newest first."""

    def tracked(
        self, query: Query, start: float, end: float, *, with_revisions: bool = False
    ) -> tuple[Iterator[Placement], Successors]:
        """The posts' places in their stories, oldest first, and the merges of the slots that they have reached.

        `with_revisions` adds posts that do not match: at least those that deny or update any fact.
        """

    def story(self, story: int) -> tuple[int, list[Placement]]:
        """The id that a story has after its merges, and all of its posts' places, oldest first."""

    def close(self) -> None: ...


def find_story(collection: Collection, story_id: str, language: str | None = None) -> Dossier:
    number, placements = collection.story(ids.parse_id(story_id))
    if not placements:
        raise InputError(f"There is no story '{story_id}' here; `wiredesk stories` shows each one's id.")
    return Dossier(number, tuple(placements), language)


class InMemory:
    """Posts from files, whose stories are found when they are first asked for."""

    def __init__(self, posts: Iterable[Post], progress: Progress, parallel: ParallelMap = IN_PROCESS) -> None:
        from engine.formats.networks.feed_ids import KnownArticles

        distinct: dict[str, Post] = {}
        known = KnownArticles()
        for post in posts:
            if not post.is_article:
                distinct.setdefault(post.key, post)
            elif (version := known.identified(post)).version_at >= distinct.get(version.key, version).version_at:
                distinct[version.key] = version
        self._posts = list(distinct.values())
        del distinct, known
        self._posts.sort(key=lambda post: post.order)
        self._progress = progress
        self._parallel = parallel
        self._tracked: tuple[list[ClosedSlot], dict[int, Merge]] | None = None

    def close(self) -> None:
        self._posts, self._tracked = [], None

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        return filter(query.matches, self._between(start, end))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        return islice(filter(query.matches, reversed(self._between(start, end))), limit)

    def tracked(
        self, query: Query, start: float, end: float, *, with_revisions: bool = False
    ) -> tuple[Iterator[Placement], Successors]:
        """Stories are found among all posts from the first on, so a query or period changes no story's id."""
        slots, successors = self._tracked or (None, {})
        closed = takewhile(lambda closed: closed.start < end, slots or self._track(successors))
        placements = chain.from_iterable(each.placements for each in closed)
        query = Query() if with_revisions else query
        if not query and (start, end) == (-math.inf, math.inf):
            return placements, successors
        return (p for p in placements if start <= p.post.at < end and query.matches(p.post)), successors

    def story(self, story: int) -> tuple[int, list[Placement]]:
        found, successors = self.tracked(Query(), -math.inf, math.inf)
        placements = list(found)
        current = id_at(story, successors, math.inf)
        return current, [each for each in placements if id_at(each.story, successors, math.inf) == current]

    def _track(self, successors: dict[int, Merge]) -> Iterator[ClosedSlot]:
        """Run the tracker.

        Slots are given as they close, so that ranking can go on beside. A whole run is kept for the next caller.
        """
        slots, done = [], 0
        for closed in Tracker(ARCHIVE).track(self._posts, self._parallel):
            slots.append(closed)
            successors |= {merge.story: merge for merge in closed.merges}
            self._progress("Finding stories", done := done + len(closed.placements), len(self._posts))
            yield closed
        self._tracked = slots, successors

    def _between(self, start: float, end: float) -> list[Post]:
        first, last = (bisect_left(self._posts, at, key=lambda post: post.at) for at in (start, end))
        return self._posts[first:last]


class Filtered:
    """Another collection, without the posts that a reader does not want. The filter is asked for at each reading."""

    def __init__(self, whole: Collection, current_filter: Callable[[], PostFilter]) -> None:
        self._whole = whole
        self._current_filter = current_filter

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        return filter(self._current_filter().admits, self._whole.posts(query, start, end))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        wanted = self._current_filter()
        found = self._whole.latest(query, start, end, limit if wanted.admits_all else None)
        return islice(filter(wanted.admits, found), limit)

    def tracked(
        self, query: Query, start: float, end: float, *, with_revisions: bool = False
    ) -> tuple[Iterator[Placement], Successors]:
        placements, successors = self._whole.tracked(query, start, end, with_revisions=with_revisions)
        return self.among(placements), successors

    def story(self, story: int) -> tuple[int, list[Placement]]:
        number, placements = self._whole.story(story)
        return number, list(self.among(placements))

    def among(self, placements: Iterable[Placement]) -> Iterator[Placement]:
        wanted = self._current_filter()
        return (placement for placement in placements if wanted.admits(placement.post))

    def close(self) -> None:
        self._whole.close()

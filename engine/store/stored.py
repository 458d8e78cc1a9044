"""The database as a collection of posts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from engine.helper import Helper
from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.store import backlog, posts, timeline
from engine.store.database import explained, lock_for, open_database
from engine.store.search import matching
from engine.stories.placements import ARCHIVE, Placement, Successors


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.db = open_database(path)
        with explained(path):
            posts.refresh_index(self.db)

    def close(self) -> None:
        self.db.close()

    def add(self, stream: Iterable[Post]) -> tuple[int, int]:
        """Store posts from files a page at a time. Returns how many were new, and how many there were."""
        added = seen = 0
        remaining = iter(stream)
        with explained(self.path):
            while page := list(islice(remaining, posts.PAGE)):
                added += posts.add_posts(self.db, page, ARCHIVE)
                seen += len(page)
        return added, seen

    def catch_up(self, slot: int, progress: Progress) -> None:
        with explained(self.path), lock_for(self.path, "import"):
            backlog.catch_up(self.db, ARCHIVE, slot, progress, Helper())

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        with explained(self.path):
            yield from (post for _, post in posts.load(self.db, posts.find(self.db, matching(query, start, end))))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        with explained(self.path):
            rows = posts.find(self.db, matching(query, start, end), newest_first=True, limit=limit)
            yield from (post for _, post in islice(posts.load(self.db, rows, newest_first=True), limit))

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], Successors]:
        with explained(self.path):
            return self._placements(query, start, end), timeline.successors(self.db, start, end)

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        with explained(self.path):
            story = timeline.current_id(self.db, story)
            return story, list(timeline.placements(self.db, posts.find(self.db, timeline.in_story(story))))

    def _placements(self, query: Query, start: float, end: float) -> Iterator[Placement]:
        with explained(self.path):
            yield from timeline.placements(self.db, posts.find(self.db, matching(query, start, end)))

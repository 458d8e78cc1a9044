"""The database as a collection of posts."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from engine.post import Post
from engine.problems import Problem, ProblemKind
from engine.query import Query
from engine.store import checkpoints, posts, problems, timeline
from engine.store.database import explained, open_database
from engine.store.search import Condition, matching
from engine.stories.placements import ARCHIVE, Placement, Successors


class Store:
    """The posts and stories of one database. Without `imports`, it has none of those that came from files."""

    def __init__(self, path: Path, *, imports: bool = True) -> None:
        self.path = path
        self.db = open_database(path)
        self._imports = imports
        with explained(path):
            posts.refresh_index(self.db)

    def close(self) -> None:
        self.db.close()

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        with explained(self.path):
            yield from (post for _, post in posts.load(self.db, self._find(matching(query, start, end))))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        with explained(self.path):
            rows = self._find(matching(query, start, end), newest_first=True, limit=limit)
            if limit and len(posts.load_rows(self.db, [row for row, _ in rows])) < len(rows):
                rows = self._find(matching(query, start, end), newest_first=True)  # older ones stand in for the damaged
            yield from (post for _, post in islice(posts.load(self.db, rows, newest_first=True), limit))

    def tracked(self, query: Query, start: float, end: float) -> tuple[Iterator[Placement], Successors]:
        with explained(self.path):
            return self._placements(query, start, end), timeline.successors(self.db, start, end)

    def story(self, story: int) -> tuple[int, list[Placement]]:
        with explained(self.path):
            story = timeline.current_id(self.db, story)
            return story, list(timeline.placements(self.db, self._find(timeline.in_story(story))))

    def unfinished_imports(self) -> list[Problem]:
        with explained(self.path):
            now = datetime.now(UTC)
            found = [each for each in problems.current(self.db, now.timestamp(), {}) if each.kind is ProblemKind.IMPORT]
            if not found and checkpoints.backlog(self.db, ARCHIVE):
                found.append(
                    Problem(ProblemKind.IMPORT, "", "the stories of imported posts have not all been found", now, now)
                )
            return found

    def _placements(self, query: Query, start: float, end: float) -> Iterator[Placement]:
        with explained(self.path):
            yield from timeline.placements(self.db, self._find(matching(query, start, end)))

    def _find(self, condition: Condition, *, newest_first: bool = False, limit: int | None = None) -> timeline.Rows:
        if not self._imports:
            condition = Condition(f"{condition.sql} AND timeline != ?", [*condition.parameters, ARCHIVE])
        return posts.find(self.db, condition, newest_first=newest_first, limit=limit)

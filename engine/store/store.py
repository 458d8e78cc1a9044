"""The database as a collection of posts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from engine.placements import ARCHIVE, Placement, Successors
from engine.post import Post
from engine.query import Query
from engine.status import Problem, ProblemKind
from engine.store import checkpoints, posts, problems, stories
from engine.store.database import get_meta, lock_for, open_database, translate_db_errors
from engine.store.search import Condition, matching
from engine.text.search_terms import INDEX_VERSION

STEPS_BETWEEN_CHECKS = 50_000  # of SQLite's machine: a few milliseconds


def _never() -> bool:
    return False


class Store:
    """The posts and stories of one database. Without `imports`, it has none of those that came from files."""

    def __init__(self, path: Path, *, imports: bool = True) -> None:
        self.path = path
        self.db = open_database(path)
        self.has_imports = imports
        self.is_abandoned: Callable[[], bool] = _never  # whether nobody waits for the work under way any more
        with translate_db_errors(path):
            if get_meta(self.db, "index_version") != str(INDEX_VERSION):
                with lock_for(path, "setup"):  # a rebuild can take longer than another connection would wait to write
                    posts.refresh_index(self.db)

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def until(self, is_abandoned: Callable[[], bool]) -> Iterator[None]:
        """Run work whose reading stops, with an error, once it is abandoned. A write is never cut short."""
        connection, self.is_abandoned = self.db.conn, is_abandoned
        connection.set_progress_handler(lambda: is_abandoned() and not connection.in_transaction, STEPS_BETWEEN_CHECKS)
        try:
            yield
        finally:
            connection.set_progress_handler(None, 0)
            self.is_abandoned = _never

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        with translate_db_errors(self.path):
            yield from (post for _, post in posts.load(self.db, self._find(matching(query, start, end))))

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        with translate_db_errors(self.path):
            rows = self._find(matching(query, start, end), newest_first=True, limit=limit)
            if limit and len(posts.load_rows(self.db, [row for row, _ in rows])) < len(rows):
                rows = self._find(matching(query, start, end), newest_first=True)  # older ones stand in for the damaged
            yield from (post for _, post in islice(posts.load(self.db, rows, newest_first=True), limit))

    def tracked(
        self, query: Query, start: float, end: float, *, with_revisions: bool = False
    ) -> tuple[Iterator[Placement], Successors]:
        wanted = stories.with_verdicts(query, start, end) if with_revisions and query else matching(query, start, end)
        with translate_db_errors(self.path):
            return self._placements(wanted), stories.successors(self.db, start, end)

    def story(self, story: int) -> tuple[int, list[Placement]]:
        with translate_db_errors(self.path):
            story = stories.current_id(self.db, story)
            return story, list(stories.placements(self.db, self._find(stories.in_story(story))))

    def unfinished_imports(self) -> list[Problem]:
        with translate_db_errors(self.path):
            now = datetime.now(UTC)
            found = [each for each in problems.current(self.db, now.timestamp(), {}) if each.kind is ProblemKind.IMPORT]
            if not found and checkpoints.backlog(self.db, ARCHIVE):
                found.append(
                    Problem(ProblemKind.IMPORT, "", "the stories of imported posts have not all been found", now, now)
                )
            return found

    def _placements(self, wanted: Condition) -> Iterator[Placement]:
        with translate_db_errors(self.path):
            yield from stories.placements(self.db, self._find(wanted))

    def _find(self, condition: Condition, *, newest_first: bool = False, limit: int | None = None) -> stories.PostRefs:
        if not self.has_imports:
            condition = Condition(f"{condition.sql} AND timeline != ?", [*condition.parameters, ARCHIVE])
        return posts.find(self.db, condition, newest_first=newest_first, limit=limit)

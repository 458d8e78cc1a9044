"""Write an import's posts. Those of a large file are written by another process, while the next page is being read."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import msgpack
from sqlite_utils import Database

from engine.collect import rereading
from engine.parallel import WorkerDiedError, WorkerProcess
from engine.placements import ARCHIVE
from engine.post import Post
from engine.store import changes, early_imports, posts
from engine.store.database import open_database, transaction
from engine.store.posts import NewPost

PAGES_WRITTEN_HERE = 10  # a smaller file is done before a process would have paid for itself

_open_once = cache(open_database)  # in the worker, whose connection ends with it


class ImportWriter:
    """Stores pages of posts in the order in which they are given, each in one transaction."""

    def __init__(self, db: Database, path: Path) -> None:
        self._db, self._path = db, path
        self._pages = self._added = 0
        self._worker: WorkerProcess | None = None
        self._away: tuple[Future[int], list[NewPost]] | None = None

    def write(self, page: Sequence[Post]) -> None:
        db, articles = self._db, [post for post in page if post.is_article]
        if self._pages == PAGES_WRITTEN_HERE:
            with suppress(OSError):
                self._worker = WorkerProcess()
        self._pages += 1
        # An article, or a row that is read anew, is compared with all that came before it.
        if self._worker and not articles and not early_imports.any_left(db):
            fresh = posts.prepare(db, page, ARCHIVE)
            packed = msgpack.encode(fresh)
            self.wait()
            self._away = self._worker.submit(_insert_packed, self._path, packed), fresh
            return
        self._added = self.wait() + rereading.add_posts(db, page)
        if articles:
            with transaction(db):
                changes.revise(db, articles)

    def wait(self) -> int:
        """Wait until every page is stored, and return how many posts were new."""
        if self._away:
            (written, fresh), self._away = self._away, None
            try:
                self._added += written.result()
            except WorkerDiedError:  # it has been logged
                self._added += _insert(self._db, fresh)
        return self._added

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown()


def _insert_packed(path: Path, packed: bytes) -> int:
    return _insert(_open_once(path), msgpack.decode(packed, type=list[NewPost]))


def _insert(db: Database, fresh: list[NewPost]) -> int:
    with transaction(db):
        return len(posts.insert(db, fresh, ARCHIVE))

"""Looking after the database: backing it up and pruning it."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from engine.collect import backlog
from engine.collect.scrubbing import scrub, scrub_now
from engine.errors import InputError
from engine.outputs import check_destination
from engine.paths import database_path
from engine.progress import Progress, no_progress
from engine.store import upkeep
from engine.store.database import translate_db_errors
from engine.store.store import Store


class Upkeep:
    """Backs up and prunes a database. Both are safe while the collector, the bot or the terminal UI is running."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path or database_path()
        if not self._path.exists():
            raise InputError(f"There is no database at {self._path}; check WIREDESK_DB.")

    def back_up(self, target: Path, progress: Progress = no_progress) -> None:
        """Copy the database to a new file, without any trace of the posts that have been deleted from it."""
        check_destination(target, overwrite=False, remedy="name a new file")
        with self._open() as db:
            scrub_now(db, self._path, progress)
            upkeep.back_up(db, target)

    def count_before(self, moment: datetime, progress: Progress = no_progress) -> int:
        """How many posts `prune` would delete."""
        with self._open() as db, backlog.locked(self._path):
            backlog.finish_all(db, progress)
            return len(upkeep.older_than(db, moment.timestamp(), time.time()))

    def prune(self, moment: datetime, progress: Progress = no_progress) -> int:
        """Delete the posts from before a time, for good, and return how many they were."""
        with self._open() as db, backlog.locked(self._path):
            backlog.finish_all(db, progress)  # until a post has its story, nothing shows whether that is starred
            pruned = upkeep.prune(db, moment.timestamp(), time.time(), progress)
            scrub(db, progress)
            return pruned

    @contextmanager
    def _open(self) -> Iterator[Database]:
        with translate_db_errors(self._path), closing(Store(self._path)) as store:
            yield store.db

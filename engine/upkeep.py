"""Looking after the database."""

from datetime import datetime
from pathlib import Path

from engine.errors import InputError
from engine.progress import Progress, no_progress
from engine.settings import database_path
from engine.store import upkeep
from engine.store.database import explained, lock_for, open_database


class Upkeep:
    def __init__(self, path: Path | None = None) -> None:
        self._path = path or database_path()
        if not self._path.exists():
            raise InputError(f"There is no database at {self._path}; check WIREDESK_DB.")

    def back_up(self, target: Path) -> None:
        """Safe while the collector, the bot or the terminal UI is running."""
        with explained(self._path), open_database(self._path) as db:
            upkeep.back_up(db, target)

    def count_before(self, moment: datetime) -> int:
        with explained(self._path), open_database(self._path) as db:
            return len(upkeep.older_than(db, moment.timestamp()))

    def prune(self, moment: datetime, progress: Progress = no_progress) -> int:
        """Delete the posts from before a time, for good, and return how many they were."""
        with explained(self._path), open_database(self._path) as db, lock_for(self._path, "import"):
            return upkeep.prune(db, moment.timestamp(), progress)

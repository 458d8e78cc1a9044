"""One collector for each database. Any number may be started: one collects, and the rest wait to take over."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.errors import StoreError, WiredeskError
from engine.paths import database_path
from engine.placements import LIVE
from engine.settings import Settings
from engine.status import ProblemKind
from engine.store import checkpoints, problems
from engine.store.database import lock_for, open_database, translate_db_errors
from engine.trusted import Trusted

JOB = "collect"
TAKEOVER = 1.0  # seconds between tries at the lock
RETRY = 10.0  # seconds before a background collector tries a failing database again

log = logging.getLogger("wiredesk.sources")


class Collector:
    """Collects from the sources into a database, and finds the stories of each slot."""

    def __init__(self, path: Path | None = None, settings: Settings | None = None) -> None:
        self._path = path or database_path()
        self._settings = settings or Settings()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        Trusted(self._settings.trusted)  # mistakes are raised here, and not in the background
        open_database(self._path).close()

    def run(self, *, once: bool = False) -> bool:
        """Collect until `stop`, or for one round. False if that round was left to another collector."""
        import asyncio

        from filelock import Timeout

        from engine.collect.loop import collect

        lock, waiting = lock_for(self._path, JOB), False
        while not self._stop.is_set():
            try:
                lock.acquire(timeout=TAKEOVER)
            except Timeout:
                if once:
                    return False
                if not waiting:
                    log.info("Another process is collecting for this database; this one takes over when it stops.")
                waiting = True
                continue
            try:
                asyncio.run(collect(self._path, self._settings, self._stop, once=once))
            except WiredeskError:
                raise
            except Exception as error:
                self._note_crash(error)
                raise
            finally:
                lock.release()
            break
        return True

    def start(self, on_crash: Callable[[], object] | None = None) -> None:
        """Run on a thread of its own. After an unforeseen error it starts again, or calls `on_crash` and ends."""
        self._thread = threading.Thread(target=self._keep_running, args=[on_crash], name="collector", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Stop collecting, and wait until a started collector has finished what it was storing."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    @property
    def is_stopping(self) -> bool:
        return self._stop.is_set()

    def _keep_running(self, on_crash: Callable[[], object] | None) -> None:
        while not self._stop.is_set():
            try:
                self.run()
            except StoreError as error:
                log.error("%s", error)
            except Exception:
                log.exception("The collector has stopped.")
                if on_crash:
                    on_crash()
                    return
            self._stop.wait(RETRY)

    def _note_crash(self, error: Exception) -> None:
        """Name the error in `status`, and drop the tracker's saved state in case that was its cause."""
        detail = f"the collector stopped on an unforeseen error ({type(error).__name__})"
        with suppress(StoreError), translate_db_errors(self._path), open_database(self._path) as db:
            problems.note(db, ProblemKind.COLLECTOR, "", detail, time.time())
            checkpoints.drop(db, LIVE, -math.inf, math.inf)


def is_collecting(path: Path) -> bool:
    return is_being_done(path, JOB)


def is_being_done(path: Path, job: str) -> bool:
    """Whether some process holds a job's lock."""
    from filelock import Timeout

    try:
        with lock_for(path, job).acquire(timeout=0):
            return False
    except Timeout:
        return True

"""One collector for each database. Any number may be started: one collects, and the rest wait to take over."""

import logging
import threading
from pathlib import Path

from engine.errors import StoreError
from engine.settings import Settings, database_path
from engine.store.database import lock_for, open_database
from engine.trusted import Trusted

JOB = "collect"
TAKEOVER = 1.0  # seconds between tries at the lock
RETRY = 10.0  # seconds before a background collector tries a failing database again

log = logging.getLogger("wiredesk.sources")


class Collector:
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

        from engine.sources.running import collect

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
            finally:
                lock.release()
            break
        return True

    def start(self) -> None:
        """Run on a thread of its own, beside a front end."""
        self._thread = threading.Thread(target=self._keep_running, name="collector", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Returns once a started collector has finished what it was storing."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _keep_running(self) -> None:
        while not self._stop.is_set():
            try:
                self.run()
            except StoreError as error:
                log.error("%s", error)
                self._stop.wait(RETRY)


def is_collecting(path: Path) -> bool:
    from filelock import Timeout

    try:
        with lock_for(path, JOB).acquire(timeout=0):
            return False
    except Timeout:
        return True

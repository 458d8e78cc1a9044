"""A database connection on a thread of its own, so that an event loop never computes and never waits on it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar

from sqlite_utils import Database

from engine.store.database import transaction, translate_db_errors
from engine.store.store import Store


class _Closable(Protocol):
    def close(self) -> None: ...


P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound=_Closable)


class DatabaseThread(Generic[S]):
    """Runs jobs one at a time, in the order they were given. Each gets what `session` made of the open database."""

    def __init__(self, path: Path, session: Callable[[Store], S]) -> None:
        self.path = path
        self._new_session = session
        self._opened: tuple[Store, S] | None = None
        self._thread = ThreadPoolExecutor(1, "database")

    @staticmethod
    def plain(path: Path) -> "DatabaseThread[Database]":
        """A thread whose jobs get the connection itself."""
        return DatabaseThread(path, lambda store: store.db)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._thread.submit(lambda: self._opened and self._opened[1].close())
        await asyncio.to_thread(self._thread.shutdown)

    def run(self, work: Callable[Concatenate[S, P], T], *args: P.args, **kwargs: P.kwargs) -> "asyncio.Future[T]":
        """Queue a job at once. It is done even if the caller is cancelled, or the thread is then closed."""
        return asyncio.shield(self._submit(lambda _, session: work(session, *args, **kwargs)))

    def write(self, work: Callable[Concatenate[S, P], T], *args: P.args, **kwargs: P.kwargs) -> "asyncio.Future[T]":
        """Run a short job as one transaction."""

        def job(store: Store, session: S) -> T:
            with transaction(store.db):
                return work(session, *args, **kwargs)

        return asyncio.shield(self._submit(job))

    async def read(self, work: Callable[[S], T]) -> T:
        """Run a job that stops when its caller is cancelled, as soon as it next reads the database."""
        abandoned = threading.Event()

        def job(store: Store, session: S) -> T:
            with store.until(abandoned.is_set):
                return work(session)

        try:
            return await self._submit(job)
        finally:
            abandoned.set()

    def _submit(self, job: Callable[[Store, S], T]) -> "asyncio.Future[T]":
        def run() -> T:
            with translate_db_errors(self.path):
                if not self._opened:
                    self._opened = (store := Store(self.path)), self._new_session(store)
                return job(*self._opened)

        return asyncio.wrap_future(self._thread.submit(run))


def on_database(path: Path, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run one job on a connection of its own, as a worker process does."""
    with translate_db_errors(path), closing(Store(path)) as store:
        return work(store.db, *args, **kwargs)

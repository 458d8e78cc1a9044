"""A database connection on a thread of its own, so that an event loop never waits on it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlite_utils import Database

from engine.store.database import explained, transaction
from engine.store.stored import Store

P = ParamSpec("P")
T = TypeVar("T")


class Worker:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = ThreadPoolExecutor(1, "database")

    async def __aenter__(self) -> Self:
        self._store = await asyncio.wrap_future(self._thread.submit(Store, self.path))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._thread.submit(self._store.close)
        await asyncio.to_thread(self._thread.shutdown)

    async def run(self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Jobs run one at a time, in the order they were given."""

        def job() -> T:
            with explained(self.path):
                return work(self._store.db, *args, **kwargs)

        return await asyncio.wrap_future(self._thread.submit(job))

    async def write(self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a short job as one transaction."""

        def job(db: Database) -> T:
            with transaction(db):
                return work(db, *args, **kwargs)

        return await self.run(job)


def on_database(path: Path, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run one job on a connection of its own, as a worker process does."""
    with explained(path), closing(Store(path)) as store:
        return work(store.db, *args, **kwargs)

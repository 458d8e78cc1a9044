"""A runner for each source in use, started and stopped as sources are added and removed."""

import asyncio
from collections.abc import Sequence

import httpx
from sqlite_utils import Database

from engine.collect.intake import Intake
from engine.collect.source_runner import SourceRunner, open_source
from engine.sources.base import Wanted
from engine.sources.registry import NamedSource
from engine.store.thread import DatabaseThread


class Followers:
    """The runners of one collector."""

    def __init__(self, pool: httpx.AsyncClient, db: DatabaseThread[Database], intake: Intake, wanted: Wanted) -> None:
        self._pool, self._db, self._intake, self._wanted = pool, db, intake, wanted
        self._runners: dict[str, SourceRunner] = {}  # by source id, as are the tasks
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def use(self, in_use: Sequence[NamedSource]) -> None:
        """Have a runner for each of these sources that is on, and for no other. Those that stay are not disturbed."""
        wanted = {named.id: named for named in in_use if not named.settings.why_off}
        await self._stop(self._runners.keys() - wanted.keys())
        for key, named in wanted.items():
            if key not in self._runners:
                source = await open_source(named, self._pool, self._db)
                self._runners[key] = SourceRunner(named, source, self._db, self._intake, self._wanted)

    def follow(self) -> None:
        """Start the runners that are new, and raise the error of any that has ended."""
        for key, runner in self._runners.items():
            if key not in self._tasks:
                self._tasks[key] = asyncio.create_task(runner.follow())
            elif self._tasks[key].done():
                self._tasks[key].result()

    async def poll_once(self) -> None:
        await asyncio.gather(*(runner.poll() for runner in self._runners.values()))

    def wanted_changed(self) -> None:
        for runner in self._runners.values():
            runner.wanted_changed.set()

    async def aclose(self) -> None:
        await self._stop(set(self._runners))

    async def _stop(self, keys: set[str]) -> None:
        tasks = [self._tasks.pop(key) for key in keys & self._tasks.keys()]
        for key in keys:
            del self._runners[key]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

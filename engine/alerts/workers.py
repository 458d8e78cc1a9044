"""Run the heavy work of alerts in other processes.

In a thread it would hold the interpreter's lock, and every other chat's reply and alert would wait on it.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import ParamSpec, TypeVar

from engine.parallel import WorkerDiedError

P = ParamSpec("P")
T = TypeVar("T")


class WorkerPool:
    """Up to `size` workers, started as they are needed. One is kept ready, so that no job waits for another's end."""

    def __init__(self, size: int, new_worker: Callable[[], Executor], warm_up: Callable[[], None]) -> None:
        self._size, self._new_worker, self._warm_up = size, new_worker, warm_up
        self._free = asyncio.Semaphore(size)
        self._all: set[Executor] = set()
        self._idle: list[Executor] = []  # the most recently used last, since its caches are the warmest

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job, and once more if its worker has died, as one may have while it was idle."""
        try:
            return await self._run(job, *args, **kwargs)
        except WorkerDiedError:
            return await self._run(job, *args, **kwargs)

    def keep_one_ready(self) -> None:
        if not self._idle and len(self._all) < self._size:
            self._all.add(worker := self._new_worker())
            self._idle.append(worker)
            worker.submit(self._warm_up)

    def close(self) -> None:
        for worker in self._all:
            worker.shutdown()

    async def _run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._free:
            self.keep_one_ready()
            worker = self._idle.pop()
            self.keep_one_ready()
            try:
                return await asyncio.wrap_future(worker.submit(job, *args, **kwargs))
            except (WorkerDiedError, asyncio.CancelledError):
                self._all.remove(worker)
                worker.shutdown()
                raise
            finally:
                if worker in self._all:
                    self._idle.append(worker)

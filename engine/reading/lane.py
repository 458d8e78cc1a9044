"""A reader on a thread of its own, so that an event loop never computes and never waits on the database."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

from engine.reading.reader import Reader

T = TypeVar("T")


class Lane:
    """Jobs run one at a time, in the order they were given."""

    def __init__(self, open_reader: Callable[[], Reader]) -> None:
        self._open_reader = open_reader
        self._thread = ThreadPoolExecutor(1, "reader")

    @cached_property
    def _reader(self) -> Reader:
        return self._open_reader()

    async def read(self, work: Callable[[Reader], T]) -> T:
        """Cancelling the caller stops the work too, as soon as it next reads the database or writes a story."""
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._run, work, abandoned))
        finally:
            abandoned.set()

    def write(self, work: Callable[[Reader], T]) -> "asyncio.Future[T]":
        """Work that is queued at once, and done even if the caller is cancelled or the lane is then closed."""
        return asyncio.shield(asyncio.wrap_future(self._thread.submit(self._run, work, threading.Event())))

    async def close(self) -> None:
        self._thread.submit(self._close_reader)
        await asyncio.to_thread(self._thread.shutdown)

    def _run(self, work: Callable[[Reader], T], abandoned: threading.Event) -> T:
        with self._reader.unless(abandoned.is_set):
            return work(self._reader)

    def _close_reader(self) -> None:
        if "_reader" in vars(self):
            self._reader.close()

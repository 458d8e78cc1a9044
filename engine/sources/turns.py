"""Take turns, so that hundreds of feeds neither crowd one host nor fill the memory."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from itertools import count
from urllib.parse import urlsplit

PER_HOST = 4
IN_ALL = 12
LONGEST_TURN = 5.0  # seconds, after which a feed that has stalled keeps no other waiting
SPACING = 0.97  # seconds between feeds; a whole number would bring them together again at short intervals


class Turns:
    """The turns of all the sources that share a pool."""

    def __init__(self) -> None:
        self._hosts: dict[str, asyncio.Semaphore] = defaultdict(partial(asyncio.Semaphore, PER_HOST))
        self._all = asyncio.Semaphore(IN_ALL)
        self._places = count()

    @asynccontextmanager
    async def take(self, url: str) -> AsyncIterator[None]:
        with ExitStack() as held:
            for limit in (self._hosts[urlsplit(url).netloc.lower()], self._all):
                await limit.acquire()
                held.callback(limit.release)
            held.callback(asyncio.get_running_loop().call_later(LONGEST_TURN, held.close).cancel)
            yield

    def next_offset(self, interval: float) -> float:
        """Seconds by which one more feed should put off its polls, so that they are spread over the interval."""
        return next(self._places) * SPACING % interval

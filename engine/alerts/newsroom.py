"""The one object that a bot talks to. Nothing that it does holds up an event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, Self, TypeVar

from engine.alerts import breaking, coverage, slots
from engine.alerts.access import Access
from engine.alerts.chats import Chats
from engine.alerts.destination import Destination
from engine.alerts.lookups import Answer, Lookups
from engine.alerts.memory import remember
from engine.alerts.outbox import Outbox
from engine.query import Query
from engine.settings import Settings, database_path
from engine.sources.health import Status
from engine.store.database import lock_for
from engine.store.worker import Worker
from engine.stories.dossier import Dossier
from engine.summaries.summary import Summary

if TYPE_CHECKING:
    from filelock import BaseFileLock

P = ParamSpec("P")
T = TypeVar("T")

LOOKUPS_AT_ONCE = 2  # more would only slow each other, and the timeslots


class Newsroom:
    """Commands and the outbox have one connection and bulletins another, so a busy slot delays no reply."""

    def __init__(self, settings: Settings, desk: Worker, press: Worker) -> None:
        self.settings = settings
        self.access = Access(desk, settings.telegram.allowed_users)
        self.chats = Chats(desk)
        self.outbox = Outbox(desk)
        self._desk, self._press = desk, press
        self._lookups = Lookups(desk.path, settings)
        self._looking = asyncio.Semaphore(LOOKUPS_AT_ONCE)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings, path: Path | None = None) -> AsyncIterator[Self]:
        """The caller holds `Newsroom.lock`."""
        path = path or database_path()
        async with Worker(path) as desk, Worker(path) as press:
            newsroom = cls(settings, desk, press)
            await newsroom.access.load()
            yield newsroom

    @staticmethod
    def lock(path: Path | None = None) -> "BaseFileLock":
        """Only one process may send from a database's outbox."""
        return lock_for(path or database_path(), "outbox")

    async def closed_until(self) -> float:
        return await self._desk.run(slots.closed_until, self.settings.slot_seconds)

    async def publish_slots(self, now: float) -> int:
        return await self._press.run(slots.publish, self.settings, now)

    async def rehearse_slot(self, now: float) -> None:
        await self._press.run(slots.rehearse, self.settings, now)

    async def publish_more(self, destination: Destination, start: float, end: float, now: float) -> bool:
        return await self._press.run(slots.publish_more, self.settings, destination, start, end, now)

    async def publish_breaking(self, now: float) -> int:
        return await self._press.run(breaking.publish, now)

    async def publish_outages(self, now: float) -> int:
        status = await self.status()
        return await self._press.run(coverage.publish, self.settings, status.sources, now)

    def coverage(self, query: Query) -> list[coverage.Coverage]:
        return coverage.coverage(self.settings, query)

    async def headlines(
        self, destination: Destination, query: str, spans: Sequence[float], now: float, *, is_new: bool = False
    ) -> Answer:
        return await self._look_up(self._lookups.headlines, destination, query, spans, is_new, now)

    async def shown(self, destination: Destination, answer: Answer, now: float) -> None:
        """Headlines that were asked for count as told: they are not pushed again, and they are corrected."""
        await self._desk.write(remember, destination.id, answer.claims, now)

    async def summary(self, query: str, span: float | None, keywords: int, now: float) -> Summary:
        return await self._look_up(self._lookups.summary, query, span, keywords, now)

    async def story(self, story_id: str) -> Dossier:
        return await self._look_up(self._lookups.story, story_id)

    async def status(self) -> Status:
        return await asyncio.to_thread(self._lookups.status)

    async def _look_up(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._looking:
            return await asyncio.to_thread(work, *args, **kwargs)

"""What a bot asks of the engine. Nothing here holds up an event loop, and no chat's work waits for another's."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Executor
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import TYPE_CHECKING, Self

from engine.alerts import breaking, coverage, lookups, slots
from engine.alerts.access import Access
from engine.alerts.chats import Chats
from engine.alerts.destination import Destination
from engine.alerts.lookups import Answer, Lookups, StoryAnswer
from engine.alerts.memory import remember
from engine.alerts.outbox import Outbox
from engine.alerts.workers import WorkerPool
from engine.helper import WorkerProcess
from engine.paths import database_path
from engine.problems import ProblemKind
from engine.query import Query
from engine.settings import Settings
from engine.sources.health import Status
from engine.store import problems
from engine.store.database import lock_for
from engine.store.worker import Worker, on_database
from engine.summaries.cloud import Cloud, word_cloud
from engine.summaries.summary import Keyword, Summary

if TYPE_CHECKING:
    from filelock import BaseFileLock

MAX_WORKERS = 5  # a chat has one command under way at most, and catch-ups and digests take one worker each


class Newsroom:
    """Commands and the outbox share one connection, and breaking alerts have another.

    Timeslots have a worker process to themselves. Answers, catch-ups and digests share a pool of them.
    """

    def __init__(
        self, settings: Settings, desk: Worker, press: Worker, slot_worker: WorkerPool, pool: WorkerPool
    ) -> None:
        self.settings = settings
        self.access = Access(desk, settings.telegram.allowed_users)
        self.chats = Chats(desk)
        self.outbox = Outbox(desk)
        self._desk, self._press = desk, press
        self._slot_worker, self._pool = slot_worker, pool
        self._lookups = Lookups(desk.path, settings)
        self._publishing: dict[slots.Span, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    @asynccontextmanager
    async def open(
        cls, settings: Settings, path: Path | None = None, new_worker: Callable[[], Executor] = WorkerProcess
    ) -> AsyncIterator[Self]:
        """The caller holds `Newsroom.lock`."""
        path = path or database_path()
        async with Worker(path) as desk, Worker(path) as press:
            with (
                closing(WorkerPool(1, new_worker, lookups.warm_up)) as slot_worker,
                closing(WorkerPool(MAX_WORKERS, new_worker, lookups.warm_up)) as pool,
            ):
                newsroom = cls(settings, desk, press, slot_worker, pool)
                await newsroom.access.load()
                yield newsroom

    @staticmethod
    def lock(path: Path | None = None) -> "BaseFileLock":
        """Only one process may send from a database's outbox."""
        return lock_for(path or database_path(), "outbox")

    async def closed_until(self) -> float:
        return await self._desk.run(slots.closed_until, self.settings.slot_seconds)

    async def publish_slots(self, span: slots.Span, now: float) -> int:
        """Write the bulletins of one span that are due, and return how many. The spans do not wait for each other."""
        async with self._publishing[span]:
            if span is slots.Span.SLOT:
                return await self._slot_worker.run(
                    on_database, self._desk.path, slots.publish, self.settings, span, now
                )
            if not await self._press.run(slots.is_due, self.settings, span, now):
                return 0
            return await self._pool.run(on_database, self._desk.path, slots.publish, self.settings, span, now)

    async def rehearse_slot(self, now: float) -> None:
        await self._slot_worker.run(on_database, self._desk.path, slots.rehearse, self.settings, now)

    async def publish_more(self, destination: Destination, start: float, end: float, now: float) -> bool:
        return await self._pool.run(
            on_database, self._desk.path, slots.publish_more, self.settings, destination.place, start, end, now
        )

    async def publish_breaking(self, now: float) -> int:
        return await self._press.run(breaking.publish, now)

    async def publish_outages(self, now: float) -> int:
        return await self._press.run(coverage.publish, self.settings, await self.status(), now)

    def coverage(self, query: Query) -> list[coverage.Coverage]:
        return coverage.coverage(self.settings, query)

    def sees_imports(self, destination: Destination) -> bool:
        """Imported files are shown only to an owner, in a private chat. A private chat has its user's id."""
        return self.access.is_owner(destination.place.chat)

    async def headlines(
        self, destination: Destination, query: str, spans: Sequence[float], now: float, *, is_new: bool = False
    ) -> Answer:
        return await self._pool.run(self._lookups_for(destination).headlines, destination, query, spans, is_new, now)

    async def shown(self, destination: Destination, answer: Answer, now: float) -> None:
        """Headlines that were asked for count as told: they are not pushed again, and they are corrected."""
        await self._desk.write(remember, destination.id, answer.claims, now)

    async def summary(
        self, destination: Destination, query: str, span: float | None, keywords: int, now: float
    ) -> Summary:
        return await self._pool.run(self._lookups_for(destination).summary, query, span, keywords, now)

    async def word_cloud(self, keywords: Sequence[Keyword]) -> Cloud:
        return await self._pool.run(word_cloud, keywords)

    async def story(self, destination: Destination, story_id: str) -> StoryAnswer:
        return await self._pool.run(self._lookups_for(destination).story, story_id)

    async def status(self) -> Status:
        return await asyncio.to_thread(self._lookups.status)

    async def note_flood(self, chat: int, now: float) -> None:
        detail = "it sent commands faster than they can be answered, and some were dropped"
        await self._desk.run(problems.note, ProblemKind.CHAT, f"chat {chat}", detail, now)

    def _lookups_for(self, destination: Destination) -> Lookups:
        return Lookups(self._desk.path, self.settings, imports=self.sees_imports(destination))

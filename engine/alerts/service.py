"""What the bot and the channels ask of the engine. Nothing holds up an event loop, and no chat waits for another."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Executor
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from sqlite_utils import Database

from engine.alerts import answers, at_once, breaking, outages, schedule
from engine.alerts.access import Access
from engine.alerts.answers import Answer, Answers, Found
from engine.alerts.destinations import Chats, Destination
from engine.alerts.outbox import Outbox
from engine.alerts.sent import record_sent
from engine.alerts.story_answers import StoryCard, StoryReader
from engine.alerts.workers import WorkerPool
from engine.collect.source_list import SourceList
from engine.parallel import WorkerProcess
from engine.paths import database_path
from engine.query import Query
from engine.settings import Settings
from engine.status import ProblemKind, Status
from engine.store import problems
from engine.store.database import lock_for
from engine.store.destinations import Audience
from engine.store.thread import DatabaseThread, on_database
from engine.summaries.models import Keyword, Summary
from engine.trusted import Trusted

if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")

MAX_WORKERS = 5  # a chat has one command under way at most, and catch-ups and digests take one worker each


class AlertService:
    """A sender's way into the engine. Commands and the outbox share one connection, and breaking alerts have another.

    Timeslots have a worker process to themselves. Answers, catch-ups and digests share a pool of them.
    Notices are written only for `audience`, which is whoever this process has begun to send to.
    """

    def __init__(
        self,
        settings: Settings,
        commands_db: DatabaseThread[Database],
        publishing_db: DatabaseThread[Database],
        slot_worker: WorkerPool,
        pool: WorkerPool,
    ) -> None:
        self.settings = settings
        self.audience = Audience.NOBODY
        self.access = Access(commands_db, settings.telegram.allowed_users)
        self.chats = Chats(commands_db)
        self.outbox = Outbox(commands_db)
        self.source_list = SourceList(commands_db.path, settings)
        self._commands_db, self._publishing_db = commands_db, publishing_db
        self._slot_worker, self._pool = slot_worker, pool
        self._answers = Answers(commands_db.path, settings)
        self._publishing: dict[schedule.Span, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        settings: Settings,
        path: Path | None = None,
        new_worker: Callable[[], Executor] = WorkerProcess,
        *,
        takes_commands: bool = True,
    ) -> AsyncIterator[Self]:
        """Open the service on a database."""
        path = path or database_path()
        async with DatabaseThread.plain(path) as commands_db, DatabaseThread.plain(path) as publishing_db:
            with (
                closing(WorkerPool(1, new_worker, answers.warm_up)) as slot_worker,
                closing(WorkerPool(MAX_WORKERS if takes_commands else 1, new_worker, answers.warm_up)) as pool,
            ):
                slot_worker.keep_one_ready()
                if takes_commands:
                    pool.keep_one_ready()
                yield cls(settings, commands_db, publishing_db, slot_worker, pool)

    @staticmethod
    def lock(path: Path | None = None) -> "BaseFileLock":
        """The lock that lets only one process send to a database's Telegram chats."""
        return lock_for(path or database_path(), "outbox")

    async def closed_until(self) -> float:
        return await self._commands_db.run(schedule.closed_until, self.settings.slot_seconds)

    async def publish_slots(self, span: schedule.Span, now: float) -> int:
        """Write the bulletins of one span that are due, and return how many. The spans do not wait for each other."""
        async with self._publishing[span]:
            if span is schedule.Span.SLOT:
                return await self._slot_worker.run(
                    on_database, self._commands_db.path, schedule.publish, self.settings, span, now, self.audience
                )
            if not await self._publishing_db.run(schedule.is_due, self.settings, span, now, self.audience):
                return 0
            return await self._pool.run(
                on_database, self._commands_db.path, schedule.publish, self.settings, span, now, self.audience
            )

    async def warm_caches(self, now: float) -> None:
        await self._slot_worker.run(
            on_database, self._commands_db.path, schedule.warm_caches, self.settings, now, self.audience
        )

    async def publish_more(self, destination: Destination, start: float, end: float, now: float) -> bool:
        return await self._pool.run(
            on_database,
            self._commands_db.path,
            schedule.publish_more,
            self.settings,
            destination.place,
            start,
            end,
            now,
        )

    async def publish_breaking(self, now: float) -> int:
        return await self._publishing_db.run(breaking.publish, self.settings, now, self.audience)

    async def publish_at_once(self, load: at_once.Load, now: float) -> int:
        """Write what has just arrived for those who want it at once. The loads do not wait for each other."""
        if Audience.CHATS not in self.audience:  # a channel has no pace
            return 0
        if not await asyncio.to_thread(on_database, self._commands_db.path, at_once.is_due, self.settings, load, now):
            return 0
        return await self._pool.run(on_database, self._commands_db.path, at_once.publish, self.settings, load, now)

    async def publish_outages(self, now: float) -> int:
        return await self._publishing_db.run(outages.publish, self.settings, await self.status(), now, self.audience)

    async def coverage(self, query: Query) -> list[outages.CollectingSource]:
        return await self._commands_db.run(outages.collecting_sources, self.settings, query)

    def sees_imports(self, destination: Destination) -> bool:
        """Whether a destination may be shown imported files: only an owner's private chat, which has its user's id."""
        return self.access.is_owner(destination.place.chat)

    async def headlines(
        self, destination: Destination, query: str, spans: Sequence[float], now: float, *, is_new: bool = False
    ) -> Answer:
        return await self._pool.run(self._answers_for(destination).headlines, destination, query, spans, is_new, now)

    async def shown(self, destination: Destination, answer: Answer | StoryCard, now: float) -> None:
        """Record lines that were asked for as sent, so that they are corrected and not pushed again."""
        await self._commands_db.write(record_sent, destination.id, answer.claims, now)

    async def summary(
        self, destination: Destination, query: str, span: float | None, keywords: int, now: float
    ) -> Summary:
        return await self._pool.run(self._answers_for(destination).summary, destination, query, span, keywords, now)

    async def word_cloud(self, keywords: Sequence[Keyword]) -> bytes:
        return await self._pool.run(answers.draw_word_cloud, keywords)

    async def story(self, destination: Destination, story_id: str, part: Callable[[StoryReader], T]) -> tuple[str, T]:
        return await self._pool.run(self._answers_for(destination).story, destination, story_id, part)

    async def story_summary(self, destination: Destination, story_id: str, keywords: int) -> Summary:
        return await self._pool.run(self._answers_for(destination).story_summary, destination, story_id, keywords)

    async def search(self, destination: Destination, query: str, span: float | None, now: float) -> list[Found]:
        return await self._pool.run(self._answers_for(destination).search, destination, query, span, now)

    async def trusted_accounts(self) -> list[str]:
        return list((await self._commands_db.run(Trusted(self.settings.trusted).with_stored)).handles)

    async def trust(self, account: str, *, is_trusted: bool) -> bool:
        """Returns whether that changed the list. It reads every stored post, so it has a connection of its own."""
        change = partial(Trusted(self.settings.trusted).change, account=account, is_trusted=is_trusted)
        return await asyncio.to_thread(on_database, self._commands_db.path, change)

    async def status(self) -> Status:
        return await asyncio.to_thread(self._answers.status)

    async def note_flood(self, chat: int, now: float) -> None:
        detail = "it sent commands faster than they can be answered, and some were dropped"
        await self._commands_db.run(problems.note, ProblemKind.CHAT, f"chat {chat}", detail, now)

    def _answers_for(self, destination: Destination) -> Answers:
        return Answers(self._commands_db.path, self.settings, imports=self.sees_imports(destination))

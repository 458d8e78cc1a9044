"""The collector's event loop: a follower for each source, and the clock that closes slots."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path

from sqlite_utils import Database

from engine.progress import no_progress
from engine.query import Query
from engine.settings import Settings
from engine.sources.base import Wanted
from engine.sources.follower import Follower
from engine.sources.http import new_pool
from engine.sources.intake import Intake
from engine.sources.registry import open_sources
from engine.store import backlog, watches
from engine.store.database import lock_for
from engine.store.worker import Worker
from engine.stories.placements import HISTORY
from engine.trusted import Trusted
from engine.watchlist import Watchlist

TICK = 0.2  # seconds between looks at the clock
WATCH_TICK = 1.0
HISTORY_TICK = 3.0


async def collect(path: Path, settings: Settings, stop: threading.Event, *, once: bool) -> None:
    """The caller holds the database's lock."""
    trusted = Trusted(settings.trusted)
    async with Worker(path) as db, Worker(path) as history_db, new_pool() as pool:
        intake = await db.run(Intake, settings.slot_seconds, trusted)
        wanted = Wanted(Watchlist(), once)
        followers = [Follower(source, intake, wanted) for source in await open_sources(settings.sources, pool, db)]
        watched: list[str] | None = None

        async def refresh() -> None:
            nonlocal watched
            if (current := [*settings.watch, *await db.run(watches.queries)]) != watched:
                watched = current
                wanted.watchlist = await asyncio.to_thread(
                    lambda: Watchlist(map(Query.parse, current), trusted.handles)
                )
                for follower in followers:
                    follower.wanted_changed.set()

        async def tell_history() -> None:  # on a connection of its own, so that it never holds up the news
            await history_db.run(find_history_stories, path, settings.slot_seconds)

        async def poll_all() -> None:
            await asyncio.gather(*(follower.poll() for follower in followers))
            await tell_history()

        await refresh()
        jobs = [_every(TICK, lambda: db.run(intake.close_due)), _until(stop)]
        if once:
            jobs.append(poll_all())
        else:
            jobs += [_every(WATCH_TICK, refresh), _every(HISTORY_TICK, tell_history), *(f.follow() for f in followers)]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def find_history_stories(db: Database, path: Path, slot: int) -> None:
    with lock_for(path, HISTORY):
        backlog.catch_up(db, HISTORY, slot, no_progress)


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await job()
        await asyncio.sleep(seconds)


async def _until(stop: threading.Event) -> None:
    while not stop.is_set():
        await asyncio.sleep(TICK)

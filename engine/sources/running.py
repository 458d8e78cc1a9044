"""The collector's event loop: a follower for each source, and the clock that closes slots."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from pathlib import Path

from engine.collect import backlog
from engine.collect.scrubbing import scrub_if_due
from engine.errors import StoreError
from engine.problems import ProblemKind
from engine.settings import Settings
from engine.sources.base import Wanted
from engine.sources.follower import Follower
from engine.sources.http import new_pool
from engine.sources.intake import Intake
from engine.sources.registry import open_sources
from engine.store import problems, watches
from engine.store.worker import Worker
from engine.stories.placements import HISTORY
from engine.trusted import Trusted
from engine.watchlist import Watchlist, parse_stored

TICK = 0.2  # seconds between looks at the clock
WATCH_TICK = 1.0
HISTORY_TICK = 3.0
SCRUB_TICK = 600.0


async def collect(path: Path, settings: Settings, stop: threading.Event, *, once: bool) -> None:
    """The caller holds the database's lock."""
    trusted = Trusted(settings.trusted)
    async with Worker(path) as db, Worker(path) as history_db, Worker(path) as scrub_db, new_pool() as pool:
        intake = await db.run(Intake, settings.slot_seconds, trusted)
        wanted = Wanted(Watchlist(), once)
        followers = [Follower(source, intake, wanted) for source in await open_sources(settings.sources, pool, db)]
        watched: list[str] | None = None

        async def refresh() -> None:
            nonlocal watched
            if (current := [*settings.watch, *await db.run(watches.queries)]) != watched:
                watched = current
                wanted.watchlist = await asyncio.to_thread(Watchlist, map(parse_stored, current), trusted.handles)
                for follower in followers:
                    follower.wanted_changed.set()

        async def tell_history() -> None:  # on a connection of its own, so that it never holds up the news
            await history_db.run(backlog.catch_up, path, HISTORY)

        async def scrub() -> None:
            try:
                await scrub_db.run(scrub_if_due, path, unless_stopping)
            except StoreError as error:  # as on a disk too full for it; collecting matters more
                await db.run(problems.note, ProblemKind.DATABASE, "erasing deleted words", str(error), time.time())

        def unless_stopping(task: str, done: int, total: int | None) -> None:
            if stop.is_set():
                raise CancelledError

        async def poll_all() -> None:
            await asyncio.gather(*(follower.poll() for follower in followers))
            await tell_history()
            await scrub()

        await refresh()
        jobs = [_every(TICK, lambda: db.run(intake.close_due)), _until(stop)]
        if once:
            jobs.append(poll_all())
        else:
            jobs += [_every(WATCH_TICK, refresh), _every(HISTORY_TICK, tell_history), _every(SCRUB_TICK, scrub)]
            jobs += [follower.follow() for follower in followers]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                if not task.cancelled():
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await job()
        await asyncio.sleep(seconds)


async def _until(stop: threading.Event) -> None:
    while not stop.is_set():
        await asyncio.sleep(TICK)

"""The collector's event loop: a runner for each source, and the clock that closes slots."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from pathlib import Path

from engine.collect import backlog
from engine.collect.followers import Followers
from engine.collect.in_use import sources_in_use
from engine.collect.intake import Intake
from engine.collect.scrubbing import scrub_if_due
from engine.errors import StoreError
from engine.placements import HISTORY
from engine.settings import Settings
from engine.sources.base import Wanted
from engine.sources.http import new_pool
from engine.status import ProblemKind
from engine.store import problems, sources
from engine.store.thread import DatabaseThread
from engine.trusted import Trusted
from engine.watchlist import Watchlist, parse_stored

TICK = 0.2  # seconds between looks at the clock
WATCH_TICK = 1.0
HISTORY_TICK = 3.0
SCRUB_TICK = 600.0


async def collect(path: Path, settings: Settings, stop: threading.Event, *, once: bool) -> None:
    """Run every source until `stop` is set, or for one round. The caller holds the database's lock."""
    trusted = Trusted(settings.trusted)
    async with (
        DatabaseThread.plain(path) as db,
        DatabaseThread.plain(path) as history_db,
        DatabaseThread.plain(path) as scrub_db,
        new_pool() as pool,
    ):
        intake = await db.run(Intake, settings.slot_seconds, trusted)
        wanted = Wanted(Watchlist(), once)
        followers = Followers(pool, db, intake, wanted)
        watched: tuple[list[str], list[str]] | None = None

        async def refresh() -> None:
            nonlocal watched
            queries = [*settings.watch, *await db.run(sources.watched_queries)]
            handles = list((await db.run(trusted.with_stored)).handles)
            if (queries, handles) != watched:
                watched = queries, handles
                wanted.watchlist = await asyncio.to_thread(Watchlist, map(parse_stored, queries), handles)
                followers.wanted_changed()
            await followers.use(await db.run(lambda db: sources_in_use(settings, db)))

        async def follow() -> None:
            await refresh()
            followers.follow()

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
            await followers.poll_once()
            await tell_history()
            await scrub()

        await refresh()
        jobs = [_every(TICK, lambda: db.run(intake.close_due)), _until(stop)]
        if once:
            jobs.append(poll_all())
        else:
            jobs += [_every(WATCH_TICK, follow), _every(HISTORY_TICK, tell_history), _every(SCRUB_TICK, scrub)]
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
            await followers.aclose()


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await job()
        await asyncio.sleep(seconds)


async def _until(stop: threading.Event) -> None:
    while not stop.is_set():
        await asyncio.sleep(TICK)

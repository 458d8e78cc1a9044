"""Work that someone is waiting for: fetch a query that nobody watches, or recheck stored posts of X."""

import asyncio
import time
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from engine.collect.scrubbing import scrub_now
from engine.errors import InputError, StoreError
from engine.post import Post, X
from engine.progress import Progress
from engine.query import Query
from engine.settings import Settings
from engine.sources.base import Source
from engine.sources.health import SourceError
from engine.sources.http import new_pool
from engine.sources.intake import as_history
from engine.sources.registry import open_sources
from engine.sources.replay import Replay
from engine.sources.x import XSearch
from engine.store import changes, ledger, posts
from engine.store.database import transaction
from engine.store.worker import Worker
from engine.stories.placements import HISTORY
from engine.summaries.summary import Fetched
from engine.times import Period
from engine.trusted import Trusted
from engine.watchlist import Watchlist

PATIENCE = 6.0  # seconds, which leaves time to summarize within ten
IDS_PER_CALL = 100


async def fetch(path: Path, settings: Settings, query: Query) -> list[Fetched]:
    """Ask every source at once. What has come by the deadline is stored as history, which never alerts."""
    trusted, watchlist = Trusted(settings.trusted), Watchlist([query])

    async def ask(source: Source[Any]) -> Fetched:
        found: dict[str, Post] = {}
        problem = None
        try:
            async with asyncio.timeout(PATIENCE):
                async for page in source.look_up(watchlist):
                    found |= {post.key: trusted.mark(post) for post in page if watchlist.matches(post)}
        except TimeoutError:
            problem = None if found else f"it gave nothing within {PATIENCE:g} s"
        except StoreError:
            raise
        except Exception as error:
            failure = error if isinstance(error, SourceError) else SourceError.unforeseen(error)
            problem = f"{failure.state}: {failure}"
        if source.client.not_before > time.time():
            await db.run(ledger.hold_off, source.id, source.client.not_before)
        await db.run(posts.add_posts, as_history(found.values(), time.time()), HISTORY)
        times = [post.created_at for post in found.values() if post.created_at]
        return Fetched(source.name, len(found), min(times, default=None), max(times, default=None), problem)

    async with Worker(path) as db, new_pool() as pool:
        sources = [
            source for source in await open_sources(settings.sources, pool, db) if not isinstance(source, Replay)
        ]
        return await asyncio.gather(*map(ask, sources))


async def recheck(path: Path, settings: Settings, period: Period, progress: Progress) -> tuple[int, int, str | None]:
    """Erase the stored posts that X no longer has, those checked longest ago first.

    Returns how many were checked, how many erased, and what stopped it early if anything did.
    """
    async with Worker(path) as db, new_pool() as pool:
        sources = [source for source in await open_sources(settings.sources, pool, db) if isinstance(source, XSearch)]
        if not sources:
            raise InputError("Rechecking asks X, which needs a token; add an x source to the settings.")
        ids, checked, erased = await db.run(changes.due_for_recheck, X, period.start, period.end), 0, 0
        unfinished = None
        for start in range(0, len(ids), IDS_PER_CALL):
            progress("Rechecking", checked, len(ids))
            try:
                gone = await sources[0].api.deleted_among(asked := ids[start : start + IDS_PER_CALL])
            except SourceError as error:
                unfinished = f"{len(ids) - checked:,} posts are left, because {error}"
                break
            erased += await db.run(_record_check, asked, gone)
            checked += len(asked)
        if erased:  # no collector need be running to do it later
            await db.run(scrub_now, path, progress)
        return checked, erased, unfinished


def _record_check(db: Database, asked: list[str], gone: list[str]) -> int:
    with transaction(db):
        changes.mark_checked(db, [f"{X}:{number}" for number in asked], time.time())
        return changes.erase(db, [f"{X}:{number}" for number in gone], time.time())

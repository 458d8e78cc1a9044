"""Work that someone is waiting for: fetch a query that nobody watches, or recheck stored posts of X."""

import asyncio
import time
from pathlib import Path

from sqlite_utils import Database

from engine.collect.collector import is_collecting
from engine.collect.in_use import sources_in_use
from engine.collect.intake import as_history
from engine.collect.scrubbing import scrub_now
from engine.collect.source_runner import open_source
from engine.errors import InputError, StoreError
from engine.placements import HISTORY
from engine.post import Post
from engine.progress import Progress
from engine.query import Query
from engine.settings import Settings
from engine.sources.base import SourceError
from engine.sources.http import new_pool
from engine.sources.registry import NamedSource
from engine.status import Fetched
from engine.store import changes, posts, sources
from engine.store.database import transaction
from engine.store.thread import DatabaseThread
from engine.times import Period
from engine.trusted import Trusted
from engine.watchlist import Watchlist

FETCH_TIMEOUT_SECONDS = 6.0  # seconds, which leaves time to summarize within ten
FEEDS_NAMED = 8  # more plain feeds than this are reported together
IDS_PER_CALL = 100


async def fetch(path: Path, settings: Settings, query: Query) -> list[Fetched]:
    """Ask every source at once. What has come by the deadline is stored as history, which never alerts.

    A feed that a running collector takes whole has nothing more to give, and is left alone.
    """
    watchlist = Watchlist([query])

    async def ask(named: NamedSource) -> Fetched:
        source = await open_source(named, pool, db)
        found: dict[str, Post] = {}
        problem = None
        try:
            async with asyncio.timeout(FETCH_TIMEOUT_SECONDS):
                async for page in source.look_up(watchlist):
                    found |= {post.key: trusted.mark(post) for post in page if watchlist.matches(post)}
        except TimeoutError:
            problem = None if found else f"it gave nothing within {FETCH_TIMEOUT_SECONDS:g} s"
        except StoreError:
            raise
        except Exception as error:
            failure = error if isinstance(error, SourceError) else SourceError.unforeseen(error)
            problem = f"{failure.state}: {failure}"
        if source.client.not_before > time.time():
            await db.run(sources.hold_off, named.id, source.client.not_before)
        await db.run(_store_found, list(found.values()))
        times = [post.created_at for post in found.values() if post.created_at]
        return Fetched(named.name, len(found), min(times, default=None), max(times, default=None), problem)

    async with DatabaseThread.plain(path) as db, new_pool() as pool:
        trusted = await db.run(Trusted(settings.trusted).with_stored)
        in_use = await db.run(lambda db: sources_in_use(settings, db))
        named_sources = [each for each in in_use if each.settings.looks_up and not each.settings.why_off]
        searches = [each for each in named_sources if not each.settings.is_taken_whole]
        feeds = [each for each in named_sources if each.settings.is_taken_whole]
        if is_collecting(path):
            feeds = [each for each in feeds if not await db.run(_is_up_to_date, each)]
        fetched = await asyncio.gather(*map(ask, searches + feeds))  # in this order, so that no search waits its turn
        return fetched[: len(searches)] + _together(fetched[len(searches) :])


def _is_up_to_date(db: Database, named: NamedSource) -> bool:
    return time.time() - (sources.state_of(db, named.id).last_success or 0) < 2 * named.settings.interval


def _store_found(db: Database, found: list[Post]) -> None:
    posts.add_posts(db, as_history(found, time.time()), HISTORY)
    if searched := [post for post in found if post.found_by]:  # one that was stored now belongs to this query too
        with transaction(db):
            changes.revise(db, searched)


def _together(feeds: list[Fetched]) -> list[Fetched]:
    if len(feeds) <= FEEDS_NAMED:
        return feeds
    times = [moment for each in feeds for moment in (each.oldest, each.newest) if moment]
    failed = sum(bool(each.problem) for each in feeds)
    problem = f"{failed} of them failed or were not read within {FETCH_TIMEOUT_SECONDS:g} s" if failed else None
    count = sum(each.posts for each in feeds)
    return [Fetched(f"{len(feeds)} feeds", count, min(times, default=None), max(times, default=None), problem)]


async def recheck(path: Path, settings: Settings, period: Period, progress: Progress) -> tuple[int, int, str | None]:
    """Erase the stored posts that X no longer has, those checked longest ago first.

    Returns how many were checked, how many erased, and what stopped it early if anything did.
    """
    async with DatabaseThread.plain(path) as db, new_pool() as pool:
        in_use = await db.run(lambda db: sources_in_use(settings, db))
        named_sources = [each for each in in_use if each.settings.rechecks and not each.settings.why_off]
        if not named_sources:
            raise InputError("Rechecking asks X, which needs a token; add an x source to the settings.")
        source, network = await open_source(named_sources[0], pool, db), named_sources[0].settings.kind
        ids, checked, erased = await db.run(changes.due_for_recheck, network, period.start, period.end), 0, 0
        unfinished = None
        for start in range(0, len(ids), IDS_PER_CALL):
            progress("Rechecking", checked, len(ids))
            try:
                gone = await source.deleted_among(asked := ids[start : start + IDS_PER_CALL])
            except SourceError as error:
                unfinished = f"{len(ids) - checked:,} posts are left, because {error}"
                break
            erased += await db.run(_record_check, network, asked, gone)
            checked += len(asked)
        if erased:  # no collector need be running to do it later
            await db.run(scrub_now, path, progress)
        return checked, erased, unfinished


def _record_check(db: Database, network: str, asked: list[str], gone: list[str]) -> int:
    with transaction(db):
        changes.mark_checked(db, [f"{network}:{number}" for number in asked], time.time())
        return changes.erase(db, [f"{network}:{number}" for number in gone], time.time())

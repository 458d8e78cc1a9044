"""Bluesky: the whole stream, filtered here, with a rolling memory for queries that are added later."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from functools import cached_property

from engine.post import BLUESKY, Post
from engine.query import Query, TermRole
from engine.source_settings import BlueskySettings
from engine.sources import jetstream
from engine.sources.base import Batch, Cursor, Source, Wanted, search_words
from engine.sources.bluesky_api import BlueskyApi, in_groups
from engine.sources.bluesky_sieve import Sieve
from engine.sources.health import SourceError
from engine.store.posts import by_key
from engine.times import DAY
from engine.watchlist import Watchlist

LOOK_BACK = 15 * 60  # seconds of the stream that a look-up without a login reads again
SHORTEST_LISTEN = 2  # seconds, for a single round
LONGEST_LISTEN = 60
RESOLVE_AGAIN = 600  # seconds before a handle that was not found is asked for again
GROUPS_PER_BEAT = 4  # of handles to resolve, so that a long list does not hold up the stream


class Bluesky(Source[BlueskySettings]):
    streams = True

    @cached_property
    def _api(self) -> BlueskyApi:
        return BlueskyApi(self.settings, self.id, self.client, self.db, self.skipped)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self.skipped)

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        sieve, began, known = self._sieve, time.time(), None
        await self._resolve(wanted.watchlist)
        async with aclosing(jetstream.listen(self.settings.url, cursor, self.client, self.skipped)) as stream:
            async for events, missed in stream:
                watchlist = wanted.watchlist
                await self._resolve(watchlist)
                batch = await asyncio.to_thread(sieve.sift, events, watchlist)
                if watchlist is not known:
                    known = watchlist
                    batch.posts += await self._look_back(watchlist, cursor)
                batch.posts, batch.missed = await self._api.with_authors(batch.posts), missed
                yield await self._with_known_reposts(batch)
                listened = time.time() - began
                caught_up = not events or cursor.get("time", 0) / 1e6 >= began
                if wanted.once and listened > (SHORTEST_LISTEN if caught_up else LONGEST_LISTEN):
                    return

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for handle in watchlist.accounts(BLUESKY):
            yield await self._api.author_feed(handle)
        subjects = [alternative for alternative, term in watchlist.asked.items() if term.role is not TermRole.AUTHOR]
        if self.settings.app_password:
            for alternative in subjects:
                async for posts in self._api.search(search_words(alternative)):
                    yield posts
        elif subjects:
            began = time.time()
            cursor: Cursor = {"time": int((began - LOOK_BACK) * 1e6)}
            async with aclosing(jetstream.listen(self.settings.url, cursor, self.client, self.skipped)) as stream:
                async for events, _ in stream:
                    yield await self._api.with_authors(
                        (await asyncio.to_thread(self._sieve.sift, events, watchlist)).posts
                    )
                    if cursor.get("time", 0) / 1e6 >= began or (not events and time.time() - began > SHORTEST_LISTEN):
                        return

    async def _resolve(self, watchlist: Watchlist) -> None:
        """The stream names no handles, so `from:` needs each one's did."""
        sieve, now = self._sieve, time.monotonic()
        unknown = [handle for handle in watchlist.accounts(BLUESKY) if sieve.ask_at.get(handle, now) <= now]
        for group in in_groups(unknown)[:GROUPS_PER_BEAT]:
            try:
                found = await self._api.profiles(group)
            except SourceError:
                sieve.ask_at |= dict.fromkeys(unknown, now + 30)
                return
            sieve.followed |= found
            sieve.ask_at |= dict.fromkeys(group, now + RESOLVE_AGAIN)
            sieve.ask_at |= {str(author.handle).lower(): now + DAY for author in found.values()}

    async def _look_back(self, watchlist: Watchlist, cursor: Cursor) -> list[Post]:
        """The recent past of whatever has not been asked for before."""
        new = Watchlist([Query(tuple(each for each in watchlist.asked if str(each) not in cursor.get("asked", ())))])
        cursor["asked"] = list(map(str, watchlist.asked))
        if not new:
            return []
        posts = await asyncio.to_thread(lambda: list(filter(new.matches, self._sieve.recent.values())))
        with suppress(SourceError):
            for handle in new.accounts(BLUESKY)[:10]:
                posts += filter(new.matches, await self._api.author_feed(handle))
        return posts

    async def _with_known_reposts(self, batch: Batch) -> Batch:
        """Most reposts are of posts that nobody wants. Only the others are worth a look-up of their authors."""
        keys = {key for _, key in batch.reposts}
        stored = (await self.db.run(by_key, keys)).keys() | {post.key for post in batch.posts} if keys else set()
        kept = [(repost, key) for repost, key in batch.reposts if key in stored]
        named = await self._api.with_authors([repost for repost, _ in kept])
        batch.reposts = [(repost, key) for repost, (_, key) in zip(named, kept, strict=True)]
        return batch

"""Bluesky's client: as much of the stream as is needed, filtered here, then named and screened through the API."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING

from engine.formats.networks.bluesky import did_of
from engine.post import BLUESKY, Post
from engine.query import Query, TermRole
from engine.sources import jetstream_reader
from engine.sources.base import Batch, Cursor, Source, SourceError, Wanted, in_thread, search_words
from engine.sources.bluesky_accounts import FollowedAccounts
from engine.sources.bluesky_api import BlueskyApi, View, in_groups
from engine.sources.bluesky_filter import StreamFilter
from engine.sources.bluesky_review import WAIT_SECONDS, Reviewer
from engine.sources.http import Client
from engine.sources.jetstream import Jetstream
from engine.sources.jetstream_reader import Reading
from engine.status import StreamStatus
from engine.store.sources import SourceStorage
from engine.watchlist import Watchlist

if TYPE_CHECKING:
    from engine.sources.bluesky import BlueskySettings

MIN_LISTEN_SECONDS = 2  # seconds, for a single round
MAX_LISTEN_SECONDS = 60
MAX_NAMED_ACCOUNTS = 50  # for more, the whole stream is read: each lengthens the address, and has a feed to fetch
FEEDS_LOOKED_BACK = 10
LOOK_UP_WAIT_SECONDS = 2.0  # for the authors of one page, since someone is waiting
REVIEW_SECONDS = 2.0  # between looks at the posts that are due, so that each request is for several
REPORT_SECONDS = 5.0


class BlueskySource(Source["BlueskySettings"]):
    """Follows the whole stream for a keyword, only their own events for a few accounts, and otherwise nothing."""

    streams = True

    def __init__(self, settings: "BlueskySettings", client: Client, storage: SourceStorage) -> None:
        super().__init__(settings, client, storage)
        self._jetstream = Jetstream(settings.url, client, self.skipped)
        self._api = BlueskyApi(settings, client, storage, self.skipped)
        self._reviewer = Reviewer(self._api, storage)
        self._accounts = FollowedAccounts(self._api, self._reviewer, storage)
        self._filter = StreamFilter(self.skipped)
        self._reported_at, self._was_catching_up = 0.0, False

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        reviewing = asyncio.create_task(self._reviewer.review())  # beside the stream, which must not wait for it
        try:
            async with aclosing(self._listen(wanted, cursor)) as batches:
                async for batch in batches:
                    yield batch
                    if reviewing.done():
                        if reviewed := reviewing.result():
                            yield reviewed
                            await self._reviewer.reviewed()
                        reviewing = asyncio.create_task(self._review_soon())
        finally:
            reviewing.cancel()
            self._accounts.stop()
        # The round is over, or nothing is wanted. The last posts are still owed their names and labels.
        await self._reviewer.wait_for_first_looks()
        deadline = time.monotonic() + MAX_LISTEN_SECONDS
        while time.monotonic() < deadline and (reviewed := await self._reviewer.review()):
            yield reviewed
            await self._reviewer.reviewed()
            if self._reviewer.is_resting or (not wanted.once and self.settings.collects(wanted.watchlist)):
                return

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for handle in watchlist.accounts(self.settings.has_account):
            yield await self._reviewer.screen_views(await self._api.author_feed(handle), LOOK_UP_WAIT_SECONDS)
        subjects = [alternative for alternative, term in watchlist.asked.items() if term.role is not TermRole.AUTHOR]
        if self.settings.app_password:
            for alternative in subjects:
                async for views in self._api.search(search_words(alternative)):
                    yield await self._reviewer.screen_views(views, LOOK_UP_WAIT_SECONDS)
        elif subjects:
            async with aclosing(jetstream_reader.rewind(self._jetstream)) as stretches:
                async for events in stretches:
                    batch = await in_thread(self._filter.sift, [], watchlist, ahead=events)
                    yield await self._reviewer.screen(batch.posts, LOOK_UP_WAIT_SECONDS)

    async def _review_soon(self) -> Batch | None:
        await asyncio.sleep(REVIEW_SECONDS)
        return None if self._reviewer.is_resting else await self._reviewer.review()

    async def _listen(self, wanted: Wanted, cursor: Cursor) -> AsyncGenerator[Batch, None]:
        """Read the stream for as long as anything is wanted from it, connecting anew when that changes its part."""
        began, known, self._reported_at = time.time(), None, 0.0
        while (dids := await self._wanted_dids(wanted.watchlist)) != []:
            if dids:
                yield Batch(await self._since_stop(dids, wanted.watchlist, cursor))
                readings = jetstream_reader.follow_accounts(self._jetstream, cursor, dids)
            else:
                readings = jetstream_reader.follow_all(self._jetstream, cursor)
            connected = None
            async with aclosing(readings):
                async for reading in readings:
                    watchlist, connected = wanted.watchlist, connected or time.time()
                    is_over = wanted.once and _is_round_over(reading, began, connected)
                    is_changed = await self._wanted_dids(watchlist) != dids
                    batch = await self._sift(reading, watchlist)
                    if watchlist is not known:
                        known = watchlist
                        batch.posts += await self._look_back(watchlist, cursor)
                    await self._report(reading, is_last=is_over)
                    yield batch
                    if is_over:
                        return
                    if is_changed:
                        break
        jetstream_reader.forget_place(cursor)  # so that a query of next week does not begin by replaying this one
        cursor.pop("asked", None)
        await self._note(None, catching_up=False, compressed=False)

    async def _wanted_dids(self, watchlist: Watchlist) -> list[str] | None:
        """The accounts whose events are wanted, or None if everyone's are."""
        await self._accounts.resolve(handles := watchlist.accounts(self.settings.has_account))
        self._filter.followed = self._accounts.authors
        if watchlist.has_subjects or len(handles) > MAX_NAMED_ACCOUNTS:
            return None
        await self._accounts.require()
        return sorted(self._filter.followed)

    async def _sift(self, reading: Reading, watchlist: Watchlist) -> Batch:
        batch = await in_thread(self._filter.sift, reading.events, watchlist, reading.ahead)
        if not reading.is_catching_up:
            self._filter.withdrawn.clear()
        # Most reposts are of posts that nobody wants.
        keys = {key for _, key in batch.reposts}
        stored = await self.storage.stored_among(keys) | {post.key for post in batch.posts} if keys else set()
        originals = {repost.id: key for repost, key in batch.reposts if key in stored}
        shown = await self._reviewer.screen(batch.posts + [each for each, _ in batch.reposts if each.id in originals])
        followed = [
            (each, key) for each, key in batch.reposts if key not in stored and did_of(each) in self._filter.followed
        ]
        batch.posts = [post for post in shown if post.id not in originals] + await self._whole(followed, watchlist)
        batch.reposts = [(post, originals[post.id]) for post in shown if post.id in originals]
        batch.edits, batch.missed = await self._reviewer.screen_edits(batch.edits), reading.missed
        return batch

    async def _whole(self, reposts: list[tuple[Post, str]], watchlist: Watchlist) -> list[Post]:
        """Followed accounts' reposts of posts that we have not seen, with those posts."""
        if not reposts or self._reviewer.is_resting:
            return []
        views: dict[str, View] = {}
        with suppress(SourceError, TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                for group in in_groups(key.removeprefix(f"{BLUESKY}:") for _, key in reposts):
                    views |= {view.post.key: view for view in await self._api.posts(group)}
        whole = [View(each.reposting(views[key].post), views[key].labels) for each, key in reposts if key in views]
        return await self._reviewer.screen_views([view for view in whole if watchlist.matches(view.post)])

    async def _look_back(self, watchlist: Watchlist, cursor: Cursor) -> list[Post]:
        """The recent past of whatever has not been asked for before."""
        new = Watchlist([Query(tuple(each for each in watchlist.asked if str(each) not in cursor.get("asked", ())))])
        cursor["asked"] = list(map(str, watchlist.asked))
        if not new:
            return []
        recent = await in_thread(lambda: list(filter(new.matches, self._filter.recent.values())))
        posts = await self._reviewer.screen(recent)
        with suppress(SourceError):
            views = await self._feeds(new.accounts(self.settings.has_account)[:FEEDS_LOOKED_BACK])
            posts += await self._reviewer.screen_views([view for view in views if new.matches(view.post)])
        return posts

    async def _since_stop(self, dids: list[str], watchlist: Watchlist, cursor: Cursor) -> list[Post]:
        """What some accounts have posted since the cursor. The stream has it too, but cannot say when it is done."""
        if "time" not in cursor:
            return []
        views = [view for view in await self._feeds(dids) if view.post.claimed_at >= cursor["time"] / 1e6]
        return await self._reviewer.screen_views([view for view in views if watchlist.matches(view.post)])

    async def _feeds(self, actors: Iterable[str]) -> list[View]:
        return [view for feed in await asyncio.gather(*map(self._api.author_feed, actors)) for view in feed]

    async def _report(self, reading: Reading, *, is_last: bool) -> None:
        """Tell `status` of the lag every few seconds, and at once when catching up begins or ends."""
        is_due = time.monotonic() - self._reported_at > REPORT_SECONDS
        if is_last or is_due or reading.is_catching_up != self._was_catching_up:
            self._reported_at, self._was_catching_up = time.monotonic(), reading.is_catching_up
            await self._note(
                round(reading.lag, 1), catching_up=reading.is_catching_up, compressed=reading.is_compressed
            )

    async def _note(self, lag: float | None, *, catching_up: bool, compressed: bool) -> None:
        received, self._jetstream.received = self._jetstream.received, 0
        await self.storage.note_stream(StreamStatus(lag, catching_up, compressed, received), time.time())


def _is_round_over(reading: Reading, began: float, connected: float) -> bool:
    """Whether a single round has read up to the time at which it began, or has tried for long enough."""
    now = time.time()
    is_current = not reading.is_catching_up and (not reading.events or now - reading.lag >= began)
    return now - connected > (MIN_LISTEN_SECONDS if is_current else MAX_LISTEN_SECONDS)

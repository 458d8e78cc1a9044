"""RSS and Atom. A plain feed is taken whole; one with `{query}` in its address is asked for each query."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING
from urllib.parse import quote

from engine.errors import InputError
from engine.formats.networks.feeds import parse_feed
from engine.post import RSS, Post
from engine.query import Alternative, Query, TermRole
from engine.sources import news_search
from engine.sources.base import (
    Batch,
    Cursor,
    Source,
    SourceError,
    SourceSettings,
    Wanted,
    forget_unwanted,
    in_thread,
    take_turn,
)
from engine.status import State
from engine.times import HOUR
from engine.watchlist import Watchlist

SEARCHES_PER_POLL = 20
LATE_NEWS_SECONDS = 6 * HOUR  # an article can reach a feed hours after the time that it bears
PLACEHOLDER = "{query}"

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


if TYPE_CHECKING:
    from engine.sources.http import Client, Reply
    from engine.store.sources import SourceStorage


class FeedSettings(SourceSettings, frozen=True, kw_only=True, tag=RSS):
    """The settings of a feed."""

    byline = "in a feed"
    handle_sign = ""  # an author is a site

    url: str
    every: str = "5m"

    @property
    def address(self) -> str:
        return self.url

    @property
    def is_taken_whole(self) -> bool:
        return PLACEHOLDER not in self.url

    @property
    def terms(self) -> str | None:
        return news_search.GOOGLE_TERMS if news_search.is_google_news(self.url) else None

    def open(self, client: "Client", storage: "SourceStorage") -> "FeedSource":
        return FeedSource(self, client, storage)


class FeedSource(Source[FeedSettings]):
    """Polls a feed, or a news search for each query."""

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        searches = self._searches(wanted.watchlist)
        forget_unwanted(cursor, searches)
        guard = await self.guard({search: str(query) for search, query in searches.items()})
        for search in guard.in_turn(searches, cursor, SEARCHES_PER_POLL):
            async with guard.request(search), self.client.turns.take(self.settings.url):
                yield await self._news(search, searches[search], cursor)
        guard.finish()

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for search, query in list(self._searches(watchlist).items())[:SEARCHES_PER_POLL]:
            async with self.client.turns.take(self.settings.url):
                posts = await self._ask(search)
            yield _belonging_to(query, posts)

    async def _news(self, search: str, query: Query, cursor: Cursor) -> Batch:
        known = cursor.get(search)
        ask = self._ask_for_latest if search and news_search.takes_window(self.settings.url) else self._ask_if_changed
        posts, to_keep = await ask(search, known or {})
        posts = _belonging_to(query, posts)
        take_turn(cursor, search).update(to_keep)
        if known:
            return Batch(posts, edits=posts, late_news_seconds=LATE_NEWS_SECONDS)
        # An entry without a date is news only if it was not there the last time.
        undated = [post for post in posts if not post.created_at]
        return Batch([post for post in posts if post.created_at], undated, edits=posts)

    async def _ask_if_changed(self, search: str, known: Cursor) -> tuple[list[Post], Cursor]:
        headers = {_VALIDATORS[name]: value for name, value in known.items() if name in _VALIDATORS}
        reply = await self.client.get(self._address(search), headers=headers)
        posts = [] if reply.status == 304 else await self._entries(reply)
        return posts, {name: value for name in _VALIDATORS if (value := reply.headers.get(name)) and value.isascii()}

    async def _ask_for_latest(self, search: str, known: Cursor) -> tuple[list[Post], Cursor]:
        """Ask for the hours in which an entry is still news, or all since the last poll if that is longer.

        When that gives too many to be sure of the newest, ask for the last hour, and for an hour ask for no more.
        """
        now = time.time()
        if 0 <= now - known.get("crowded", 0) < HOUR:
            return await self._ask(news_search.within(search, HOUR)), {}
        posts = await self._ask(news_search.within(search, max(LATE_NEWS_SECONDS, now - known.get("polled", now))))
        if len(posts) < news_search.CROWDED:
            return posts, {}
        return posts + await self._ask(news_search.within(search, HOUR)), {"crowded": now}

    async def _ask(self, search: str) -> list[Post]:
        return await self._entries(await self.client.get(self._address(search)))

    async def _entries(self, reply: "Reply") -> list[Post]:
        try:
            return await in_thread(parse_feed, reply.body, self.skipped)
        except InputError as error:
            if b"<html" in reply.body[:2000].lower():
                raise SourceError(State.BLOCKED, "it sent a web page and not a feed; check the address") from None
            raise SourceError(State.BROKEN, str(error)) from None

    def _searches(self, watchlist: Watchlist) -> dict[str, Query]:
        """Each search with the query that it stands for. A plain feed has one, which is empty."""
        if self.settings.is_taken_whole:
            return {"": Query()}
        searches: dict[str, list[Alternative]] = defaultdict(list)
        for alternative, term in watchlist.asked.items():
            if term.role is not TermRole.AUTHOR:
                searches[news_search.search_text(alternative)].append(alternative)
        return {search: Query(tuple(alternatives)) for search, alternatives in searches.items()}

    def _address(self, search: str) -> str:
        return self.settings.url.replace(PLACEHOLDER, quote(search, safe=""))


def _belonging_to(query: Query, entries: list[Post]) -> list[Post]:
    search_ids = tuple(alternative.search_id for alternative in query.alternatives if alternative.search_id)
    return [entry.also_found_by(search_ids) for entry in entries]

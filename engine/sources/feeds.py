"""RSS and Atom. A plain feed is taken whole; one with `{query}` in its address is asked for each query."""

from collections.abc import AsyncIterator
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING
from urllib.parse import quote

from engine.dates import parse_zone
from engine.errors import InputError
from engine.formats.networks.feeds import parse_feed
from engine.post import RSS, Post
from engine.query import Alternative, TermRole
from engine.sources.base import (
    Batch,
    Cursor,
    Source,
    SourceError,
    SourceSettings,
    Wanted,
    forget_unwanted,
    in_thread,
    queries_by_request,
    take_turn,
)
from engine.status import State
from engine.text.tokens import tag_words
from engine.watchlist import Watchlist

SEARCHES_PER_POLL = 20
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
    timezone: str | None = None  # of times that have no offset, or a name such as CST that several zones bear

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.timezone:
            parse_zone(self.timezone)

    @property
    def zone(self) -> tzinfo:
        return parse_zone(self.timezone) if self.timezone else UTC

    @property
    def address(self) -> str:
        return self.url

    def open(self, client: "Client", storage: "SourceStorage") -> "FeedSource":
        return FeedSource(self, client, storage)


class FeedSource(Source[FeedSettings]):
    """Polls a feed, or a news search for each query."""

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        searches = self._searches(wanted.watchlist)
        forget_unwanted(cursor, searches)
        guard = await self.guard(searches)
        for search in guard.in_turn(searches, cursor, SEARCHES_PER_POLL):
            async with guard.request(search):
                yield await self._news(search, cursor)
        guard.finish()

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for search in list(self._searches(watchlist))[:SEARCHES_PER_POLL]:
            yield await self._entries(await self.client.get(self._address(search)))

    async def _news(self, search: str, cursor: Cursor) -> Batch:
        known = cursor.get(search)
        headers = {_VALIDATORS[name]: value for name, value in (known or {}).items() if name in _VALIDATORS}
        reply = await self.client.get(self._address(search), headers=headers)
        posts = [] if reply.status == 304 else await self._entries(reply)
        validators = {name: reply.headers[name] for name in _VALIDATORS if name in reply.headers}
        take_turn(cursor, search).update({name: value for name, value in validators.items() if value.isascii()})
        # An entry without a date is news only if it was not there the last time.
        past = [] if known else [post for post in posts if not post.created_at]
        return Batch([post for post in posts if known or post.created_at], past, edits=posts)

    async def _entries(self, reply: "Reply") -> list[Post]:
        try:
            return await in_thread(parse_feed, reply.body, self.skipped, self.settings.url, self.settings.zone)
        except InputError as error:
            if b"<html" in reply.body[:2000].lower():
                raise SourceError(State.BLOCKED, "it sent a web page and not a feed; check the address") from None
            raise SourceError(State.BROKEN, str(error)) from None

    def _searches(self, watchlist: Watchlist) -> dict[str, str]:
        """Each search with the query that it stands for. A plain feed has one, which is empty."""
        if PLACEHOLDER not in self.settings.url:
            return {"": ""}
        subjects = (alternative for alternative, term in watchlist.asked.items() if term.role is not TermRole.AUTHOR)
        return queries_by_request((_search(alternative), alternative) for alternative in subjects)

    def _address(self, search: str) -> str:
        return self.settings.url.replace(PLACEHOLDER, quote(search, safe=""))


def _search(alternative: Alternative) -> str:
    """Write an alternative in the words, quotes and minus signs that news searches share.

    Newspapers write no hashtags.
    """
    parts = []
    for sign, terms in (("", alternative.required), ("-", alternative.excluded)):
        for term in terms:
            if term.role is TermRole.HASHTAG and not sign:
                parts.append(" ".join(tag_words(term.value)))
            elif term.role in (TermRole.WORD, TermRole.PHRASE, TermRole.MENTION):
                parts.append(f'{sign}"{term.value}"' if " " in term.value else sign + term.value)
    return " ".join(parts)

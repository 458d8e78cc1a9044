"""The recent search of X: our queries in its language, and calls that stay within the day's spending cap."""

import re
import time
from collections.abc import AsyncIterator, Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from engine.formats import fields
from engine.formats.fields import Record, first, inner
from engine.formats.networks import x_v2
from engine.post import Post, X
from engine.query import Alternative, QueryTerm, TermRole
from engine.sources.base import (
    Batch,
    Cursor,
    Source,
    SourceError,
    SourceSettings,
    Wanted,
    forget_unwanted,
    id_order,
    queries_by_request,
    take_turn,
)
from engine.status import State
from engine.times import DAY
from engine.watchlist import Watchlist

if TYPE_CHECKING:
    from engine.sources.http import Client
    from engine.store.sources import SourceStorage

PAGE_SIZES = (100, 50, 25, 20, 10)  # X gives 10 to 100; each of these divides the two numbers below
POSTS_PER_POLL = 1000  # for one query
POSTS_PER_LOOK_UP = 100
FIRST_PAGE = 25  # for a new query; every post costs money
EMPTY_PAGES = 10  # that a look-up goes past
SHARE_AT_RISK = 0.25  # of the day's cap, in one search; one that gets no answer keeps all that was reserved for it
QUERIES_PER_POLL = 25  # X allows 450 requests in 15 minutes
SEARCHABLE_SECONDS = 7 * DAY - 600  # search reaches back a week
LAG = 60  # seconds before a post can be found

# In thousandths of a dollar. X does not say whether it bills expanded objects, so they are counted.
POST_PRICE = 5
USER_PRICE = 10
DEAREST_RESULT = 3 * (POST_PRICE + USER_PRICE)  # a post, the one it answers and the one it quotes, with their authors

_SHARED = "created_at,lang,public_metrics,entities,attachments,possibly_sensitive"
_EXPANDED = {
    "user.fields": "username,public_metrics,description,location,created_at",
    "media.fields": "type,url,preview_image_url",
}
# The API's description renamed its fields, and its guides did not. A server may know either.
_VOCABULARIES = (
    {
        "tweet.fields": f"{_SHARED},author_id,note_tweet,referenced_tweets",
        "expansions": "author_id,attachments.media_keys,referenced_tweets.id,referenced_tweets.id.author_id",
    },
    {"post.fields": f"{_SHARED},note_post", "expansions": "author_id,attachments.media_keys,referenced_posts"},
)
_NO_CREDIT = ("usage-capped", "credits", "spendcap")

MAX_QUERY_LENGTH = 512

_HANDLE = re.compile(r"[A-Za-z0-9_]{1,15}")


class XSettings(SourceSettings, frozen=True, kw_only=True, tag=X):
    """The settings of X."""

    byline = "on X"
    rechecks = True

    url: str = "https://api.x.com"
    token: str = ""
    daily_cap: Annotated[float, Meta(ge=0, le=1_000_000)] = 5.0  # US dollars

    @property
    def address(self) -> str:
        return self.url

    @property
    def secrets(self) -> list[str]:
        return [self.token.strip()]

    @property
    def why_off(self) -> str | None:
        return None if self.token.strip() else "it needs a token"

    @property
    def spending_cap(self) -> float:
        return self.daily_cap

    @property
    def page(self) -> int:
        """How many posts one search asks for at most."""
        affordable = self.daily_cap * 1000 * SHARE_AT_RISK / DEAREST_RESULT
        return next((size for size in PAGE_SIZES if size <= affordable), PAGE_SIZES[-1])

    def collects(self, watchlist: Watchlist) -> bool:
        return not self.why_off and bool(clauses(watchlist))

    def open(self, client: "Client", storage: "SourceStorage") -> "XSource":
        return XSource(self, client, storage)


class XSource(Source[XSettings]):
    """Polls the recent search, with as many queries in one request as fit."""

    @cached_property
    def api(self) -> "XApi":
        return XApi(self.settings, self.client, self.storage)

    async def deleted_among(self, ids: list[str]) -> list[str]:
        return await self.api.deleted_among(ids)

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        asked_for = clauses(wanted.watchlist)
        forget_unwanted(cursor, asked_for)
        for clause, asked in asked_for.items():
            if not asked:  # a list of trusted accounts is followed from now on, and its past is not paid for
                cursor.setdefault(clause, {"from": time.time() - LAG})
        guard = await self.guard(_queries_by_clause(wanted.watchlist))
        sound = [clause for clause in asked_for if clause not in guard.failed_at]
        groups = (
            [clause for clause in sound if clause not in cursor],
            [clause for clause in sound if clause in cursor and asked_for[clause]],
            guard.in_turn([clause for clause in sound if not asked_for[clause]], cursor, len(asked_for)),
        )
        alone = [clause for clause in asked_for if clause in guard.failed_at]
        for parts in [parts for group in groups for parts in pack(group)][:QUERIES_PER_POLL]:
            if len(parts) == 1:
                alone += parts
                continue
            try:
                async for batch in self._search(parts, cursor):
                    yield batch
                guard.is_answered = True
            except SourceError as error:
                if error.stops_every_query or not error.status:  # without an answer, each further try may cost money
                    raise
                alone += parts  # any one of them may be at fault
        for clause in guard.in_turn(alone, cursor, QUERIES_PER_POLL):
            async with guard.request(clause):
                async for batch in self._search([clause], cursor):
                    yield batch
        guard.finish()

    async def _search(self, parts: list[str], cursor: Cursor) -> AsyncIterator[Batch]:
        """Yield the new posts of some clauses. Pages come newest first, so the cursor moves only with the last."""
        began, places = time.time(), [cursor[part] for part in parts if part in cursor]
        since = min((place["from"] for place in places), default=began)
        missed = [(since, "X keeps only a week of posts")] if began - since > SEARCHABLE_SECONDS else []
        params: Record = {"query": query_of(parts)} | _lower_bound(places, max(since, began - SEARCHABLE_SECONDS))
        newest, page = None, self.settings.page
        for pages_left in reversed(range(POSTS_PER_POLL // page)):
            try:
                reply = await self.api.search(params, page if places else min(page, FIRST_PAGE))
            except SourceError as error:
                if error.status != 400 or "since_id" not in params or "since_id" not in error.reply:
                    raise
                params = {"query": params["query"]} | _lower_bound([], max(since, began - SEARCHABLE_SECONDS))
                continue
            newest = newest or fields.name(inner(reply, "meta", "newest_id"))
            params["next_token"] = fields.name(inner(reply, "meta", "next_token"))
            if params["next_token"] and pages_left and (places or not newest):  # an empty page may have a next one
                yield self._batch(reply)
                continue
            if params["next_token"] and places:
                missed.append((since, "more posts than one poll fetches"))
            for part in parts:
                take_turn(cursor, part).update({"from": began - LAG} | ({"since_id": newest} if newest else {}))
            yield self._batch(reply, missed)
            return

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for parts in pack(clauses(watchlist)):
            params: Record = {"query": query_of(parts)}
            page, asked, empty = self.settings.page, 0, 0
            while asked < POSTS_PER_LOOK_UP and empty < EMPTY_PAGES:
                reply = await self.api.search(params, page)
                yield (posts := self._batch(reply).posts)
                params["next_token"] = fields.name(inner(reply, "meta", "next_token"))
                if not params["next_token"]:
                    break
                asked, empty = (asked + page, empty) if posts else (asked, empty + 1)

    def _batch(self, reply: Record, missed: list[tuple[float, str]] | None = None) -> Batch:
        """An edit on X is a new post, which takes the place of its earlier versions."""
        items = x_v2.items(reply)
        versions = [fields.names(first(item, "edit_history_tweet_ids", "edit_history_post_ids")) for item in items]
        replaced = [f"{X}:{number}" for ids in versions for number in ids[:-1]]
        posts = fields.parse_each(x_v2.ReplyParser(reply).parse, items, self.skipped)
        return Batch(posts, deleted=replaced, missed=missed or [])


def _lower_bound(places: list[Cursor], since: float) -> Record:
    """An id is exact, so nothing is paid for twice. A time serves until every part has had a result."""
    ids = [place.get("since_id") for place in places]
    if ids and all(ids):
        return {"since_id": min(map(str, ids), key=id_order)}
    if time.time() - since < 1:  # a new query
        return {}
    return {"start_time": f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"}


class XApi:
    """Paid calls to the X API v2. None is made that the day's spending cap could not cover."""

    def __init__(self, settings: XSettings, client: "Client", storage: "SourceStorage") -> None:
        self._settings = settings
        self._client = client
        self._storage = storage
        self._vocabulary = 0

    async def search(self, params: Record, most: int) -> Record:
        def ask(size: int) -> Record:
            return params | {"max_results": size} | _VOCABULARIES[self._vocabulary] | _EXPANDED

        try:
            return await self._paid("tweets/search/recent", ask, DEAREST_RESULT, 10, most)
        except SourceError as error:
            if error.status != 400 or not any(name in error.reply for name in (".fields", "expansions")):
                raise
        self._vocabulary = 1 - self._vocabulary
        return await self._paid("tweets/search/recent", ask, DEAREST_RESULT, 10, most)

    async def deleted_among(self, ids: list[str]) -> list[str]:
        """Which of up to 100 posts X no longer has."""
        reply = await self._paid("tweets", lambda _: {"ids": ",".join(ids)}, POST_PRICE, len(ids), len(ids))
        gone = [
            error
            for error in fields.records(reply.get("errors"))
            if str(error.get("type")).endswith("resource-not-found")
        ]
        return [
            number for error in gone if (number := fields.name(first(error, "resource_id", "value"))) and number in ids
        ]

    async def _paid(self, path: str, ask: Callable[[int], Record], price: int, fewest: int, most: int) -> Record:
        """The most that a reply could cost is charged first, so that a crash or a second process cannot overspend."""
        now, cap = time.time(), self._settings.daily_cap
        size = await self._storage.reserve(now, round(cap * 1000), price, fewest, most)
        if not size:
            raise SourceError(State.OUT_OF_CREDIT, f"today's cap of ${cap:.2f} is spent; it starts again at 00:00 UTC")
        url = f"{self._settings.url.rstrip('/')}/2/{path}"
        try:
            reply: Record = (await self._client.get(url, ask(size), token=self._settings.token.strip())).json(dict)
        except SourceError as error:
            # After a time-out or a garbled reply X may have charged, so the reservation stands.
            if error.status or not error.sent:
                await self._storage.refund(now, size * price)
            raise _explained(error) from None
        await self._storage.refund(now, size * price - _cost(reply))
        return reply


def _cost(reply: Record) -> int:
    includes = fields.record(reply.get("includes"))
    posts = len(fields.records(reply.get("data"))) + len(fields.records(first(includes, "tweets", "posts")))
    return posts * POST_PRICE + len(fields.records(includes.get("users"))) * USER_PRICE


def _explained(error: SourceError) -> SourceError:
    if error.status == 402 or (error.status in (403, 429) and any(sign in error.reply.lower() for sign in _NO_CREDIT)):
        return SourceError(
            State.OUT_OF_CREDIT, "the X account has no credit left or has reached its limit", status=error.status
        )
    if error.status == 401:
        return SourceError(State.BLOCKED, "X does not accept the token; check it in the settings", status=error.status)
    return error


def _queries_by_clause(watchlist: Watchlist) -> dict[str, str]:
    """Each clause with the query that it stands for."""
    return queries_by_request((clause, each) for each in watchlist.anchors if (clause := _clause(each)))


def clauses(watchlist: Watchlist) -> dict[str, bool]:
    """One for each alternative that X can be asked for, and whether someone asked for it."""
    found: dict[str, bool] = {}
    for alternative in watchlist.anchors:
        if clause := _clause(alternative):
            found.setdefault(clause, alternative in watchlist.asked)
    return found


def pack(parts: Iterable[str]) -> list[list[str]]:
    """Pack clauses into as few queries as the length limit allows, since requests are rationed."""
    packs: list[list[str]] = []
    for part in parts:
        if packs and len(query_of([*packs[-1], part])) <= MAX_QUERY_LENGTH:
            packs[-1].append(part)
        else:
            packs.append([part])
    return packs


def query_of(parts: list[str]) -> str:
    return " OR ".join(f"({part})" if " " in part and len(parts) > 1 else part for part in parts)


def _clause(alternative: Alternative) -> str | None:
    required = list(map(_operator, alternative.required))
    excluded = [f"-{operator}" for operator in map(_operator, alternative.excluded) if operator]
    clause = " ".join([*filter(None, required), *excluded])
    return clause if all(required) and len(clause) <= MAX_QUERY_LENGTH else None


def _operator(term: QueryTerm) -> str | None:
    """Write a term in X's language. X has no prefix search, so `flood*` asks for `flood`."""
    if term.role in (TermRole.AUTHOR, TermRole.MENTION):
        return f"{term.role.value}{term.value}" if _HANDLE.fullmatch(term.value) else None
    if term.role in (TermRole.HASHTAG, TermRole.LANGUAGE):
        return f"{term.role.value}{term.value}"
    plain = term.role is TermRole.WORD and term.value.isalnum() and term.value.lower() not in ("and", "or")
    return term.value if plain else '"{}"'.format(term.value.replace("\\", " "))

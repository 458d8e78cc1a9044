"""The recent search of X."""

import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import cached_property

from engine.formats import fields, x_v2
from engine.formats.fields import Record, first, inner
from engine.post import Post, X
from engine.source_settings import XSettings
from engine.sources import x_queries
from engine.sources.base import Batch, Cursor, Source, Wanted, forget_unwanted, id_order, take_turn
from engine.sources.health import SourceError
from engine.sources.x_api import XApi
from engine.times import DAY
from engine.watchlist import Watchlist

PAGE = 100
FIRST_PAGE = 25  # for a new query; every post costs money
PAGES = 10  # for one query in one poll
QUERIES_PER_POLL = 25  # X allows 450 requests in 15 minutes
MEMORY = 7 * DAY - 600  # search reaches back a week
LAG = 60  # seconds before a post can be found


class XSearch(Source[XSettings]):
    @cached_property
    def api(self) -> XApi:
        return XApi(self.settings, self.client, self.db)

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        clauses = x_queries.clauses(wanted.watchlist)
        forget_unwanted(cursor, clauses)
        for clause, asked in clauses.items():
            if not asked:  # a list of trusted accounts is followed from now on, and its past is not paid for
                cursor.setdefault(clause, {"from": time.time() - LAG})
        guard = await self.guard(x_queries.queries(wanted.watchlist))
        sound = [clause for clause in clauses if clause not in guard.failed_at]
        groups = (
            [clause for clause in sound if clause not in cursor],
            [clause for clause in sound if clause in cursor and clauses[clause]],
            guard.in_turn([clause for clause in sound if not clauses[clause]], cursor, len(clauses)),
        )
        alone = [clause for clause in clauses if clause in guard.failed_at]
        for parts in [parts for group in groups for parts in x_queries.pack(group)][:QUERIES_PER_POLL]:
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
        """Pages come newest first, so the cursor moves only with the last."""
        began, places = time.time(), [cursor[part] for part in parts if part in cursor]
        since = min((place["from"] for place in places), default=began)
        missed = [(since, "X keeps only a week of posts")] if began - since > MEMORY else []
        params: Record = {"query": x_queries.query_of(parts)} | _lower_bound(places, max(since, began - MEMORY))
        newest = None
        for pages_left in reversed(range(PAGES)):
            try:
                reply = await self.api.search(params, PAGE if places else FIRST_PAGE)
            except SourceError as error:
                if error.status != 400 or "since_id" not in params or "since_id" not in error.reply:
                    raise
                params = {"query": params["query"]} | _lower_bound([], max(since, began - MEMORY))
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
        for parts in x_queries.pack(x_queries.clauses(watchlist)):
            params: Record = {"query": x_queries.query_of(parts)}
            for _ in range(PAGES):
                reply = await self.api.search(params, PAGE)
                yield (posts := self._batch(reply).posts)
                params["next_token"] = fields.name(inner(reply, "meta", "next_token"))
                if posts or not params["next_token"]:
                    break

    def _batch(self, reply: Record, missed: list[tuple[float, str]] | None = None) -> Batch:
        """An edit on X is a new post, which takes the place of its earlier versions."""
        items = x_v2.items(reply)
        versions = [fields.names(first(item, "edit_history_tweet_ids", "edit_history_post_ids")) for item in items]
        replaced = [f"{X}:{number}" for ids in versions for number in ids[:-1]]
        posts = fields.parse_each(x_v2.Page(reply).parse, items, self.skipped)
        return Batch(posts, deleted=replaced, missed=missed or [])


def _lower_bound(places: list[Cursor], since: float) -> Record:
    """An id is exact, so nothing is paid for twice. A time serves until every part has had a result."""
    ids = [place.get("since_id") for place in places]
    if ids and all(ids):
        return {"since_id": min(map(str, ids), key=id_order)}
    if time.time() - since < 1:  # a new query
        return {}
    return {"start_time": f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"}

"""Paid calls to the X API v2. None is made that the day's spending cap could not cover."""

import time
from collections.abc import Callable

from engine.formats import fields
from engine.formats.fields import Record, first
from engine.source_settings import XSettings
from engine.sources.health import SourceError, State
from engine.sources.http import Client
from engine.store import ledger
from engine.store.worker import Worker

# In thousandths of a dollar. X does not say whether it bills expanded objects, so they are counted.
POST_PRICE = 5
USER_PRICE = 10
DEAREST_RESULT = 3 * (POST_PRICE + USER_PRICE)  # a post, the one it answers and the one it quotes, with their authors

_SHARED = "created_at,lang,public_metrics,entities,attachments,possibly_sensitive"
_EXPANDED = {"user.fields": "username,public_metrics", "media.fields": "type,url,preview_image_url"}
# The API's description renamed its fields, and its guides did not. A server may know either.
_VOCABULARIES = (
    {
        "tweet.fields": f"{_SHARED},author_id,note_tweet,referenced_tweets",
        "expansions": "author_id,attachments.media_keys,referenced_tweets.id,referenced_tweets.id.author_id",
    },
    {"post.fields": f"{_SHARED},note_post", "expansions": "author_id,attachments.media_keys,referenced_posts"},
)
_NO_CREDIT = ("usage-capped", "credits", "spendcap")


class XApi:
    def __init__(self, settings: XSettings, client: Client, db: Worker) -> None:
        self._settings = settings
        self._client = client
        self._db = db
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
        """Of up to 100 posts."""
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
        size = await self._db.run(ledger.reserve, now, round(cap * 1000), price, fewest, most)
        if not size:
            raise SourceError(State.OUT_OF_CREDIT, f"today's cap of ${cap:.2f} is spent; it starts again at 00:00 UTC")
        url = f"{self._settings.url.rstrip('/')}/2/{path}"
        try:
            reply: Record = (await self._client.get(url, ask(size), token=self._settings.token.strip())).json(dict)
        except SourceError as error:
            # After a time-out or a garbled reply X may have charged, so the reservation stands.
            if error.status or not error.sent:
                await self._db.run(ledger.refund, now, size * price)
            raise _explained(error) from None
        await self._db.run(ledger.refund, now, size * price - _cost(reply))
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

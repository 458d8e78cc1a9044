"""One Mastodon server: its hashtag timelines, its accounts' posts and, with a token, its full-text search."""

import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.mastodon import MASTODON, parse_status
from engine.post import Post
from engine.query import TermRole
from engine.source_settings import MastodonSettings
from engine.sources.base import (
    Batch,
    Cursor,
    Source,
    Wanted,
    forget_unwanted,
    id_order,
    in_turn,
    parsed,
    search_words,
    take_turn,
)
from engine.sources.health import SourceError, State
from engine.times import HOUR
from engine.watchlist import Watchlist

PAGE = 40
PAGES = 5  # for one timeline in one poll; the next poll carries on
TIMELINES_PER_POLL = 20  # a server allows 300 paged requests in 15 minutes
ACCOUNTS_PER_POLL = 5  # at least, however many keywords there are
RECHECKED = 60  # recent posts that are fetched again, to see if they were edited or deleted
RECHECK_PAGE = 20
POLLS_PER_RECHECK = 3

TAG, SEARCH, ACCOUNT = "#", "?", "@"  # the first character of a timeline's name


class Mastodon(Source[MastodonSettings]):
    _open_until = 0.0  # how long its timelines are known to be public

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        watchlist, places, recent = (
            wanted.watchlist,
            cursor.setdefault("timelines", {}),
            cursor.setdefault("recent", {}),
        )
        subjects, accounts = self._subjects(watchlist), [ACCOUNT + handle for handle in watchlist.accounts(MASTODON)]
        forget_unwanted(places, subjects + accounts)
        due = in_turn(subjects, places, TIMELINES_PER_POLL - min(len(accounts), ACCOUNTS_PER_POLL))
        earlier = dict(recent)
        for name in due + in_turn(accounts, places, TIMELINES_PER_POLL - len(due)):
            place = take_turn(places, name)
            pages = self._newer(name, place) if "newest" in place else self._older(name, place)
            async for statuses in pages:
                yield _batch(statuses, watchlist, recent)
        cursor["polls"] = cursor.get("polls", 0) + 1
        if cursor["polls"] % POLLS_PER_RECHECK == 0:
            for start in range(0, len(earlier), RECHECK_PAGE):
                yield await self._recheck(dict(list(earlier.items())[start : start + RECHECK_PAGE]), recent)
        if due and not any("newest" in places[name] for name in due):
            await self._check_access()

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        names = self._subjects(watchlist) + [ACCOUNT + handle for handle in watchlist.accounts(MASTODON)]
        places: Cursor = {name: {} for name in names[:TIMELINES_PER_POLL]}
        for name, place in places.items():
            async for statuses in self._older(name, place):
                yield _public(statuses)
        if places and not any("newest" in place for place in places.values()):
            await self._check_access()

    async def _newer(self, name: str, place: Cursor) -> AsyncIterator[list[Record]]:
        """Unlike since_id, min_id gives the page just after the cursor, and so leaves no gap."""
        for _ in range(PAGES):
            statuses = await self._page(name, place, {"min_id": (known := place["newest"])})
            place["newest"] = max([known, *_ids(statuses)], key=id_order)
            yield statuses
            if place["newest"] == known:
                return

    async def _older(self, name: str, place: Cursor) -> AsyncIterator[list[Record]]:
        """A timeline's latest pages. It gets its cursor only after the last of them."""
        seen: list[str] = []
        for _ in range(PAGES):
            statuses = await self._page(name, place, {"max_id": min(seen, key=id_order)} if seen else {})
            if not (new := [number for number in _ids(statuses) if number not in seen]):
                break
            seen += new
            yield statuses
        if seen:
            place["newest"] = max(seen, key=id_order)

    def _subjects(self, watchlist: Watchlist) -> list[str]:
        """Without a token a word can be followed only as a hashtag."""
        names = []
        for alternative, anchor in watchlist.asked.items():
            if anchor.role is TermRole.AUTHOR:
                continue
            terms = [anchor] if anchor.role is TermRole.HASHTAG else alternative.required
            words = [term.value for term in terms if term.role in (TermRole.HASHTAG, TermRole.WORD, TermRole.PHRASE)]
            names += [TAG + "".join(c for c in word.lower() if c not in " '’-./&?#%\\:,") for word in words]
            if self.settings.token and anchor.role is not TermRole.HASHTAG:
                names.append(SEARCH + search_words(alternative))
        return [name for name in dict.fromkeys(names) if name[1:]]

    async def _page(self, name: str, place: Cursor, paging: Mapping[str, str]) -> list[Record]:
        kind, subject, params = name[0], name[1:], {"limit": PAGE, **paging}
        try:
            if kind == TAG:
                return fields.records(await self._get(f"v1/timelines/tag/{subject}", params, list))
            if kind == SEARCH:
                found = await self._get("v2/search", params | {"q": subject, "type": "statuses"}, dict)
                return fields.records(found.get("statuses"))
            if "account" not in place:
                place["account"] = fields.name(
                    (await self._get("v1/accounts/lookup", {"acct": subject}, dict)).get("id")
                )
            return fields.records(await self._get(f"v1/accounts/{place['account']}/statuses", params, list))
        except SourceError as error:
            if error.status in (404, 410):  # a tag or account that this server has never seen
                return []
            if error.status in (401, 422):
                raise SourceError(
                    State.BLOCKED, "it refuses this request; give it a valid token, or use another server"
                ) from None
            raise

    async def _recheck(self, keys: dict[str, str], recent: dict[str, str]) -> Batch:
        try:
            statuses = fields.records(await self._get("v1/statuses", {"id[]": list(keys)}, list))
        except SourceError as error:
            if error.state in (State.BROKEN, State.BLOCKED):  # servers before 4.3 have no such request
                return Batch()
            raise
        there = set(_ids(statuses))
        # A server that hides everything also answers with nothing, so only a partial answer shows deletions.
        gone = [number for number in keys if number not in there] if there & keys.keys() else []
        for number in gone:
            recent.pop(number, None)
        return Batch(edits=_edited(statuses), deleted=[keys[number] for number in gone])

    async def _check_access(self) -> None:
        """A server that hides its timelines may answer with empty pages."""
        if self.settings.token or time.time() < self._open_until:
            return
        try:
            instance = await self._get("v2/instance", None, dict)
        except SourceError:  # older servers and other software have no such request
            instance = {}
        access = inner(instance, "configuration", "timelines_access", "hashtag_feeds")
        if fields.record(access) and "public" not in fields.record(access).values():
            raise SourceError(
                State.BLOCKED, "it shows hashtags only to its members; give it a token, or use another server"
            )
        self._open_until = time.time() + HOUR

    async def _get(self, path: str, params: Any, expected: type) -> Any:
        url = f"{self.settings.url.rstrip('/')}/api/{path}"
        return (await self.client.get(url, params, token=self.settings.token.strip())).json(expected)


def _batch(statuses: list[Record], watchlist: Watchlist, recent: dict[str, str]) -> Batch:
    posts = []
    for status in statuses:
        for post in filter(watchlist.matches, _public([status])):
            posts.append(post)
            recent.update(dict.fromkeys(_ids([status]), post.key))
    for number in list(recent)[:-RECHECKED]:
        del recent[number]
    return Batch(posts, edits=_edited(statuses))


def _public(statuses: list[Record]) -> list[Post]:
    """A token also opens posts meant only for its owner, which must not reach a newsroom."""
    return parsed(
        parse_status, [status for status in statuses if status.get("visibility") not in ("private", "direct")]
    )


def _edited(statuses: list[Record]) -> list[Post]:
    return _public([status for status in statuses if status.get("edited_at")])


def _ids(statuses: list[Record]) -> list[str]:
    return [number for status in statuses if (number := fields.name(status.get("id")))]

"""One Mastodon server: its hashtag timelines, its accounts' posts and, with a token, its full-text search."""

import time
from collections.abc import AsyncIterator, Mapping
from typing import TYPE_CHECKING, Any

import regex

from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.networks.mastodon import MASTODON, is_public, parse_status
from engine.post import Post
from engine.query import Alternative, TermRole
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
    search_words,
    take_turn,
)
from engine.status import State
from engine.times import HOUR
from engine.watchlist import Watchlist

PAGE = 40
PAGES = 5  # for one timeline in one poll; the next poll carries on
TIMELINES_PER_POLL = 20  # a server allows 300 requests in 5 minutes, and 300 in 15 that have an id to page from
OVERLAP = 10  # statuses that are fetched again when more than a page is new
ACCOUNTS_PER_POLL = 5  # at least, however many keywords there are
RECHECKED = 60  # recent posts that are fetched again, to see if they were edited or deleted
RECHECK_PAGE = 20
POLLS_PER_RECHECK = 3

TAG, SEARCH, ACCOUNT = "#", "?", "@"  # the first character of a timeline's name


_SCOPES = {TAG: "read:statuses", SEARCH: "read:search", ACCOUNT: "read:statuses"}
_NOT_IN_A_TAG = regex.compile(r"[^\w·・\u200c]")


if TYPE_CHECKING:
    from engine.sources.http import Client
    from engine.store.sources import SourceStorage


class MastodonSettings(SourceSettings, frozen=True, kw_only=True, tag=MASTODON):
    """The settings of a Mastodon server."""

    byline = "on Mastodon"

    url: str = "https://mastodon.social"
    token: str = ""

    @property
    def address(self) -> str:
        return self.url

    @property
    def secrets(self) -> list[str]:
        return [self.token.strip()]

    @property
    def finds_only_hashtags(self) -> bool:
        return not self.token

    @staticmethod
    def has_account(handle: str) -> bool:
        return "@" in handle

    def open(self, client: "Client", storage: "SourceStorage") -> "MastodonSource":
        return MastodonSource(self, client, storage)


class MastodonSource(Source[MastodonSettings]):
    """Polls a server's timelines in turn."""

    _open_until = 0.0  # how long its timelines are known to be public

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        watchlist, places, recent = (
            wanted.watchlist,
            cursor.setdefault("timelines", {}),
            cursor.setdefault("recent", {}),
        )
        subjects, accounts = self._subjects(watchlist), _accounts(watchlist)
        forget_unwanted(places, subjects | accounts)
        guard = await self.guard(subjects | accounts)
        due = guard.in_turn(subjects, places, TIMELINES_PER_POLL - min(len(accounts), ACCOUNTS_PER_POLL))
        earlier = dict(recent)
        names = due + guard.in_turn(accounts, places, TIMELINES_PER_POLL - len(due))
        # Accounts that are still to be looked up go last, so that refusals of them cannot pass for the server's.
        for name in sorted(
            guard.in_turn(names, places, TIMELINES_PER_POLL),
            key=lambda name: name in accounts and "account" not in places.get(name, {}),
        ):
            place = take_turn(places, name)
            async with guard.request(name):
                seen = set(place.get("seen", ()))
                async for statuses in self._newer(name, place) if "newest" in place else self._older(name, place):
                    yield self._batch(statuses, seen, watchlist, recent)
        guard.finish()
        cursor["polls"] = cursor.get("polls", 0) + 1
        if cursor["polls"] % POLLS_PER_RECHECK == 0:
            for start in range(0, len(earlier), RECHECK_PAGE):
                yield await self._recheck(dict(list(earlier.items())[start : start + RECHECK_PAGE]), recent)
        if due and not any("newest" in places[name] for name in due):
            await self._check_access()

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        names = [*self._subjects(watchlist), *_accounts(watchlist)]
        places: Cursor = {name: {} for name in names[:TIMELINES_PER_POLL]}
        errors = []
        for name, place in places.items():
            try:
                async for statuses in self._older(name, place):
                    yield self._public(statuses)
            except SourceError as error:
                if error.stops_every_query:
                    raise
                errors.append(error)
        if errors:
            raise errors[0]
        if places and not any("newest" in place for place in places.values()):
            await self._check_access()

    async def _newer(self, name: str, place: Cursor) -> AsyncIterator[list[Record]]:
        """Yield a timeline's latest page, and then any pages between the cursor and that one.

        A status that reaches the server late may get an id as old as its own time, behind the cursor. So the latest
        page is fetched whole, which also keeps it out of the server's limit on paging.
        """
        latest = await self._page(name, place, {})
        oldest = min(_ids(latest), key=id_order, default="")
        if len(latest) >= PAGE and id_order(oldest) > id_order(place["newest"]):
            yield latest
            start = (place.get("seen") or [place["newest"]])[-OVERLAP:][0]
            for _ in range(PAGES):  # unlike since_id, min_id gives the page just after it, and so leaves no gap
                _move_on(place, statuses := await self._page(name, place, {"min_id": start}))
                yield statuses
                start = max([start, *_ids(statuses)], key=id_order)
                if len(statuses) < PAGE or id_order(start) >= id_order(oldest):
                    break
            else:
                return
        _move_on(place, latest)
        yield latest

    async def _older(self, name: str, place: Cursor) -> AsyncIterator[list[Record]]:
        """A timeline's latest pages. It gets its cursor only after the last of them."""
        found: list[Record] = []
        for _ in range(PAGES):
            known = _ids(found)
            statuses = await self._page(name, place, {"max_id": min(known, key=id_order)} if known else {})
            if set(_ids(statuses)) <= set(known):
                break
            found += statuses
            yield statuses
            if len(statuses) < PAGE:
                break
        _move_on(place, found)

    def _subjects(self, watchlist: Watchlist) -> dict[str, str]:
        """Each timeline with the query that it stands for. Without a token a word can be followed only as a hashtag."""
        names: list[tuple[str, Alternative]] = []
        for alternative, anchor in watchlist.asked.items():
            if anchor.role is TermRole.AUTHOR:
                continue
            terms = [anchor] if anchor.role is TermRole.HASHTAG else alternative.required
            words = [term.value for term in terms if term.role in (TermRole.HASHTAG, TermRole.WORD, TermRole.PHRASE)]
            names += [(TAG + _NOT_IN_A_TAG.sub("", word.lower()), alternative) for word in words]
            if self.settings.token and anchor.role is not TermRole.HASHTAG:
                names.append((SEARCH + search_words(alternative), alternative))
        return queries_by_request((name, alternative) for name, alternative in names if name[1:])

    async def _page(self, name: str, place: Cursor, paging: Mapping[str, str]) -> list[Record]:
        kind, subject, params = name[0], name[1:], {"limit": PAGE, **paging}
        try:
            if kind == TAG:
                return fields.records(await self._get(f"v1/timelines/tag/{subject}", params, list))
            if kind == SEARCH:
                found = await self._get("v2/search", params | {"q": subject, "type": "statuses"}, dict)
                return fields.records(found.get("statuses"))
            if "account" not in place:
                place["account"] = await self._account_id(subject)
            return fields.records(await self._get(f"v1/accounts/{place['account']}/statuses", params, list))
        except SourceError as error:
            if error.status in (404, 410):  # a tag or account that this server has never seen
                return []
            if error.status == 403 and "scope" in error.reply:
                detail = f"its token lacks the scope {_SCOPES[kind]}; make a new one that has it"
                raise SourceError(State.BLOCKED, detail, status=error.status) from None
            if error.status in (401, 422):
                raise SourceError(
                    State.BLOCKED,
                    "it refuses this request; give it a valid token, or use another server",
                    status=error.status,
                ) from None
            raise

    async def _account_id(self, handle: str) -> str | None:
        """A token needs read:accounts for this, though most servers tell anyone who has none."""
        for is_anonymous in (False, True) if self.settings.token else (True,):
            try:
                account = await self._get("v1/accounts/lookup", {"acct": handle}, dict, is_anonymous=is_anonymous)
                return fields.name(account.get("id"))
            except SourceError as error:
                if error.status not in (401, 403, 422):
                    raise
        raise SourceError(State.BLOCKED, "it refuses to look up accounts; give it a token with the scope read:accounts")

    async def _recheck(self, keys: dict[str, str], recent: dict[str, str]) -> Batch:
        try:
            statuses = fields.records(await self._get("v1/statuses", {"id[]": list(keys)}, list))
        except SourceError as error:
            if not error.stops_every_query or error.status == 401:  # servers before 4.3 have no such request
                return Batch()
            raise
        there = set(_ids(statuses))
        # A server that hides everything also answers with nothing, so only a partial answer shows deletions.
        gone = [number for number in keys if number not in there] if there & keys.keys() else []
        for number in gone:
            recent.pop(number, None)
        return Batch(edits=self._edited(statuses), deleted=[keys[number] for number in gone])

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

    async def _get(self, path: str, params: Any, expected: type, *, is_anonymous: bool = False) -> Any:
        url, token = f"{self.settings.url.rstrip('/')}/api/{path}", "" if is_anonymous else self.settings.token.strip()
        return (await self.client.get(url, params, token=token)).json(expected)

    def _batch(self, statuses: list[Record], seen: set[str], watchlist: Watchlist, recent: dict[str, str]) -> Batch:
        """The edits among some statuses, and the posts that are not `seen`, which they then are."""
        posts, unseen = [], [status for status in statuses if fields.name(status.get("id")) not in seen]
        seen.update(_ids(unseen))
        for status in unseen:
            for post in filter(watchlist.matches, self._public([status])):
                posts.append(post)
                recent.update(dict.fromkeys(_ids([status]), post.key))
        for number in list(recent)[:-RECHECKED]:
            del recent[number]
        return Batch(posts, edits=self._edited(statuses))

    def _public(self, statuses: list[Record]) -> list[Post]:
        """Parse the public statuses. A token also opens those meant only for its owner, which no newsroom may get."""
        public = [status for status in statuses if is_public(status)]
        return fields.parse_each(parse_status, public, self.skipped)

    def _edited(self, statuses: list[Record]) -> list[Post]:
        return self._public([status for status in statuses if status.get("edited_at")])


def _accounts(watchlist: Watchlist) -> dict[str, str]:
    return {ACCOUNT + handle: f"from:{handle}" for handle in watchlist.accounts(MastodonSettings.has_account)}


def _move_on(place: Cursor, statuses: list[Record]) -> None:
    """Note the latest ids that have been seen in a timeline, and the newest of them."""
    if ids := sorted({*place.get("seen", ()), *_ids(statuses)}, key=id_order):
        # Twice a page, since deletions bring older statuses back onto it.
        place["seen"], place["newest"] = ids[-2 * PAGE :], max(ids[-1], place.get("newest", ""), key=id_order)


def _ids(statuses: list[Record]) -> list[str]:
    return [number for status in statuses if (number := fields.name(status.get("id")))]

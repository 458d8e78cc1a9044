"""Bluesky: the whole stream, filtered here, and the HTTP API for authors' names, their feeds and search."""

import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.networks.bluesky import POSTS, REPOSTS, Event, handle_of, parse_feed_item, parse_record, parse_view
from engine.ids import digest
from engine.post import BLUESKY, Author, Post
from engine.query import Query, TermRole
from engine.sources.base import Batch, Cursor, Source, SourceError, SourceSettings, Wanted, in_thread, search_words
from engine.status import State
from engine.times import DAY
from engine.watchlist import Watchlist

if TYPE_CHECKING:
    from engine.sources.http import Client
    from engine.sources.jetstream import EventBatch
    from engine.store.sources import SourceStorage

LOOK_BACK = 15 * 60  # seconds of the stream that a look-up without a login reads again
MIN_LISTEN_SECONDS = 2  # seconds, for a single round
MAX_LISTEN_SECONDS = 60
RESOLVE_AGAIN = 600  # seconds before a handle that was not found is asked for again
GROUPS_PER_BATCH = 4  # of handles to resolve, so that a long list does not hold up the stream

REMEMBERED = 50_000  # posts
GONE = ("deleted", "takendown")  # a deactivated or suspended account may come back

PROFILES_PER_CALL = 25
PROFILES_KEPT = 50_000
PROFILE_TIMEOUT_SECONDS = 4  # seconds; posts are not held up longer for their authors' names
PROFILE_COOLDOWN_SECONDS = 30  # seconds without look-ups after one has failed
SEARCH_PAGES = 5
LOGIN_COOLDOWN_SECONDS = 3600  # seconds after a refused password, since a few more tries lock the account for a day


class BlueskySettings(SourceSettings, frozen=True, kw_only=True, tag=BLUESKY):
    """The settings of a Bluesky source."""

    byline = "on Bluesky"

    url: str = "wss://jetstream.us-east.bsky.network"
    api_url: str | None = None
    login_url: str | None = None
    handle: str = ""
    app_password: str = ""

    @property
    def address(self) -> str:
        return self.url

    @property
    def secrets(self) -> list[str]:
        return [self.app_password.strip()]

    @staticmethod
    def has_account(handle: str) -> bool:
        return "@" not in handle and ("." in handle or handle.startswith("did:"))

    def open(self, client: "Client", storage: "SourceStorage") -> "BlueskySource":
        return BlueskySource(self, client, storage)


class BlueskySource(Source[BlueskySettings]):
    """Follows the whole stream, with a rolling memory for queries that are added later."""

    streams = True

    @cached_property
    def _api(self) -> "BlueskyApi":
        return BlueskyApi(self.settings, self.client, self.storage, self.skipped)

    @cached_property
    def _stream_filter(self) -> "StreamFilter":
        return StreamFilter(self.skipped)

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        stream_filter, began, known = self._stream_filter, time.time(), None
        await self._resolve(wanted.watchlist)
        async with self._listen(cursor) as stream:
            async for events, missed in stream:
                watchlist = wanted.watchlist
                await self._resolve(watchlist)
                batch = await in_thread(stream_filter.sift, events, watchlist)
                if watchlist is not known:
                    known = watchlist
                    batch.posts += await self._look_back(watchlist, cursor)
                batch.posts, batch.missed = await self._api.with_authors(batch.posts), missed
                yield await self._with_known_reposts(batch)
                listened = time.time() - began
                caught_up = not events or cursor.get("time", 0) / 1e6 >= began
                if wanted.once and listened > (MIN_LISTEN_SECONDS if caught_up else MAX_LISTEN_SECONDS):
                    return

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        for handle in watchlist.accounts(self.settings.has_account):
            yield await self._api.author_feed(handle)
        subjects = [alternative for alternative, term in watchlist.asked.items() if term.role is not TermRole.AUTHOR]
        if self.settings.app_password:
            for alternative in subjects:
                async for posts in self._api.search(search_words(alternative)):
                    yield posts
        elif subjects:
            began = time.time()
            cursor: Cursor = {"time": int((began - LOOK_BACK) * 1e6)}
            async with self._listen(cursor) as stream:
                async for events, _ in stream:
                    yield await self._api.with_authors(
                        (await in_thread(self._stream_filter.sift, events, watchlist)).posts
                    )
                    if cursor.get("time", 0) / 1e6 >= began or (
                        not events and time.time() - began > MIN_LISTEN_SECONDS
                    ):
                        return

    def _listen(self, cursor: Cursor) -> "aclosing[AsyncGenerator[EventBatch, None]]":
        from engine.sources.jetstream import listen

        return aclosing(listen(self.settings.url, cursor, self.client, self.skipped))

    async def _resolve(self, watchlist: Watchlist) -> None:
        """Find the did of each followed handle, since the stream names no handles."""
        stream_filter, now = self._stream_filter, time.monotonic()
        unknown = [
            handle
            for handle in watchlist.accounts(self.settings.has_account)
            if stream_filter.ask_at.get(handle, now) <= now
        ]
        for group in in_groups(unknown)[:GROUPS_PER_BATCH]:
            try:
                found = await self._api.profiles(group)
            except SourceError:
                stream_filter.ask_at |= dict.fromkeys(unknown, now + 30)
                return
            stream_filter.followed |= found
            stream_filter.ask_at |= dict.fromkeys(group, now + RESOLVE_AGAIN)
            stream_filter.ask_at |= {str(author.handle).lower(): now + DAY for author in found.values()}

    async def _look_back(self, watchlist: Watchlist, cursor: Cursor) -> list[Post]:
        """The recent past of whatever has not been asked for before."""
        new = Watchlist([Query(tuple(each for each in watchlist.asked if str(each) not in cursor.get("asked", ())))])
        cursor["asked"] = list(map(str, watchlist.asked))
        if not new:
            return []
        posts = await in_thread(lambda: list(filter(new.matches, self._stream_filter.recent.values())))
        with suppress(SourceError):
            for handle in new.accounts(self.settings.has_account)[:10]:
                posts += filter(new.matches, await self._api.author_feed(handle))
        return posts

    async def _with_known_reposts(self, batch: Batch) -> Batch:
        """Keep only the reposts of stored posts, and look up their authors. Most are of posts that nobody wants."""
        keys = {key for _, key in batch.reposts}
        stored = await self.storage.stored_among(keys) | {post.key for post in batch.posts} if keys else set()
        kept = [(repost, key) for repost, key in batch.reposts if key in stored]
        named = await self._api.with_authors([repost for repost, _ in kept])
        batch.reposts = [(repost, key) for repost, (_, key) in zip(named, kept, strict=True)]
        return batch


class StreamFilter:
    """Picks what is wanted from the stream, and remembers the latest posts in case they are wanted later."""

    def __init__(self, skipped: list[str]) -> None:
        self._skipped = skipped
        self.recent: OrderedDict[str, Post] = OrderedDict()
        self.followed: dict[str, Author] = {}  # by did
        self.ask_at: dict[str, float] = {}  # when each handle is next to be resolved

    def sift(self, events: list[Event], watchlist: Watchlist) -> Batch:
        batch = Batch()
        for event in events:
            with fields.skipping(self._skipped):
                self._sift(event, watchlist, batch)
        return batch

    def _sift(self, event: Event, watchlist: Watchlist, batch: Batch) -> None:
        did, commit, account = event
        if account.get("active") is False and account.get("status") in GONE:
            batch.deleted_prefixes.append(f"{BLUESKY}:at://{did}/")
            for uri in [uri for uri in self.recent if uri.startswith(f"at://{did}/")]:
                del self.recent[uri]
        collection, rkey, record = (
            commit.get("collection"),
            str(commit.get("rkey")),
            fields.record(commit.get("record")),
        )
        if collection not in (POSTS, REPOSTS):
            return
        uri, author = f"at://{did}/{collection}/{rkey}", self.followed.get(did)
        if commit.get("operation") == "delete":
            self.recent.pop(uri, None)
            batch.deleted.append(f"{BLUESKY}:{uri}")
        elif collection == REPOSTS:
            repost = Post(uri, "", BLUESKY, author or Author(did), fields.time(record.get("createdAt")))
            subject = str(inner(record, "subject", "uri"))
            if author and subject in self.recent and watchlist.matches(whole := repost.reposting(self.recent[subject])):
                batch.posts.append(whole)
            else:
                batch.reposts.append((repost, f"{BLUESKY}:{subject}"))
        else:
            post = parse_record(did, rkey, record)
            post = self.recent[uri] = replace(post, author=author) if author else post
            if len(self.recent) > REMEMBERED:
                self.recent.popitem(last=False)
            if commit.get("operation") == "update":
                batch.edits.append(post)
            if watchlist.matches(post):
                batch.posts.append(post)


class BlueskyApi:
    """Bluesky's HTTP API: profiles and authors' feeds, which need no login, and search, which does."""

    def __init__(
        self, settings: BlueskySettings, client: "Client", storage: "SourceStorage", skipped: list[str]
    ) -> None:
        self._settings, self._client, self._storage, self._skipped = settings, client, storage, skipped
        # A stream that is not Bluesky's own is taken to serve the API too, so no request goes anywhere unnamed.
        stream = urlsplit(settings.url)
        official = (stream.hostname or "").endswith(".bsky.network")
        own = f"{stream.scheme.replace('ws', 'http')}://{stream.netloc}"
        self._public = (settings.api_url or ("https://public.api.bsky.app" if official else own)).rstrip("/")
        self._login = (settings.login_url or ("https://bsky.social" if official else self._public)).rstrip("/")
        self._authors: dict[str, Author] = {}  # by did
        self._resting_until = 0.0

    async def profiles(self, actors: list[str]) -> dict[str, Author]:
        """The authors of up to 25 handles or dids, by did. Accounts that do not exist are left out."""
        reply = await self._client.get(f"{self._public}/xrpc/app.bsky.actor.getProfiles", {"actors": actors})
        found = {}
        for profile in fields.records(reply.json(dict).get("profiles")):
            if did := fields.name(profile.get("did")):
                followers, posts = fields.count(profile.get("followersCount")), fields.count(profile.get("postsCount"))
                found[did] = Author(handle_of(profile), followers, posts)
        return found

    async def with_authors(self, posts: list[Post]) -> list[Post]:
        """The posts with handles and counts. A post whose author cannot be looked up is kept as it is."""
        import asyncio

        if len(self._authors) > PROFILES_KEPT:
            self._authors.clear()
        dids = list(
            {_did(each): None for post in posts for each in (post, post.original)}.keys() - self._authors.keys()
        )
        if dids and time.monotonic() > self._resting_until:
            try:
                async with asyncio.timeout(PROFILE_TIMEOUT_SECONDS):
                    for group in in_groups(dids):
                        self._authors |= await self.profiles(group)
            except (SourceError, TimeoutError):
                self._resting_until = time.monotonic() + PROFILE_COOLDOWN_SECONDS
        return list(map(self._named, posts))

    def _named(self, post: Post) -> Post:
        original = post.repost_of and self._named(post.repost_of)
        return replace(post, author=self._authors.get(_did(post), post.author), repost_of=original)

    async def author_feed(self, actor: str) -> list[Post]:
        try:
            reply = await self._client.get(
                f"{self._public}/xrpc/app.bsky.feed.getAuthorFeed", {"actor": actor, "limit": 50}
            )
        except SourceError as error:
            if error.status == 400:  # no such account
                return []
            raise
        return await self.with_authors(
            fields.parse_each(parse_feed_item, fields.records(reply.json(dict).get("feed")), self._skipped)
        )

    async def search(self, words: str) -> AsyncIterator[list[Post]]:
        params: Record = {"q": words, "sort": "latest", "limit": 100}
        for _ in range(SEARCH_PAGES):
            page = await self._as_user("app.bsky.feed.searchPosts", params)
            yield await self.with_authors(
                fields.parse_each(parse_view, fields.records(page.get("posts")), self._skipped)
            )
            params["cursor"] = fields.name(page.get("cursor"))  # an empty page may still have one
            if not params["cursor"]:
                return

    async def _as_user(self, method: str, params: Record) -> Record:
        session = await self._storage.session()
        if session.get("login") != self._login_mark():
            session = {}
        url = f"{self._login}/xrpc/{method}"
        if "accessJwt" in session:
            self._client.secrets.add(session["accessJwt"])
            try:
                return fields.record((await self._client.get(url, params, token=session["accessJwt"])).json(dict))
            except SourceError as error:
                if not _is_expired(error):
                    raise
        session = await self._renew(session)
        return fields.record((await self._client.get(url, params, token=session["accessJwt"])).json(dict))

    async def _renew(self, session: Record) -> Record:
        """Get a new session. Logins are rationed, so the session is stored, and refreshed for as long as it can be."""
        if "refreshJwt" in session:
            try:
                return await self._start("refreshSession", token=session["refreshJwt"])
            except SourceError as error:
                if not _is_expired(error):
                    raise
        refused = SourceError(State.BLOCKED, "Bluesky does not accept the handle and app password in the settings")
        if time.time() < session.get("refused_at", 0) + LOGIN_COOLDOWN_SECONDS:
            raise refused
        try:
            credentials = {
                "identifier": self._settings.handle.removeprefix("@"),
                "password": self._settings.app_password,
            }
            return await self._start("createSession", json=credentials)
        except SourceError as error:
            if error.status not in (400, 401):
                raise
        await self._storage.save_session({"login": self._login_mark(), "refused_at": time.time()})
        raise refused

    async def _start(self, method: str, **options: Any) -> Record:
        reply = (await self._client.request("POST", f"{self._login}/xrpc/com.atproto.server.{method}", **options)).json(
            dict
        )
        session = {name: str(reply.get(name)) for name in ("accessJwt", "refreshJwt")}
        self._client.secrets |= set(session.values())
        await self._storage.save_session(session | {"login": self._login_mark()})
        return session

    def _login_mark(self) -> int:
        """A number that changes with the login, so that a corrected password is tried at once.

        It is too short to give that away.
        """
        return digest(f"{self._login} {self._settings.handle} {self._settings.app_password}") % 65_536


def in_groups(actors: Iterable[str]) -> list[list[str]]:
    listed = sorted(actors)
    return [listed[start : start + PROFILES_PER_CALL] for start in range(0, len(listed), PROFILES_PER_CALL)]


def _did(post: Post) -> str:
    return post.id.removeprefix("at://").partition("/")[0]


def _is_expired(error: SourceError) -> bool:
    return error.status == 401 or (
        error.status == 400 and ("ExpiredToken" in error.reply or "InvalidToken" in error.reply)
    )

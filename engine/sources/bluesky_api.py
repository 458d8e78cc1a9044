"""Bluesky's HTTP API: profiles and authors' feeds, which need no login, and search, which does."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from engine.formats import fields
from engine.formats.bluesky import handle_of, parse_feed_item, parse_view
from engine.formats.fields import Record
from engine.post import Author, Post
from engine.source_settings import BlueskySettings
from engine.sources.health import SourceError, State
from engine.sources.http import Client
from engine.store import ledger
from engine.store.worker import Worker
from engine.stories.ids import digest

PROFILES_PER_CALL = 25
PROFILES_KEPT = 50_000
PROFILE_PATIENCE = 4  # seconds; posts are not held up longer for their authors' names
PROFILE_REST = 30  # seconds without look-ups after one has failed
SEARCH_PAGES = 5
LOGIN_REST = 3600  # seconds after a refused password, since a few more tries lock the account for a day


class BlueskyApi:
    def __init__(self, settings: BlueskySettings, source: str, client: Client, db: Worker, skipped: list[str]) -> None:
        self._skipped = skipped
        self._settings, self._source, self._client, self._db = settings, source, client, db
        # A stream that is not Bluesky's own is taken to serve the API too, so no request goes anywhere unnamed.
        stream = urlsplit(settings.url)
        official = (stream.hostname or "").endswith(".bsky.network")
        own = f"{stream.scheme.replace('ws', 'http')}://{stream.netloc}"
        self._public = (settings.api_url or ("https://public.api.bsky.app" if official else own)).rstrip("/")
        self._login = (settings.login_url or ("https://bsky.social" if official else self._public)).rstrip("/")
        self._authors: dict[str, Author] = {}  # by did
        self._resting_until = 0.0

    async def profiles(self, actors: list[str]) -> dict[str, Author]:
        """By did, for up to 25 handles or dids. Accounts that do not exist are left out."""
        reply = await self._client.get(f"{self._public}/xrpc/app.bsky.actor.getProfiles", {"actors": actors})
        found = {}
        for profile in fields.records(reply.json(dict).get("profiles")):
            if did := fields.name(profile.get("did")):
                followers, posts = fields.count(profile.get("followersCount")), fields.count(profile.get("postsCount"))
                found[did] = Author(handle_of(profile), followers, posts)
        return found

    async def with_authors(self, posts: list[Post]) -> list[Post]:
        """With handles and counts. A post whose author cannot be looked up is kept as it is."""
        if len(self._authors) > PROFILES_KEPT:
            self._authors.clear()
        dids = list(
            {_did(each): None for post in posts for each in (post, post.original)}.keys() - self._authors.keys()
        )
        if dids and time.monotonic() > self._resting_until:
            try:
                async with asyncio.timeout(PROFILE_PATIENCE):
                    for group in in_groups(dids):
                        self._authors |= await self.profiles(group)
            except (SourceError, TimeoutError):
                self._resting_until = time.monotonic() + PROFILE_REST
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
        session = (await self._db.run(ledger.entry, self._source)).session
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
        """Logins are rationed, so the session is stored, and refreshed for as long as it can be."""
        if "refreshJwt" in session:
            try:
                return await self._start("refreshSession", token=session["refreshJwt"])
            except SourceError as error:
                if not _is_expired(error):
                    raise
        refused = SourceError(State.BLOCKED, "Bluesky does not accept the handle and app password in the settings")
        if time.time() < session.get("refused_at", 0) + LOGIN_REST:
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
        await self._db.run(ledger.save_session, self._source, {"login": self._login_mark(), "refused_at": time.time()})
        raise refused

    async def _start(self, method: str, **options: Any) -> Record:
        reply = (await self._client.request("POST", f"{self._login}/xrpc/com.atproto.server.{method}", **options)).json(
            dict
        )
        session = {name: str(reply.get(name)) for name in ("accessJwt", "refreshJwt")}
        self._client.secrets |= set(session.values())
        await self._db.run(ledger.save_session, self._source, session | {"login": self._login_mark()})
        return session

    def _login_mark(self) -> int:
        """Changes with the login, so that a corrected password is tried at once. Too short to give it away."""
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

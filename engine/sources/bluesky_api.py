"""Bluesky's HTTP API: profiles, posts and authors' feeds, which need no login, and search, which does."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.networks.bluesky import author_of, parse_feed_item, parse_view
from engine.formats.networks.bluesky_labels import Labels, account_labels, post_labels
from engine.ids import digest
from engine.post import Author, Post
from engine.sources.base import SourceError
from engine.sources.http import Client
from engine.status import State
from engine.store.sources import SourceStorage

if TYPE_CHECKING:
    from engine.sources.bluesky import BlueskySettings

GROUP = 25  # profiles or posts in one request
REQUESTS_AT_ONCE = 10
FEED_PAGE = 50
SEARCH_PAGES = 5
LOGIN_COOLDOWN_SECONDS = 3600  # seconds after a refused password, since a few more tries lock the account for a day


class Profile(NamedTuple):
    """An account as the API shows it."""

    author: Author
    labels: Labels


class View(NamedTuple):
    """A post as the API shows it, with its own labels and its author's."""

    post: Post
    labels: Labels


class BlueskyApi:
    """One source's requests, of which a few are made at a time."""

    def __init__(self, settings: "BlueskySettings", client: Client, storage: SourceStorage, skipped: list[str]) -> None:
        self._settings, self._client, self._storage, self._skipped = settings, client, storage, skipped
        # A stream that is not Bluesky's own is taken to serve the API too, so no request goes anywhere unnamed.
        stream = urlsplit(settings.url)
        official = (stream.hostname or "").endswith(".bsky.network")
        own = f"{stream.scheme.replace('ws', 'http')}://{stream.netloc}"
        self._public = (settings.api_url or ("https://public.api.bsky.app" if official else own)).rstrip("/")
        self._login = (settings.login_url or ("https://bsky.social" if official else self._public)).rstrip("/")
        self._turns = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._logging_in = asyncio.Lock()

    async def profiles(self, actors: list[str]) -> dict[str, Profile]:
        """The profiles of up to 25 handles or dids, by did. Accounts that do not exist are left out."""
        found = {}
        for profile in await self._each("app.bsky.actor.getProfiles", "actors", actors, "profiles"):
            if did := fields.name(profile.get("did")):
                found[did] = Profile(author_of(profile), account_labels(profile))
        return found

    async def posts(self, uris: list[str]) -> list[View]:
        """Up to 25 posts. Those that are deleted, or not yet known there, are left out."""
        try:
            return self._views(await self._each("app.bsky.feed.getPosts", "uris", uris, "posts"), _view)
        except SourceError as error:
            if error.status == 404:  # a server of one's own may offer only profiles
                return []
            raise

    async def author_feed(self, actor: str) -> list[View]:
        try:
            page = await self._get("app.bsky.feed.getAuthorFeed", {"actor": actor, "limit": FEED_PAGE})
        except SourceError as error:
            if error.status == 400:  # no such account
                return []
            raise
        return self._views(fields.records(page.get("feed")), _feed_view)

    async def search(self, words: str) -> AsyncIterator[list[View]]:
        params: Record = {"q": words, "sort": "latest", "limit": 100}
        for _ in range(SEARCH_PAGES):
            page = await self._as_user("app.bsky.feed.searchPosts", params)
            yield self._views(fields.records(page.get("posts")), _view)
            params["cursor"] = fields.name(page.get("cursor"))  # an empty page may still have one
            if not params["cursor"]:
                return

    async def is_logged_in(self) -> bool:
        """Whether the settings have a login that Bluesky has accepted."""
        if not self._settings.app_password:
            return False
        async with self._logging_in:
            if "accessJwt" not in (session := await self._session()):
                try:
                    await self._renew(session)
                except SourceError as error:
                    if error.state is not State.BLOCKED:
                        raise
                    return False
        return True

    async def _get(self, method: str, params: Record) -> Record:
        async with self._turns:
            return fields.record((await self._client.get(f"{self._public}/xrpc/{method}", params)).json(dict))

    async def _each(self, method: str, parameter: str, values: list[str], listed: str) -> list[Record]:
        """Ask for several things at once. One that is malformed gets all refused, so then each half is asked for."""
        try:
            return fields.records((await self._get(method, {parameter: values})).get(listed))
        except SourceError as error:
            if error.status != 400:
                raise
        halves = (values[::2], values[1::2]) if len(values) > 1 else ()
        return [record for half in halves for record in await self._each(method, parameter, half, listed)]

    def _views(self, records: list[Record], parse: Callable[[Record], View]) -> list[View]:
        views = []
        for record in records:
            with fields.skipping(self._skipped):
                views.append(parse(record))
        return views

    async def _session(self) -> Record:
        session = await self._storage.session()
        return session if session.get("login") == self._login_mark() else {}

    async def _as_user(self, method: str, params: Record) -> Record:
        session = await self._session()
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


def in_groups(names: Iterable[str]) -> list[list[str]]:
    listed = list(dict.fromkeys(names))
    return [listed[start : start + GROUP] for start in range(0, len(listed), GROUP)]


def _view(post_view: Record) -> View:
    return View(parse_view(post_view), post_labels(post_view))


def _feed_view(item: Record) -> View:
    return View(parse_feed_item(item), post_labels(fields.record(inner(item, "post"))))


def _is_expired(error: SourceError) -> bool:
    return error.status == 401 or (
        error.status == 400 and ("ExpiredToken" in error.reply or "InvalidToken" in error.reply)
    )

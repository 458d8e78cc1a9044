"""The Bluesky accounts that are followed by name. The stream knows them only by did."""

import asyncio
import time

from engine.formats.networks.bluesky_labels import MEMBERS_ONLY
from engine.post import Author
from engine.sources.base import SourceError
from engine.sources.bluesky_api import GROUP, REQUESTS_AT_ONCE, BlueskyApi, Profile, in_groups
from engine.sources.bluesky_review import PROFILE_SECONDS, RETRY_SECONDS, WAIT_SECONDS, Reviewer
from engine.store.sources import SourceStorage
from engine.watchlist import handle_fault

ASK_AGAIN_SECONDS = 600  # for a handle that was not found
RESOLVED_AT_ONCE = GROUP * REQUESTS_AT_ONCE  # so that a long list does not keep new posts' authors waiting


class FollowedAccounts:
    """Finds each handle's did, and names in `status` any account whose posts will not come."""

    def __init__(self, api: BlueskyApi, reviewer: Reviewer, storage: SourceStorage) -> None:
        self._api, self._reviewer, self._storage = api, reviewer, storage
        self._handles: list[str] | None = None
        self._found: dict[str, tuple[str, Author]] = {}  # the did and author, by handle
        self._ask_at: dict[str, float] = {}
        self._asking: asyncio.Task[None] | None = None
        self._failing: set[str] = set()  # the handles that `status` names
        self._errors: dict[str, SourceError] = {}  # for those that Bluesky has never answered about

    @property
    def authors(self) -> dict[str, Author]:
        """Those that were found, by did."""
        return dict(self._found[handle] for handle in self._handles or () if handle in self._found)

    async def resolve(self, handles: list[str]) -> None:
        """Ask for the handles that are new, or were last asked for long ago. A slow answer is not waited for."""
        if handles != self._handles:
            self._handles = handles
            self._failing = set(await self._storage.failing_requests(handles))
        if asking := self._asking:
            if not asking.done():
                return
            self._asking = None
            asking.result()
        now = time.monotonic()
        if due := [handle for handle in handles if self._ask_at.get(handle, now) <= now]:
            self._asking = asyncio.create_task(self._ask_all(due[:RESOLVED_AT_ONCE]))
            await asyncio.wait([self._asking], timeout=WAIT_SECONDS)

    async def require(self) -> None:
        """Wait for the answers that are still missing, and raise the error of any handle that has never had one."""
        if self._asking and not self._ask_at.keys() >= set(self._handles or ()):
            await self._asking
        for handle in self._handles or ():
            if error := self._errors.get(handle):
                self._ask_at = {each: at for each, at in self._ask_at.items() if each not in self._errors}
                raise error

    def stop(self) -> None:
        if asking := self._asking:
            self._asking = None
            asking.cancel()

    async def _ask_all(self, handles: list[str]) -> None:
        faults = {handle: fault for handle in handles if (fault := handle_fault(handle))}
        for handle, fault in faults.items():
            self._ask_at[handle] = time.monotonic() + ASK_AGAIN_SECONDS
            await self._report(handle, fault)
        await asyncio.gather(*map(self._ask, in_groups(handle for handle in handles if handle not in faults)))

    async def _ask(self, handles: list[str]) -> None:
        try:
            profiles = await self._api.profiles(handles)
            named = {str(profile.author.handle).lower(): (did, profile) for did, profile in profiles.items()}
            for handle in handles:
                await self._report(handle, await self._take(handle, named.get(handle), profiles.get(handle)))
                self._errors.pop(handle, None)
        except SourceError as error:
            self._ask_at |= dict.fromkeys(handles, time.monotonic() + RETRY_SECONDS)
            for handle in (handle for handle in handles if handle not in self._found):
                self._errors[handle] = error
                await self._report(handle, f"the account cannot be looked up, since {error}")

    async def _take(self, handle: str, named: tuple[str, Profile] | None, by_did: Profile | None) -> str | None:
        """Keep an account that was found. Returns why its posts will not come, if they will not."""
        if not named:
            self._ask_at[handle] = time.monotonic() + ASK_AGAIN_SECONDS
            if by_did:
                return f"its posts go by its handle; follow from:{by_did.author.handle}"
            return None if handle in self._found else "Bluesky has no such account; check its spelling"
        did, profile = named
        self._found[handle], self._ask_at[handle] = (did, profile.author), time.monotonic() + PROFILE_SECONDS
        if (label := await self._reviewer.why_hidden(profile.labels)) == MEMBERS_ONLY:
            return "it is shown only to readers who are logged in; give this source a valid handle and app_password"
        return label and f"Bluesky's moderators label it '{label}', so its posts are left out"

    async def _report(self, handle: str, fault: str | None) -> None:
        if fault:
            self._failing.add(handle)
            await self._storage.note_failure(handle, f"from:{handle}", fault, time.time())
        elif handle in self._failing:
            self._failing.remove(handle)
            await self._storage.clear_failure(handle)

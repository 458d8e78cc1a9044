"""Give Bluesky's posts their authors' names and apply its moderation labels. The stream carries neither."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from msgspec.structs import replace

from engine.formats.networks.bluesky import REPOSTS, did_of
from engine.formats.networks.bluesky_labels import HIDING, MEMBERS_ONLY, SENSITIVE, Labels
from engine.post import Post
from engine.sources.base import Batch, SourceError
from engine.sources.bluesky_api import BlueskyApi, Profile, View, in_groups
from engine.status import State
from engine.store.sources import SourceStorage
from engine.times import DAY, HOUR

WAIT_SECONDS = 4.0  # posts are not held up longer for their authors' names
FIRST_LOOK_SECONDS = 5.0  # a post is labelled after it is published, so an earlier answer would prove nothing
LAST_LOOK_SECONDS = 120.0
RETRY_SECONDS = 30.0  # after a failure
FIRST_REST_SECONDS = 1.0  # in which no post waits for its author; it doubles with each failure, up to RETRY_SECONDS
GIVE_UP_SECONDS = 2 * DAY
REVIEWED_AT_ONCE = 250
PROFILES_KEPT = 50_000
PROFILE_SECONDS = HOUR  # for which an account's labels are taken to be the same


class Reviewer:
    """Screens posts as they arrive, and looks at each again once it is stored.

    A post is stored even if Bluesky does not answer in time. Until it has, the author is a did and any picture counts
    as sensitive. The list of posts to look at again is in the database, so it outlasts a restart.
    """

    def __init__(self, api: BlueskyApi, storage: SourceStorage) -> None:
        self._api, self._storage = api, storage
        self._profiles: dict[str, tuple[float, Profile]] = {}  # by did, with when each was fetched
        self._hiding = HIDING | {MEMBERS_ONLY}
        self._knows_login = False
        self._rest = self._resting_until = 0.0
        self._next_dues: dict[str, float | None] = {}
        self._may_have_failed = True
        self._first_looks_until = 0.0

    async def screen(self, posts: list[Post], wait: float | None = None) -> list[Post]:
        """Those of the stream's posts and reposts that may be shown, as far as Bluesky tells within `wait` seconds."""
        ripe = [post.original for post in posts if time.time() - post.original.claimed_at >= FIRST_LOOK_SECONDS]
        return await self._screen(posts, ripe, {}, wait)

    async def screen_views(self, views: list[View], wait: float | None = None) -> list[Post]:
        """The same for posts of the API, which come with their labels."""
        posts = [view.post for view in views]
        with suppress(SourceError):  # then what is for members only is left out
            await self._learn_login(view.labels for view in views)
        return await self._screen(posts, [], {view.post.original.id: view.labels for view in views}, wait)

    async def screen_edits(self, edits: list[Post]) -> list[Post]:
        """Hold back the pictures of edited posts until they have been looked at again."""
        now = time.time()
        await self._look_later({edit.key: now + FIRST_LOOK_SECONDS for edit in edits if edit.pictures}, now)
        return [replace(edit, sensitive=True) if edit.pictures else edit for edit in edits]

    async def why_hidden(self, labels: Labels) -> str | None:
        """The label for which an account's posts are left out, if there is one."""
        await self._learn_login([labels])
        return min(labels & self._hiding, default=None)

    async def review(self) -> Batch | None:
        """Look again at some stored posts that are due, if any is. Call `reviewed` once the batch is stored."""
        if not (due := await self._storage.due_reviews(now := time.time(), REVIEWED_AT_ONCE)):
            return None
        posts = [post for post, _ in due]
        views: dict[str, Labels] = {}
        error = await self._ask(posts, posts, views, None)
        batch, self._next_dues = Batch(), {}
        for post, since in due:
            if not (judged := self._judge(post, views)):
                batch.deleted.append(post.key)
            elif judged != post:
                batch.reviewed.append(judged)
            if error and not self._is_known(post, views):
                self._next_dues[post.key] = time.time() + RETRY_SECONDS if now < since + GIVE_UP_SECONDS else None
            else:
                self._next_dues[post.key] = last if now < (last := since + LAST_LOOK_SECONDS) else None
        if error:
            detail = f"names and moderation labels cannot be fetched ({error}), so new posts are shown unchecked"
            await self._storage.note_label_failure(f"{detail} and without their pictures", time.time())
        elif self._may_have_failed:
            await self._storage.clear_label_failure()
        self._may_have_failed = bool(error)
        return batch

    async def reviewed(self) -> None:
        """Take the last review's posts off the list, or set their next looks."""
        next_dues, self._next_dues = self._next_dues, {}
        await self._storage.put_off_reviews(next_dues)

    async def wait_for_first_looks(self) -> None:
        """Wait until every post so far is due."""
        await asyncio.sleep(self._first_looks_until - time.monotonic())

    @property
    def is_resting(self) -> bool:
        """Whether Bluesky has just failed to answer."""
        return time.monotonic() < self._resting_until

    async def _screen(
        self, posts: list[Post], ripe: list[Post], views: dict[str, Labels], wait: float | None
    ) -> list[Post]:
        if not posts:
            return []
        if not self.is_resting:
            await self._ask([part for post in posts for part in _parts(post)], ripe, views, wait or WAIT_SECONDS)
        kept = []
        for post in posts:
            judged = [self._judge(_held_back(part, views), views) for part in _parts(post)]
            if judged[0] and judged[-1]:
                kept.append(judged[0].reposting(judged[-1]) if post.repost_of else judged[0])
        now, due_at = time.time(), {}
        for part in (part for post in kept for part in _parts(post)):
            if not self._is_known(part, views):
                due_at[part.key] = now + FIRST_LOOK_SECONDS
            elif not _is_repost(part):
                due_at[part.key] = now + LAST_LOOK_SECONDS
        await self._look_later(due_at, now)
        return kept

    async def _look_later(self, due_at: dict[str, float], now: float) -> None:
        await self._storage.add_reviews(due_at, now)
        if now + FIRST_LOOK_SECONDS in due_at.values():
            self._first_looks_until = time.monotonic() + FIRST_LOOK_SECONDS

    async def _ask(
        self, named: list[Post], viewed: list[Post], views: dict[str, Labels], wait: float | None
    ) -> SourceError | None:
        """Ask at once for the authors of some posts and the labels of others, which are added to `views` by id.

        Returns what went wrong, if anything did. What was answered is kept all the same.
        """
        errors: list[SourceError] = []
        answered = 0

        async def name(dids: list[str]) -> None:
            found = await self._api.profiles(dids)
            await self._learn_login(profile.labels for profile in found.values())
            self._profiles |= {did: (time.monotonic(), profile) for did, profile in found.items()}

        async def view(uris: list[str]) -> None:
            found = await self._api.posts(uris)
            await self._learn_login(each.labels for each in found)
            views.update({each.post.id: each.labels for each in found})

        async def attempt(request: Callable[[list[str]], Awaitable[None]], group: list[str]) -> None:
            nonlocal answered
            try:
                await request(group)
                answered += 1
            except SourceError as error:
                errors.append(error)

        if len(self._profiles) > PROFILES_KEPT:
            self._profiles = dict(list(self._profiles.items())[PROFILES_KEPT // 2 :])
        stale = time.monotonic() - PROFILE_SECONDS
        dids = (did for post in named if self._profiles.get(did := did_of(post), (stale,))[0] <= stale)
        uris = (post.id for post in viewed if not _is_repost(post))
        try:
            async with asyncio.timeout(wait):
                await asyncio.gather(
                    *(attempt(name, group) for group in in_groups(dids)),
                    *(attempt(view, group) for group in in_groups(uris)),
                )
        except TimeoutError:
            errors.append(SourceError(State.UNREACHABLE, f"it did not answer within {wait:g} s"))
        if errors and not answered:
            self._rest = min(2 * self._rest or FIRST_REST_SECONDS, RETRY_SECONDS)
            self._resting_until = time.monotonic() + self._rest
        elif answered:
            self._rest = self._resting_until = 0.0
        return next(iter(errors), None)

    async def _learn_login(self, found: Iterable[Labels]) -> None:
        """Logins are rationed, so one is tried only when a post depends on it."""
        if not self._knows_login and any(MEMBERS_ONLY in labels for labels in found):
            if await self._api.is_logged_in():
                self._hiding = HIDING
            self._knows_login = True

    def _judge(self, post: Post, views: dict[str, Labels]) -> Post | None:
        """A post or a repost, apart from its original, with all that is known of it. None if it is to be hidden."""
        _, profile = self._profiles.get(did_of(post), (0, Profile(post.author, Labels())))
        if (labels := profile.labels | views.get(post.id, Labels())) & self._hiding:
            return None
        if not _is_repost(post):
            post = replace(post, sensitive=bool(labels & SENSITIVE) or (post.sensitive and post.id not in views))
        return post if post.author.followers is not None else replace(post, author=profile.author)

    def _is_known(self, post: Post, views: dict[str, Labels]) -> bool:
        is_named = post.author.followers is not None or did_of(post) in self._profiles
        return is_named and (_is_repost(post) or post.id in views)


def _parts(post: Post) -> list[Post]:
    return [post, post.repost_of] if post.repost_of else [post]


def _is_repost(post: Post) -> bool:
    """A repost in the stream does not have its original yet."""
    return bool(post.repost_of) or f"/{REPOSTS}/" in post.id


def _held_back(post: Post, views: dict[str, Labels]) -> Post:
    return replace(post, sensitive=True) if post.pictures and post.id not in views else post

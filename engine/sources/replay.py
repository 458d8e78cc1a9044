"""A file played as if its posts were arriving now."""

import time
from bisect import bisect_right
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from engine.errors import InputError
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.post import REPLAY, Post
from engine.sources.base import Batch, Cursor, Source, SourceError, SourceSettings, Wanted, in_thread
from engine.status import State
from engine.watchlist import Watchlist

BATCH_SECONDS = 0.25  # seconds
MAX_POSTS = 2000  # in one batch


if TYPE_CHECKING:
    from engine.sources.http import Client
    from engine.store.sources import SourceStorage


class ReplaySettings(SourceSettings, frozen=True, kw_only=True, tag=REPLAY):
    """The settings of a replay."""

    byline = "in a replay"
    looks_up = False

    path: str
    speed: Annotated[float, Meta(gt=0)] = 1.0

    @property
    def address(self) -> str:
        return self.path

    @property
    def place(self) -> str:
        return Path(self.path).name

    def collects(self, watchlist: Watchlist) -> bool:
        return True

    def open(self, client: "Client", storage: "SourceStorage") -> "ReplaySource":
        return ReplaySource(self, client, storage)


class ReplaySource(Source[ReplaySettings]):
    """Plays every post, wanted or not, and carries on where it stopped. Posts keep the times that they claim."""

    streams = True

    async def poll(self, wanted: Wanted, cursor: Cursor) -> AsyncIterator[Batch]:
        import asyncio

        posts = await in_thread(self._read)
        done, began = cursor.get("played", 0), time.monotonic()
        origin = next((post.at for post in posts[done:] if post.created_at), 0.0)
        while True:
            await asyncio.sleep(BATCH_SECONDS)
            reached = origin + (time.monotonic() - began) * self.settings.speed
            due = bisect_right(posts, reached, lo=min(done, len(posts)), key=lambda post: post.at)
            while True:
                played = posts[done : min(due, done + MAX_POSTS)]
                cursor["played"] = done = done + len(played)
                yield Batch(list(map(replayed, played)))
                if done >= due:
                    break
            if wanted.once:
                return

    async def look_up(self, watchlist: Watchlist) -> AsyncIterator[list[Post]]:
        yield []  # what it has played is stored, and the rest has not happened yet

    def _read(self) -> list[Post]:
        try:
            rejections = Rejections()
            posts = sorted(read_posts(Path(self.settings.path), rejections), key=lambda post: post.order)
        except InputError as error:
            raise SourceError(State.BROKEN, str(error).rstrip(".")) from None
        self.skipped += [rejection.reason for rejection in rejections.first]
        return posts


def replayed(post: Post) -> Post:
    """The post under a source of its own, so that it is never taken for the real post, or the real post for it."""
    original = post.repost_of and replayed(post.repost_of)
    return replace(post, source=REPLAY, url=post.link, repost_of=original, replays_article=post.is_article)

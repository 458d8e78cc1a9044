"""The database without the authors whom a reader has muted."""

from collections.abc import Iterable, Iterator
from itertools import islice

from engine.post import Post
from engine.query import Query
from engine.store import marks
from engine.store.stored import Store
from engine.stories.placements import Placement, Successors


def writer_account(post: Post) -> str | None:
    """The account whose words a post has, spelled as `Post.account` is."""
    return f"{post.source}:{post.writer.lower()}" if post.writer else None


class Unmuted:
    """A `Collection` that leaves out muted accounts' posts, and other accounts' reposts of them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def posts(self, query: Query, start: float, end: float) -> Iterator[Post]:
        return _heard(self._store.posts(query, start, end), self._muted())

    def latest(self, query: Query, start: float, end: float, limit: int | None) -> Iterator[Post]:
        muted = self._muted()
        return islice(_heard(self._store.latest(query, start, end, None if muted else limit), muted), limit)

    def tracked(self, query: Query, start: float, end: float, slot: int) -> tuple[Iterator[Placement], Successors]:
        placements, successors = self._store.tracked(query, start, end, slot)
        return self.among(placements), successors

    def story(self, story: int, slot: int) -> tuple[int, list[Placement]]:
        number, placements = self._store.story(story, slot)
        return number, list(self.among(placements))

    def among(self, placements: Iterable[Placement]) -> Iterator[Placement]:
        muted = self._muted()
        return (placement for placement in placements if not (muted and _is_muted(placement.post, muted)))

    def close(self) -> None:
        self._store.close()

    def _muted(self) -> set[str]:
        return set(marks.muted_authors(self._store.db))


def _heard(posts: Iterable[Post], muted: set[str]) -> Iterator[Post]:
    return (post for post in posts if not (muted and _is_muted(post, muted)))


def _is_muted(post: Post, muted: set[str]) -> bool:
    return post.account in muted or writer_account(post) in muted

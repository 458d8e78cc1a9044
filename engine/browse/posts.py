"""The posts of a story or search, with copies grouped, in each order that a reader can ask for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from engine.placements import Placement, overtaken_among
from engine.post import Post, earliness, is_backdated
from engine.stories.wordings import developments_of


class Order(StrEnum):
    """The orders in which posts can be listed."""

    RANK = "by rank"
    OLDEST = "oldest first"
    NEWEST = "newest first"


class PostGroup(NamedTuple):
    """A post, and how many more have the same words."""

    post: Post
    copies: int


@dataclass(frozen=True, slots=True)
class StoryPosts:
    """The posts of a story or a search, grouped by their words, in each order."""

    posts: Sequence[Post]  # oldest first
    groups: dict[Order, list[PostGroup]]
    placements: Sequence[Placement] = ()
    whole: bool = True  # False for the first look at a search, which has only the newest posts

    @classmethod
    def of(cls, placements: list[Placement]) -> Self:
        posts = [placement.post for placement in placements]
        fitness: dict[str, float] = defaultdict(float)
        for development in developments_of(placements, overtaken_among(placements)):
            for wording in development.wordings:
                words = wording.post.wording
                fitness[words] = max(fitness[words], wording.fitness)
        return cls(posts, _ordered(_grouped(posts), fitness), placements)

    @classmethod
    def newest_only(cls, newest: list[Post]) -> Self:
        posts = newest[::-1]
        return cls(posts, _ordered(_grouped(posts), defaultdict(float)), whole=False)

    @property
    def earliest(self) -> PostGroup | None:
        """The earliest that was collected. A backdated post cannot take that place by its claim alone."""
        first = min(self.groups[Order.OLDEST], key=lambda group: earliness(group.post), default=None)
        return first if first and first.post.created_at and not is_backdated(first.post) else None


def _grouped(posts: Iterable[Post]) -> dict[str, PostGroup]:
    groups: dict[str, list[Post]] = defaultdict(list)
    for post in posts:
        groups[post.wording].append(post)
    return {words: _group(group) for words, group in groups.items()}


def _group(group: list[Post]) -> PostGroup:
    """Group posts under the first to use the words, even if it is known only from inside a repost."""
    if len(group) == 1 and not group[0].repost_of:
        return PostGroup(group[0], 0)
    # A post that was itself collected knows when; the copy of it inside a repost does not.
    originals = {(post.source, post.original.id): post.original for post in group}
    own = [post for post in group if not post.repost_of]
    originals |= {(post.source, post.id): post for post in own}
    first = min(originals.values(), key=lambda post: (post.is_repost, earliness(post)))
    return PostGroup(first, len(group) - any(post is first for post in own))


def _ordered(groups: dict[str, PostGroup], fitness: dict[str, float]) -> dict[Order, list[PostGroup]]:
    by_time = sorted(groups, key=lambda words: _claimed(groups[words].post))
    oldest = [groups[words] for words in by_time]
    ranked = [groups[words] for words in sorted(by_time, key=lambda words: -fitness[words])]
    newest = sorted(oldest, key=lambda group: -group.post.claimed_at)
    return {Order.RANK: ranked, Order.OLDEST: oldest, Order.NEWEST: newest}


def _claimed(post: Post) -> tuple[bool, float]:
    return post.created_at is None, post.claimed_at

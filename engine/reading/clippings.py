"""The posts of a story or search, with copies folded, in each order that a reader can ask for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from engine.post import Post
from engine.provenance import is_backdated
from engine.stories.placements import Placement
from engine.stories.wordings import facts_of


class Order(StrEnum):
    RANK = "by rank"
    OLDEST = "oldest first"
    NEWEST = "newest first"


class Fold(NamedTuple):
    """A post, and how many more have the same words."""

    post: Post
    copies: int


@dataclass(frozen=True, slots=True)
class Clippings:
    posts: Sequence[Post]  # oldest first
    folds: dict[Order, list[Fold]]
    placements: Sequence[Placement] = ()
    whole: bool = True  # False for the first glimpse of a search, which has only the newest posts

    @classmethod
    def of(cls, placements: list[Placement]) -> Self:
        posts = [placement.post for placement in placements]
        fitness: dict[str, float] = defaultdict(float)
        for fact in facts_of(placements):
            for wording in fact.wordings:
                words = wording.post.wording
                fitness[words] = max(fitness[words], wording.fitness)
        return cls(posts, _ordered(_folded(posts), fitness), placements)

    @classmethod
    def glimpse(cls, newest: list[Post]) -> Self:
        posts = newest[::-1]
        return cls(posts, _ordered(_folded(posts), defaultdict(float)), whole=False)

    @property
    def earliest(self) -> Fold | None:
        """The earliest that was collected. A backdated post cannot take that place by its claim alone."""
        dated = (fold for fold in self.folds[Order.OLDEST] if fold.post.created_at)
        return next((fold for fold in dated if not is_backdated(fold.post)), None)


def _folded(posts: Iterable[Post]) -> dict[str, Fold]:
    groups: dict[str, list[Post]] = defaultdict(list)
    for post in posts:
        groups[post.wording].append(post)
    return {words: _fold(group) for words, group in groups.items()}


def _fold(group: list[Post]) -> Fold:
    """Under the first to use the words, even if it is known only from inside a repost."""
    if len(group) == 1 and not group[0].repost_of:
        return Fold(group[0], 0)
    # A post that was itself collected knows when; the copy of it inside a repost does not.
    originals = {(post.source, post.original.id): post.original for post in group}
    own = [post for post in group if not post.repost_of]
    originals |= {(post.source, post.id): post for post in own}
    first = min(originals.values(), key=lambda post: (post.is_repost, is_backdated(post), _claimed(post)))
    return Fold(first, len(group) - any(post is first for post in own))


def _ordered(folds: dict[str, Fold], fitness: dict[str, float]) -> dict[Order, list[Fold]]:
    by_time = sorted(folds, key=lambda words: _claimed(folds[words].post))
    oldest = [folds[words] for words in by_time]
    ranked = [folds[words] for words in sorted(by_time, key=lambda words: -fitness[words])]
    newest = sorted(oldest, key=lambda fold: -fold.post.claimed_at)
    return {Order.RANK: ranked, Order.OLDEST: oldest, Order.NEWEST: newest}


def _claimed(post: Post) -> tuple[bool, float]:
    return post.created_at is None, post.claimed_at

"""The post graph and the random walk on it (equations 1 to 5), without ever listing pairs of posts.

Under one hashtag every post is every other's neighbour. But for sets A and B, with T running over the
non-empty subsets of what they share,

    Jaccard(A, B) = Σ 1 / C(|A| + |B| − 1, |T|)        and        [A meets B] = Σ (−1)^(|T| + 1)

so a post need only hand its score to each subset of its own hashtags and mentions, and collect from the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

import numpy as np

from engine.post import Post
from engine.summaries.centrality import Floats, iterate
from engine.summaries.models import LayeredThresholds
from engine.text.normalize import fold

MAX_TAGS = 8  # a post is linked by this many of its hashtags and mentions, since each one doubles its subsets

Tags = tuple[str, ...]  # each with its # or @


class Shape(NamedTuple):
    """How many hashtags and mentions a post has."""

    hashtags: int
    mentions: int


def walk_scores(posts: Sequence[Post], thresholds: LayeredThresholds) -> list[float]:
    """Each post's S of equation 5."""
    if not posts:
        return []
    written = [(post.hashtags, post.mentions) for post in posts]
    marks = {pair: _tags(*pair, thresholds.hashtag_weight) for pair in dict.fromkeys(written)}
    groups = Counter(marks[pair] for pair in written)  # posts with the same marks have the same score
    graph = _Graph(groups, thresholds.hashtag_weight)
    restart = (1 - thresholds.damping) / len(posts) * graph.sizes

    def step(totals: Floats) -> Floats:
        received = graph.weighted_sums(totals / graph.sizes / np.maximum(graph.degrees, 1))
        return restart + graph.sizes * thresholds.scaling * received / (graph.heaviest or 1)

    totals = iterate(step, graph.sizes / len(posts), thresholds.tolerance)
    score_of = dict(zip(groups, (totals / graph.sizes).tolist(), strict=True))
    return [score_of[marks[pair]] for pair in written]


class _Graph:
    """Groups of posts, joined through cells. A cell holds the groups of one shape that contain one subset."""

    def __init__(self, groups: Counter[Tags], alpha: float) -> None:
        spread: Counter[str] = Counter()
        for marks, size in groups.items():
            for mark in marks:
                spread[mark] += size
        cells: dict[Tags, dict[Shape, int]] = defaultdict(dict)
        members: list[int] = []
        own_weights, linked, count = [], [], 0
        for group, marks in enumerate(groups):
            shape, shared = _shape(marks), _shared(marks, spread)
            own_weights.append(_link(_shape(shared), shape, shape, alpha).whole_weight)
            linked.append(bool(shared))
            for subset in _subsets(shared):
                cell = cells[subset].setdefault(shape, count)
                count += cell == count
                members += group, cell
        ends: list[int] = []
        links: list[float] = []
        for subset, shapes in cells.items():
            common = _shape(subset)
            for (one, source), (other, target) in product(shapes.items(), repeat=2):
                ends += source, target
                links += _link(common, one, other, alpha)

        self.sizes: Floats = np.array(list(groups.values()), float)
        self._own_weights: Floats = np.array(own_weights)
        self._group, self._cell = np.array(members, int).reshape(-1, 2).T.copy()
        self._source, self._target = np.array(ends, int).reshape(-1, 2).T.copy()
        self._weights, signs, whole_weights = np.array(links).reshape(-1, 3).T.copy()
        self.degrees = self._gather(self.sizes, signs) - np.array(linked)  # no post is its own neighbour
        crowded = np.bincount(self._cell, self.sizes[self._group]) > 1
        self.heaviest = float(whole_weights[(self._source != self._target) | crowded[self._source]].max(initial=0))

    def weighted_sums(self, values: Floats) -> Floats:
        """Sum `Σ w(i, j) · value(j)` over the neighbours of a post in each group."""
        return self._gather(values * self.sizes, self._weights) - self._own_weights * values

    def _gather(self, totals: Floats, factors: Floats) -> Floats:
        handed = np.bincount(self._cell, totals[self._group])
        offered = np.bincount(self._target, handed[self._source] * factors)
        return np.bincount(self._group, offered[self._cell], len(totals)).astype(float)


class _Link(NamedTuple):
    """What one shared subset means for two posts."""

    weight: float  # its term in their w
    sign: int  # its term in their being neighbours
    whole_weight: float  # their w if they share nothing else, and less than their w if they do


@lru_cache(maxsize=50_000)
def _link(common: Shape, one: Shape, other: Shape, alpha: float) -> _Link:
    weight = whole_weight = 0.0
    for share, shared, first, second in zip((alpha, 1 - alpha), common, one, other, strict=True):
        if shared:
            whole_weight += share * shared / (first + second - shared)
            if shared == sum(common):  # a subset that mixes both kinds is part of neither Jaccard
                weight = share / comb(first + second - 1, shared)
    return _Link(weight, 1 if sum(common) % 2 else -1, whole_weight)


def _tags(hashtags: Sequence[str], mentions: Sequence[str], alpha: float) -> Tags:
    """A kind that has no weight makes no edges."""
    found = {f"#{fold(tag)}" for tag in hashtags if alpha > 0} | {f"@{fold(name)}" for name in mentions if alpha < 1}
    return tuple(sorted(found))


def _shape(marks: Tags) -> Shape:
    hashtags = sum([mark[0] == "#" for mark in marks])
    return Shape(hashtags, len(marks) - hashtags)


def _shared(marks: Tags, spread: Counter[str]) -> Tags:
    """Those of a post's tags that another post has too, the most widespread first."""
    return tuple(sorted([mark for mark in marks if spread[mark] > 1], key=spread.__getitem__, reverse=True))[:MAX_TAGS]


def _subsets(marks: Tags) -> Iterator[Tags]:
    for size in range(len(marks)):
        yield from combinations(marks, size + 1)

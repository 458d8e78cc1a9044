"""The live stories as centroids of terms: which one a post belongs to, and which two are the same."""

import math
from collections.abc import Iterable

from msgspec import Struct

from engine.text.gist import Vector
from engine.times import HOUR

JOIN = 0.135  # the likeness at which a post joins a story
MERGE = 0.33  # the likeness at which two stories become one
STRONGEST_TERM_SHARE = 0.5  # one shared name is weak evidence, so the strongest shared term counts half
DAMPING = 0.8  # the power that keeps a story's most repeated terms from drowning the rest
IDLE_HALF_LIFE = 9 * HOUR  # likeness halves for each such stretch of silence
HEAT_HALF_LIFE = HOUR / 4
HEAT_PULL = 0.05  # a story that is busy now is the likelier home for a post...
SHARED_HEAT_PULL = 0.07  # ...and two that are busy at once are likelier to be one
HISTORY_PUSH = 0.105  # two stories that have each lived a life of their own are less likely to be
SMALL = 3  # posts
SMALL_LIFE = 12 * HOUR
LIFE = 48 * HOUR

# These bounds keep the cost of a post the same on a quiet day and a busy one.
STORIES_PER_TERM = 24
CANDIDATES = 6
TERMS_PER_STORY = 100
MERGE_TERMS = 12


class Cluster(Struct, array_like=True, gc=False):
    id: int
    first_seen: float
    last_seen: float
    sums: Vector = {}  # of its posts' vectors; damped, they are the centroid
    square: float = 0.0  # the centroid's squared length
    size: int = 0
    settled: int = 0  # its size when the last slot closed
    heat: float = 0.0  # its recent posts, as of `last_seen`

    def heat_at(self, at: float) -> float:
        return self.heat * math.exp2(-max(at - self.last_seen, 0) / HEAT_HALF_LIFE)

    def touch(self, at: float) -> None:
        self.heat = self.heat_at(at) + 1
        self.last_seen = max(at, self.last_seen)
        self.size += 1


class Clusters(Struct):
    live: dict[int, Cluster] = {}
    # For each term, the stories that last used it, with its weight in them at that time.
    index: dict[str, dict[int, float]] = {}

    def nearest(self, vector: Vector, at: float) -> Cluster | None:
        """The story that a post belongs to, if any."""
        best, best_likeness = None, JOIN
        for cluster in self._candidates(vector.items()):
            sums = cluster.sums
            shared = [weight * sums[term] ** DAMPING for term, weight in vector.items() if term in sums]
            likeness = (sum(shared) - (1 - STRONGEST_TERM_SHARE) * max(shared)) / math.sqrt(cluster.square)
            likeness *= _freshness(at - cluster.last_seen) * (1 + HEAT_PULL * math.log1p(cluster.heat_at(at)))
            if likeness > best_likeness:
                best, best_likeness = cluster, likeness
        return best

    def twin(self, cluster: Cluster) -> Cluster | None:
        """Another story that has turned out to be this one, if any."""
        centroid = {term: total**DAMPING for term, total in cluster.sums.items()}
        best, best_likeness = None, MERGE
        for other in self._candidates((term, centroid[term]) for term in _strongest(centroid, MERGE_TERMS)):
            if other is cluster:
                continue
            sums = other.sums
            shared = sum([weight * sums[term] ** DAMPING for term, weight in centroid.items() if term in sums])
            likeness = (
                shared
                / math.sqrt(cluster.square * other.square)
                * _freshness(cluster.last_seen - other.last_seen)
                * (1 + SHARED_HEAT_PULL * math.log1p(min(cluster.heat, other.heat_at(cluster.last_seen))))
                * (1 - HISTORY_PUSH * math.log1p(min(cluster.settled, other.settled)))
            )
            if likeness > best_likeness:
                best, best_likeness = other, likeness
        return best

    def feed(self, cluster: Cluster, vector: Vector) -> None:
        """Add terms to a story's centroid."""
        sums, index = cluster.sums, self.index
        for term, weight in vector.items():
            before = sums.get(term, 0.0)
            sums[term] = after = before + weight
            cluster.square += after ** (2 * DAMPING) - before ** (2 * DAMPING)
        length = math.sqrt(cluster.square)
        for term in vector:
            stories = index.get(term)
            if stories is None:
                stories = index[term] = {}
            elif stories.pop(cluster.id, None) is None and len(stories) >= STORIES_PER_TERM:
                del stories[next(iter(stories))]
            stories[cluster.id] = sums[term] ** DAMPING / length

    def absorb(self, keeper: Cluster, other: Cluster) -> None:
        self._remove(other)
        self.feed(keeper, other.sums)
        last_seen = max(keeper.last_seen, other.last_seen)
        keeper.heat = keeper.heat_at(last_seen) + other.heat_at(last_seen)
        keeper.first_seen, keeper.last_seen = min(keeper.first_seen, other.first_seen), last_seen
        keeper.size += other.size
        keeper.settled += other.settled

    def settle(self, cluster: Cluster) -> None:
        """Note a story's size at the close of a slot, and shed its faintest terms."""
        cluster.settled = cluster.size
        if len(cluster.sums) > 1.5 * TERMS_PER_STORY:
            kept = {term: cluster.sums[term] for term in _strongest(cluster.sums, TERMS_PER_STORY)}
            self._unindex(cluster, (term for term in cluster.sums if term not in kept))
            cluster.sums = kept
            cluster.square = sum(total ** (2 * DAMPING) for total in kept.values())

    def retire(self, now: float) -> None:
        for cluster in [c for c in self.live.values() if now - c.last_seen > (SMALL_LIFE if c.size < SMALL else LIFE)]:
            self._remove(cluster)

    def _candidates(self, terms: Iterable[tuple[str, float]]) -> list[Cluster]:
        rough: dict[int, float] = {}
        so_far, index = rough.get, self.index
        for term, weight in terms:
            if term in index:
                for story, weight_there in index[term].items():
                    rough[story] = so_far(story, 0.0) + weight * weight_there
        return [self.live[story] for story in sorted(rough, key=rough.__getitem__, reverse=True)[:CANDIDATES]]

    def _remove(self, cluster: Cluster) -> None:
        self._unindex(cluster, cluster.sums)
        del self.live[cluster.id]

    def _unindex(self, cluster: Cluster, terms: Iterable[str]) -> None:
        for term in terms:
            stories = self.index.get(term)
            if stories and stories.pop(cluster.id, None) is not None and not stories:
                del self.index[term]


def _freshness(idle: float) -> float:
    return math.exp2(-max(idle, 0) / IDLE_HALF_LIFE)


def _strongest(vector: Vector, count: int) -> list[str]:
    return sorted(vector, key=vector.__getitem__, reverse=True)[:count]

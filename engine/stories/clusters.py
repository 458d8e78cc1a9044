"""The live stories as centroids of terms: which one a post belongs to, and which two are the same."""

import math
from collections.abc import Callable, Iterable

from msgspec import Struct

from engine.facts.analysis import REPORT
from engine.text.language import UNKNOWN
from engine.text.terms import Vector
from engine.times import HOUR

JOIN = 0.135  # the likeness at which a post joins a story
MERGE = 0.33  # the likeness at which two stories become one
LONE_TERM_DISCOUNT = 0.5  # one shared name is weak evidence, so the strongest shared term counts half
BUSY = 5  # recent posts
DAMPING = 0.8  # the power that keeps a story's most repeated terms from drowning the rest
IDLE_HALF_LIFE = 9 * HOUR  # likeness halves for each such stretch of silence
HEAT_HALF_LIFE = HOUR / 4
HEAT_PULL = 0.05  # a story that is busy now is the likelier home for a post...
SHARED_HEAT_PULL = 0.07  # ...and two that are busy at once are likelier to be one
MOST_HEAT = 100_000  # recent posts; a story that even this could not pull over the bar is not weighed further
MOST_PULL = 1 + HEAT_PULL * math.log1p(MOST_HEAT)
MOST_SHARED_PULL = 1 + SHARED_HEAT_PULL * math.log1p(MOST_HEAT)
HISTORY_PUSH = 0.125  # two stories that have each lived a life of their own are less likely to be
LONG_HISTORY = 40  # posts
# In a crowd of stories a post resembles some by chance, and many share the very word that the posts were collected
# by. So as the crowd grows, joining takes more, and the strongest shared term counts for ever less.
CROWD = 70  # stories founded in about the last twenty minutes
CROWD_PUSH = 0.1
CROWD_DISCOUNT = 0.3
CROWD_MERGE_DISCOUNT = 0.5
QUIET = 0.75 * HOUR  # a story this long silent has gone quiet
CLEAR_MARGIN = 2.0  # times the bar; a post this like a quiet story simply joins it
MIN_POSTS_TO_CONFIRM = 4  # the posts that a story on trial needs in its first slot...
SAME_AS_PARENT = 0.3  # ...and the likeness to its parent that it must stay under
# Articles on one subject all resemble its centroid, though they are of many events. So an article is held against the
# mean of a story's wordings, which is shorter the more they differ.
ARTICLE_JOIN = 0.145
ARTICLE_MERGE = 0.155
ARTICLE_DISCOUNT = 0.3
COHESION_POWER = 1.4
TRANSLATED_PULL = 1.3  # for a language that is new to a story, since only some of its terms can be matched
BIG = 12  # wordings; a story of so many can have a second incident
FAINT = 0.06  # of a story's strongest term
SMALL = 3  # posts
SMALL_LIFE = 24 * HOUR
LIFE = 48 * HOUR

# These bounds keep the cost of a post the same on a quiet day and a busy one.
STORIES_PER_TERM = 14
ENOUGH_STORIES = 48
CANDIDATES = 3
TERMS_PER_STORY = 100
MERGE_TERMS = 12


class Profile(Struct, gc=False):
    """What a wording is grouped by."""

    vector: Vector
    lang: str = UNKNOWN
    is_article: bool = False


class Cluster(Struct, array_like=True, gc=False):
    """One live story: the sum of its posts' terms, its size and its times."""

    id: int
    first_seen: float
    last_seen: float
    sums: Vector = {}  # of its posts' vectors; damped, they are the centroid
    square: float = 0.0  # the centroid's squared length
    size: int = 0
    settled: int = 0  # its size when the last slot closed
    heat: float = 0.0  # its recent posts, as of `last_seen`
    fed: bool = False  # whether it has had new words since it last looked for a twin
    parent: int | None = None  # while it is on trial

    wordings: int = 0
    articles: int = 0  # of its wordings
    languages: tuple[str, ...] = ()
    trunk: int | None = None  # for a second incident, the story that it is kept apart from
    branches: dict[str, int] | None = None  # its second incidents, by the terms for their places

    @property
    def is_big(self) -> bool:
        return self.wordings >= BIG

    @property
    def is_of_articles(self) -> bool:
        return 2 * self.articles > self.wordings

    @property
    def cohesion(self) -> float:
        """1 if its articles are all alike or it has none, and less the more that they differ."""
        return float((math.hypot(*self.sums.values()) / self.wordings) ** (self.articles / self.wordings))

    def hardly_has(self) -> Callable[[str], bool]:
        """A test of whether the story has hardly used a term."""
        faint = FAINT * max(self.sums.values(), default=1)
        return lambda term: self.sums.get(term, 0) < faint

    def heat_at(self, at: float) -> float:
        return _cooled(self.heat, at - self.last_seen)

    def touch(self, at: float) -> None:
        if at > self.last_seen:
            self.heat, self.last_seen = self.heat_at(at), at
        self.heat += 1
        self.size += 1


class Clusters(Struct):
    """Every live story, with an index from terms to the stories that use them."""

    live: dict[int, Cluster] = {}
    # For each term, the stories that last used it, with its weight in them at that time.
    index: dict[str, dict[int, float]] = {}
    founded: float = 0.0  # recently, as of `founded_at`
    founded_at: float = 0.0

    def assign(self, profile: Profile, at: float, new_id: int, news: float) -> Cluster:
        """The story that a post joins, or founds under `new_id`.

        A post that only faintly recalls a story gone quiet may be the first word of something else. It founds a
        story on trial, which goes back to its parent when the slot closes unless others bear it out.
        """
        nearest, margin = self._nearest_article(profile) if profile.is_article else self._nearest(profile, at, news)
        if nearest and (margin > CLEAR_MARGIN or at - nearest.last_seen < QUIET or profile.is_article):
            return self._by_place(nearest, profile.vector) if nearest.branches or nearest.trunk else nearest
        cluster = self.found(new_id, at, news)
        cluster.parent = nearest.id if nearest else None
        return cluster

    def found(self, story: int, at: float, news: float) -> Cluster:
        """Start a story. The more its first post reads as news, the more it adds to the crowd."""
        self.founded, self.founded_at = _cooled(self.founded, at - self.founded_at) + news, at
        cluster = self.live[story] = Cluster(story, at, at)
        return cluster

    def branch(self, trunk: Cluster, place: list[str], at: float, new_id: int, news: float) -> Cluster:
        """Start a story for a second incident. It too is on trial, until a second wording bears it out."""
        cluster = self.found(new_id, at, news)
        cluster.parent = cluster.trunk = trunk.id
        trunk.branches = {term: story for term, story in (trunk.branches or {}).items() if story in self.live}
        trunk.branches |= dict.fromkeys(place, new_id)
        return cluster

    def _by_place(self, nearest: Cluster, vector: Vector) -> Cluster:
        """A story and its second incident are much alike, so a post goes by which of them it names."""
        trunk = self.live.get(nearest.trunk or 0, nearest)
        for term, story in (trunk.branches or {}).items():
            if term in vector and story in self.live:
                return self.live[story]
        own = sum(map(trunk.hardly_has(), vector.keys() & nearest.sums.keys()))
        return nearest if own > 1 else trunk

    def _crowding(self, at: float) -> float:
        return math.log1p(_cooled(self.founded, at - self.founded_at) / CROWD)

    def _nearest(self, profile: Profile, at: float, news: float) -> tuple[Cluster | None, float]:
        """The story most like a post, if any is like enough, and its likeness as a multiple of that bar."""
        vector, crowding = profile.vector, self._crowding(at)
        bar = JOIN * (1 + CROWD_PUSH * crowding)
        best, best_likeness = None, bar
        discount = min(LONE_TERM_DISCOUNT + CROWD_DISCOUNT * crowding, 1)
        for cluster in self.candidates(vector):
            shared = _shared(vector, cluster)
            if sum(shared) - discount * max(shared) < best_likeness / MOST_PULL:
                continue
            heat = cluster.heat_at(at)
            likeness = sum(shared) - (
                1 if news >= REPORT and self._is_only_a_name(vector, cluster, heat) else discount
            ) * max(shared)
            likeness *= _freshness(at - cluster.last_seen) * (1 + HEAT_PULL * math.log1p(heat))
            if likeness > best_likeness:
                best, best_likeness = cluster, likeness
        return best, best_likeness / bar

    def _nearest_article(self, profile: Profile) -> tuple[Cluster | None, float]:
        best, best_likeness = None, ARTICLE_JOIN
        for cluster in self.candidates(profile.vector, math.inf):
            shared = _shared(profile.vector, cluster)
            discount = ARTICLE_DISCOUNT if len(shared) > 1 else 1
            likeness = (sum(shared) - discount * max(shared)) * cluster.cohesion**COHESION_POWER
            likeness *= 1 if profile.lang in cluster.languages else TRANSLATED_PULL
            if likeness > best_likeness:
                best, best_likeness = cluster, likeness
        return best, best_likeness / ARTICLE_JOIN

    def _is_only_a_name(self, vector: Vector, cluster: Cluster, heat: float) -> bool:
        """Whether the strongest shared term says nothing, as the town does that all the news of a beat is from.

        In a story that is not busy, that is so if it is the only one, or if most stories have it.
        """
        if heat >= BUSY:
            return False
        shared = vector.keys() & cluster.sums.keys()
        if len(shared) == 1:
            return True
        most = len(self.live) / 2
        return 1 < most <= STORIES_PER_TERM and any(len(self.index.get(term, ())) > most for term in shared)

    def find_duplicate(self, cluster: Cluster) -> Cluster | None:
        """Another story that has turned out to be this one, if any."""
        if not cluster.fed or (cluster.size == 1 and not cluster.parent):
            return None
        cluster.fed = False
        sums, parent, cluster.parent = cluster.sums, self.live.get(cluster.parent or 0), None
        if parent and not _is_borne_out(cluster, parent):
            return parent
        if cluster.size == 1:
            return None
        best, best_margin = None, 1.0
        for other in self.candidates({term: sums[term] ** DAMPING for term in _strongest(sums, MERGE_TERMS)}):
            if other is cluster or other.trunk == cluster.id or cluster.trunk == other.id:
                continue
            if (margin := self._margin(cluster, other)) > best_margin:
                best, best_margin = other, margin
        return best

    def _margin(self, cluster: Cluster, other: Cluster) -> float:
        """Two stories' likeness, as a multiple of that at which they become one."""
        shared = _shared_by_stories(cluster, other)
        scale = TRANSLATED_PULL if {*cluster.languages}.isdisjoint(other.languages) else 1
        if cluster.is_of_articles and other.is_of_articles:
            return scale * sum(shared) * cluster.cohesion * other.cohesion / ARTICLE_MERGE if len(shared) > 1 else 0
        if scale * sum(shared) < MERGE / MOST_SHARED_PULL:
            return 0
        heat = other.heat_at(cluster.last_seen)
        discount = min(CROWD_MERGE_DISCOUNT * self._crowding(cluster.last_seen), 1)
        is_only_a_name = self._is_only_a_name(cluster.sums, other, max(cluster.heat, heat))
        return (
            scale
            * (sum(shared) - (1 if is_only_a_name else discount) * max(shared))
            * _freshness(cluster.last_seen - other.last_seen)
            * (1 + SHARED_HEAT_PULL * math.log1p(min(cluster.heat, heat)))
            * (1 - HISTORY_PUSH * math.log1p(min(cluster.settled, other.settled, LONG_HISTORY)))
            / MERGE
        )

    def add(self, cluster: Cluster, profile: Profile) -> None:
        """Add a wording to a story."""
        self._add_terms(cluster, profile.vector)
        cluster.wordings += 1
        cluster.articles += profile.is_article
        if profile.lang not in cluster.languages:
            cluster.languages += (profile.lang,)

    def _add_terms(self, cluster: Cluster, vector: Vector) -> None:
        """Add terms to a story's centroid."""
        sums, index, square, story, power = cluster.sums, self.index, cluster.square, cluster.id, 2 * DAMPING
        for term, weight in vector.items():
            before = sums.get(term, 0.0)
            sums[term] = after = before + weight
            square += after**power - before**power
        cluster.square, cluster.fed, length = square, True, math.sqrt(square)
        for term in vector:
            stories = index.get(term)
            if stories is None:
                stories = index[term] = {}
            elif stories.pop(story, None) is None and len(stories) >= STORIES_PER_TERM:
                del stories[next(iter(stories))]
            stories[story] = sums[term] ** DAMPING / length

    def absorb(self, keeper: Cluster, other: Cluster) -> None:
        self._remove(other)
        self._add_terms(keeper, other.sums)
        keeper.wordings += other.wordings
        keeper.articles += other.articles
        keeper.languages = tuple(dict.fromkeys(keeper.languages + other.languages))
        if keeper.trunk == other.id:
            keeper.trunk = other.trunk
        for story in (other.branches or {}).values():
            if (branch := self.live.get(story)) and branch is not keeper:
                branch.trunk = keeper.id
        keeper.branches = (other.branches or {}) | (keeper.branches or {}) or None
        last_seen = max(keeper.last_seen, other.last_seen)
        keeper.heat = keeper.heat_at(last_seen) + other.heat_at(last_seen)
        keeper.first_seen, keeper.last_seen = min(keeper.first_seen, other.first_seen), last_seen
        keeper.size += other.size
        keeper.settled += other.settled

    def trim_terms(self, cluster: Cluster) -> None:
        """Note a story's size at the close of a slot, and shed its faintest terms."""
        cluster.settled = cluster.size
        if len(cluster.sums) > 1.5 * TERMS_PER_STORY:
            kept = {term: cluster.sums[term] for term in _strongest(cluster.sums, TERMS_PER_STORY)}
            self._unindex(cluster, (term for term in cluster.sums if term not in kept))
            cluster.sums = kept
            cluster.square = sum(total ** (2 * DAMPING) for total in kept.values())

    def small_life(self) -> float:
        """How long a tiny story is kept.

        That is shorter in a crowd, where lone posts would otherwise fill the memory.
        """
        return SMALL_LIFE / (1 + self._crowding(self.founded_at))

    def retire(self, now: float) -> list[int]:
        """End the stories that have been silent too long, and return their ids."""
        idle, dead = now - self.small_life(), now - LIFE
        ended = [c for c in self.live.values() if c.last_seen < idle and (c.size < SMALL or c.last_seen < dead)]
        for cluster in ended:
            self._remove(cluster)
        return [cluster.id for cluster in ended]

    def candidates(self, vector: Vector, enough: float = ENOUGH_STORIES) -> list[Cluster]:
        """The few stories that are roughly most like some weighted terms, the likest first.

        The weightiest terms are looked up first, until `enough` stories have been met.
        """
        rough: dict[int, float] = {}
        for term in _strongest(vector):
            if stories := self.index.get(term):
                weight = vector[term]
                for story, weight_there in stories.items():
                    if story in rough:
                        rough[story] += weight * weight_there
                    else:
                        rough[story] = weight * weight_there
                if len(rough) >= enough:
                    break
        return [self.live[story] for story in sorted(rough, key=rough.__getitem__, reverse=True)[:CANDIDATES]]

    def _remove(self, cluster: Cluster) -> None:
        self._unindex(cluster, cluster.sums)
        del self.live[cluster.id]

    def _unindex(self, cluster: Cluster, terms: Iterable[str]) -> None:
        for term in terms:
            stories = self.index.get(term)
            if stories and stories.pop(cluster.id, None) is not None and not stories:
                del self.index[term]


def _is_borne_out(cluster: Cluster, parent: Cluster) -> bool:
    """Whether a story on trial has turned out to be one of its own."""
    if cluster.trunk:
        return cluster.wordings > 1
    return cluster.size >= MIN_POSTS_TO_CONFIRM and sum(_shared_by_stories(cluster, parent)) <= SAME_AS_PARENT


def _shared(vector: Vector, cluster: Cluster) -> list[float]:
    """The terms of a vector's dot product with a story's centroid of unit length."""
    sums, length = cluster.sums, math.sqrt(cluster.square)
    return [weight * sums[term] ** DAMPING / length for term, weight in vector.items() if term in sums]


def _shared_by_stories(one: Cluster, other: Cluster) -> list[float]:
    """The terms of the dot product of two centroids of unit length."""
    few, many = (one.sums, other.sums) if len(one.sums) < len(other.sums) else (other.sums, one.sums)
    lengths = math.sqrt(one.square * other.square)
    return [(few[term] * many[term]) ** DAMPING / lengths for term in filter(many.__contains__, few)]


def _cooled(heat: float, elapsed: float) -> float:
    return heat * math.exp2(-elapsed / HEAT_HALF_LIFE) if elapsed > 0 else heat


def _freshness(idle: float) -> float:
    return math.exp2(-idle / IDLE_HALF_LIFE) if idle > 0 else 1.0


def _strongest(vector: Vector, count: int | None = None) -> list[str]:
    return sorted(vector, key=vector.__getitem__, reverse=True)[:count]

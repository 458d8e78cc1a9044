"""Follow stories from slot to slot: give each post, once, its story and its development.

A post's place depends only on the posts before it and in its own slot. Its words can be analysed ahead, in parallel.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import count, groupby, islice, starmap
from typing import NamedTuple

import msgspec
from msgspec import Struct

from engine.facts.analysis import Analysis, TextFeatures, analyze_post, is_report, texts_of
from engine.facts.incidents import second_place
from engine.facts.ledger import Ledger
from engine.facts.repeats import DISTINCTIVE_TERMS, DISTINCTIVE_WORDS
from engine.ids import digest
from engine.parallel import IN_PROCESS, ParallelMap
from engine.placements import MERGE_STEP_SECONDS, ClosedSlot, Merge, Placement, follow_merges
from engine.post import Post
from engine.stories import clusters
from engine.stories.articles import ArticleTerms
from engine.stories.clusters import Cluster, Clusters, Profile
from engine.text.lexicon import INCIDENT
from engine.text.terms import Vector
from engine.times import HOUR, slot_start

BATCH = 1000  # posts

MEMORY_SECONDS = clusters.LIFE + HOUR  # after a silence this long the tracker has forgotten everything


class _PostBatch(NamedTuple):
    posts: list[Post]
    fingerprints: list[int]
    new: list[int]  # the places of the posts to be read


def fingerprint_of(post: Post) -> int:
    return digest(post.wording)


def analyze_ahead(
    posts: Iterable[Post], is_known: Callable[[int], bool], parallel: ParallelMap
) -> Iterator[tuple[Post, int, Analysis | None]]:
    """Each post with its fingerprint, and with its analysis if its words were new when it was looked at."""
    on_the_way: set[int] = set()

    def jobs(remaining: Iterator[Post]) -> Iterator[tuple[_PostBatch, list[tuple[str, str | None, str]]]]:
        while posts := list(islice(remaining, BATCH)):
            batch = _PostBatch(posts, list(map(fingerprint_of, posts)), [])
            for at, fingerprint in enumerate(batch.fingerprints):
                if not (fingerprint in on_the_way or is_known(fingerprint)):
                    on_the_way.add(fingerprint)
                    batch.new.append(at)
            yield batch, [texts_of(posts[at]) for at in batch.new]

    for batch, found in parallel.map(_analyze_all, jobs(iter(posts))):
        analyses = dict(zip(batch.new, map(_interned, found), strict=True))
        yield from zip(batch.posts, batch.fingerprints, map(analyses.get, count()), strict=False)
        on_the_way.difference_update(batch.fingerprints)


def _analyze_all(texts: list[tuple[str, str | None, str]]) -> Iterator[Analysis]:
    return starmap(analyze_post, texts)


def _interned(analysis: Analysis) -> Analysis:
    """The tracker keeps terms by the million, and those from another process would each be a string of its own."""

    def interned(vector: Vector) -> Vector:
        return {sys.intern(term): weight for term, weight in vector.items()}

    said = analysis.features
    said.vector, said.lang = interned(said.vector), sys.intern(said.lang)
    analysis.article = analysis.article and interned(analysis.article)
    return analysis


class _KnownWording(Struct, array_like=True, gc=False):
    development: int
    news: float
    distinctive: bool


class Tracker(Struct):
    """Places posts in stories.

    Its state is plain data, so that `save` and `load` let another process carry on exactly.
    """

    timeline: str
    stories: Clusters = msgspec.field(default_factory=Clusters)
    ledger: Ledger = msgspec.field(default_factory=Ledger)
    articles: ArticleTerms = msgspec.field(default_factory=ArticleTerms)
    wordings: dict[int, _KnownWording] = {}
    merged: dict[int, int] = {}
    hour: int | None = None

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def load(cls, state: bytes) -> "Tracker":
        return msgspec.msgpack.decode(state, type=cls)

    def track(self, posts: Iterable[Post], parallel: ParallelMap = IN_PROCESS) -> Iterator[ClosedSlot]:
        """Place posts that come in time order, and merge stories after each quarter of an hour.

        No setting changes that step, so a file gives the same stories read directly as imported, at any slot length.
        """
        arrivals = analyze_ahead(posts, lambda fingerprint: fingerprint in self.wordings, parallel)
        for start, members in groupby(arrivals, lambda arrival: slot_start(arrival[0].at, MERGE_STEP_SECONDS)):
            yield self.close(start, list(starmap(self._place, members)))

    def place(self, post: Post) -> Placement:
        """Place one post. Its story is provisional until `close`."""
        return self._place(post, fingerprint_of(post), None)

    def _place(self, post: Post, fingerprint: int, analysis: Analysis | None) -> Placement:
        self._advance(at := post.at)
        if wording := self.wordings.get(fingerprint):
            copied = wording.distinctive
        else:
            wording, copied = self._place_wording(post, at, analysis or analyze_post(*texts_of(post)))
            self.wordings[fingerprint] = wording
        fact = self.ledger.facts[wording.development]
        cluster = self.stories.live.get(fact.story) or self._current(fact.story)
        cluster.touch(at)
        fact.last_seen = at
        fact.size += 1
        echo = copied or post.is_repost
        return Placement(
            post, cluster.id, cluster.first_seen, wording.development, fact.size - 1, echo, wording.news, fact.verdict
        )

    def close(self, start: int, placements: list[Placement]) -> ClosedSlot:
        """Merge the stories that have turned out to be one, and make the slot's placements final."""
        merges, stories = [], {placement.story: None for placement in placements}
        for story in stories:
            cluster = self.stories.live.get(story)
            while cluster and (duplicate := self.stories.find_duplicate(cluster)):
                # The id that readers have seen most lives on.
                cluster, other = sorted((duplicate, cluster), key=lambda c: (-c.settled, -c.size, c.first_seen))
                self._merge(cluster, other)
                merges.append(Merge(start, other.id, cluster.id))
        final = {story: self._current(story) for story in stories}
        for placement in placements:
            cluster = final[placement.story]
            placement.story, placement.first_seen = cluster.id, cluster.first_seen
        for cluster in final.values():
            if cluster.settled != cluster.size:
                self.stories.trim_terms(cluster)
        return ClosedSlot(start, placements, merges)

    def restore(self, placements: Iterable[Placement], current_id: Callable[[int], int]) -> None:
        """Learn closed slots again from their stored placements, so that every story and development keeps its id."""
        for placement in placements:
            self._restore(placement)
        for cluster in list(self.stories.live.values()):
            if (story := current_id(cluster.id)) != cluster.id:
                self._merge(self.stories.live.get(story) or self.stories.found(story, cluster.last_seen, 0), cluster)
        for cluster in self.stories.live.values():
            self.stories.trim_terms(cluster)

    def _restore(self, placement: Placement) -> None:
        post = placement.post
        self._advance(at := post.at)
        story = self._current_id(placement.story)
        cluster = self.stories.live.get(story) or self.stories.found(story, at, placement.news)
        cluster.first_seen = min(cluster.first_seen, placement.first_seen)
        said = None
        if (fingerprint := fingerprint_of(post)) not in self.wordings:
            said = (analysis := analyze_post(*texts_of(post))).features
            self.stories.add(cluster, self._profile(analysis))
            self.stories.trim_terms(cluster)
            self.wordings[fingerprint] = _KnownWording(
                placement.development, placement.news, _is_distinctive(post, said)
            )
        self.ledger.restore(story, placement, said)
        cluster.touch(at)

    def _merge(self, keeper: Cluster, other: Cluster) -> None:
        self.stories.absorb(keeper, other)
        self.merged[other.id] = keeper.id
        self.ledger.merge(keeper.id, other.id)

    def _advance(self, at: float) -> None:
        if (hour := slot_start(at, HOUR)) != self.hour:
            self.articles.age((hour - (self.hour or hour)) / HOUR)
            self.hour = hour
            self._forget(hour)

    def rewind(self, now: float) -> None:
        """Bring every time that is later than `now` back to it, after a wrong clock has been put right."""
        self.stories.founded_at = min(self.stories.founded_at, now)
        for cluster in self.stories.live.values():
            cluster.first_seen, cluster.last_seen = min(cluster.first_seen, now - 1), min(cluster.last_seen, now)
        for fact in self.ledger.facts.values():
            fact.last_seen = min(fact.last_seen, now)

    def _place_wording(self, post: Post, at: float, analysis: Analysis) -> tuple[_KnownWording, bool]:
        """Find the story and development of words not seen before, and whether they are nearly a copy."""
        said, news = analysis.features, analysis.news
        new_id = digest(f"{self.timeline} {post.key}")
        profile = self._profile(analysis)
        cluster = self.stories.assign(profile, at, new_id, news)
        may_branch = said.cues & INCIDENT and cluster.is_big and is_report(post, news) and not post.is_reply
        if may_branch and (place := second_place(post.gist, said, cluster.hardly_has())):
            cluster = self.stories.branch(cluster, place, at, new_id, news)
        self.stories.add(cluster, profile)

        development, is_copy = self.ledger.enter(cluster.id, post, analysis, new_id, self._neighbours)
        return _KnownWording(development, news, _is_distinctive(post, said)), is_copy

    def _profile(self, analysis: Analysis) -> Profile:
        said, article = analysis.features, analysis.article
        return Profile(self.articles.weigh(article) if article else said.vector, said.lang, bool(article))

    def _neighbours(self, said: TextFeatures) -> list[int]:
        """The stories in which a post may deny or update a fact, though it has not joined them."""
        return [cluster.id for cluster in self.stories.candidates(said.vector)]

    def _current(self, story: int) -> Cluster:
        return self.stories.live[self._current_id(story)]

    def _current_id(self, story: int) -> int:
        return follow_merges(story, self.merged.get) if story in self.merged else story

    def _forget(self, now: float) -> None:
        ended, live = self.stories.retire(now), self.stories.live
        if not live:
            self.articles = ArticleTerms()
        if ended:
            self.merged = {old: new for old in self.merged if (new := self._current_id(old)) in live}
        idle, dead = now - self.stories.small_life(), now - clusters.LIFE
        gone = {
            key
            for key, fact in self.ledger.facts.items()
            if fact.last_seen < idle  # as is every fact of a story that has ended
            and (
                fact.size < clusters.SMALL
                or fact.last_seen < dead
                or not (fact.story in live or fact.story in self.merged)
            )
        }
        self.ledger.forget(gone, self._current_id, ended)
        for key in [key for key, wording in self.wordings.items() if wording.development in gone] if gone else ():
            del self.wordings[key]


def _is_distinctive(post: Post, said: TextFeatures) -> bool:
    """Whether a post is long enough that another with the same words must be a copy."""
    return len(said.vector) >= DISTINCTIVE_TERMS or post.words.count(" ") >= DISTINCTIVE_WORDS

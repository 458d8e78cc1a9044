"""What a story's posts say in one slot: its developments, the wordings of each, and the terms that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.facts.analysis import TextFeatures, is_report, text_features
from engine.facts.support import Support, credibility, measure_support
from engine.placements import Placement
from engine.post import Post
from engine.text.cleaning import TagUsage
from engine.text.terms import Vector, dot, is_keyword, terms
from engine.times import HOUR

STILL_NEW = 5  # a fact is new until this many posts of earlier slots have told it
OLD_NEWS = 0.25  # the weight left to a fact that was told almost wholly before this slot
HALF_LIFE = 6 * HOUR  # in a long period, of a fact that nobody has told for an hour
REPLY_FITNESS = 0.3

KEYWORDS = 6
SAMPLE = 60  # wordings that stand for a story
KEYWORD_SAMPLE = 15


class Wording(NamedTuple):
    """One way in which a development was put, and how fit it is to lead."""

    post: Post  # the first to use it
    fitness: float
    development: int
    is_report: bool


class Development(NamedTuple):
    """The posts of one slot that state one fact."""

    support: Support
    is_new: bool
    wordings: list[Wording]  # fittest first


def developments_of(placements: list[Placement], overtaken: set[int]) -> list[Development]:
    """The fact with the fittest wording comes first.

    A rumour or an old toll is often shared more than its correction, so what has been overtaken is left out, unless
    there is nothing else.
    """
    by_development = defaultdict(list)
    for placement in [each for each in placements if each.development not in overtaken] or placements:
        by_development[placement.development].append(placement)
    return sorted(
        (_development(group, placements[-1].post.at) for group in by_development.values()),
        key=lambda f: -f.wordings[0].fitness,
    )


def _development(placements: list[Placement], latest: float) -> Development:
    backing, now, earlier = measure_support(placements), len(placements), placements[0].earlier
    weight = backing.weight * (OLD_NEWS + (1 - OLD_NEWS) * now / (now + 3 * earlier))
    weight *= 0.5 ** min(max(latest - placements[-1].post.at - HOUR, 0) / HALF_LIFE, 3)
    return Development(backing, earlier < STILL_NEW, sorted(_wordings(placements, weight), key=lambda w: -w.fitness))


def _wordings(placements: list[Placement], weight: float) -> Iterator[Wording]:
    firsts: dict[str, Placement] = {}
    accounts = defaultdict(set)
    for placement in placements:
        firsts.setdefault(words := placement.post.words, placement)
        accounts[words].add(placement.post.account)
    most = max(map(len, accounts.values()))
    for words, first in firsts.items():
        post = first.post.original
        fitness = weight**0.5 * (len(accounts[words]) / most) ** 0.25 * (0.1 + first.news) * credibility(post.author)
        yield Wording(
            post, fitness * REPLY_FITNESS if post.is_reply else fitness, first.development, is_report(post, first.news)
        )


class StoryCentre:
    """What a story's posts in one slot have in common: their central terms, their language and their spellings."""

    def __init__(self, wordings: list[Wording]) -> None:
        """Find the centre from wordings that come fittest first."""
        self._posts = [wording.post for wording in wordings[:SAMPLE]]
        self.usage = TagUsage([post.text for post in self._posts])
        self.lang = Counter(post.lang for post in self._posts).most_common(1)[0][0]
        centre: Vector = defaultdict(float)
        for post, fitness, *_ in wordings[:SAMPLE]:
            for key, weight in text_features(post.gist, post.lang).vector.items():
                centre[key] += weight * fitness
        length = math.hypot(*centre.values())
        self._centre = {key: weight / length for key, weight in centre.items() if weight}

    def centrality(self, said: TextFeatures) -> float:
        return dot(said.vector, self._centre)

    def keywords(self) -> tuple[str, ...]:
        """The most central terms, each in its commonest spelling."""
        spellings: dict[str, list[str]] = defaultdict(list)
        for post in self._posts[:KEYWORD_SAMPLE]:
            for term in terms(post.gist, post.lang):
                if is_keyword(term.word, post.lang):
                    spellings[term.key].append(term.word)
        strongest = sorted(spellings, key=lambda key: -self._centre.get(key, 0))
        return tuple(max(spellings[key], key=spellings[key].count) for key in strongest[:KEYWORDS])

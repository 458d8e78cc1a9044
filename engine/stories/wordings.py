"""What a story's posts say in one slot: its facts, and the distinct wordings of each with their fitness to lead."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.post import Post
from engine.stories.support import Support, credibility, support
from engine.stories.tracker import Placement

STILL_NEW = 5  # a fact is new until this many posts of earlier slots have told it
OLD_NEWS = 0.25  # the weight left to a fact that was told almost wholly before this slot
REPLY_FITNESS = 0.3


class Wording(NamedTuple):
    post: Post  # the first to use it
    fitness: float
    development: int


class Fact(NamedTuple):
    support: Support
    is_new: bool
    wordings: list[Wording]  # fittest first


def facts_of(placements: list[Placement]) -> list[Fact]:
    """The fact with the fittest wording comes first."""
    groups = defaultdict(list)
    for placement in placements:
        groups[placement.development].append(placement)
    return sorted(map(_fact, groups.values()), key=lambda fact: -fact.wordings[0].fitness)


def _fact(placements: list[Placement]) -> Fact:
    backing, now, earlier = support(placements), len(placements), placements[0].earlier
    weight = backing.weight * (OLD_NEWS + (1 - OLD_NEWS) * now / (now + 3 * earlier))
    return Fact(backing, earlier < STILL_NEW, sorted(_wordings(placements, weight), key=lambda w: -w.fitness))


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
        yield Wording(post, fitness * REPLY_FITNESS**post.is_reply, first.development)

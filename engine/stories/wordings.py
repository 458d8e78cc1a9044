"""What a story's posts say in one slot: its facts, and the distinct wordings of each with their fitness to lead."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.post import Post
from engine.stories.placements import Placement
from engine.stories.support import Support, credibility, support
from engine.text.cues import Cue
from engine.text.gist import gist
from engine.times import HOUR

STILL_NEW = 5  # a fact is new until this many posts of earlier slots have told it
OLD_NEWS = 0.25  # the weight left to a fact that was told almost wholly before this slot
HALF_LIFE = 6 * HOUR  # in a long period, of a fact that nobody has told for an hour
REPLY_FITNESS = 0.3
FACTS_CHECKED = 25  # for a denial among them
LEAST_DENIAL_NEWS = 0.6
DENIED_SHARE = 0.4  # of a claim's terms, which a later denial must repeat
DENIED_FITNESS = 0.1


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
    facts = sorted(
        (_fact(group, placements[-1].post.at) for group in groups.values()), key=lambda f: -f.wordings[0].fitness
    )
    return sorted(_with_denied_demoted(facts), key=lambda fact: -fact.wordings[0].fitness)


def _with_denied_demoted(facts: list[Fact]) -> Iterator[Fact]:
    """A rumour is often shared more than its denial, and must not lead once it has been denied."""
    leading = [(fact, fact.wordings[0].post) for fact in facts[:FACTS_CHECKED]]
    said = [gist(post.words, post.lang) for _, post in leading]
    denials = [
        (post.claimed_at, words.vector.keys())
        for (fact, post), words in zip(leading, said, strict=True)
        if words.cues & Cue.DENIAL and fact.support.news >= LEAST_DENIAL_NEWS
    ]
    for (fact, post), words in zip(leading, said, strict=True):
        shared = (len(terms & words.vector.keys()) for at, terms in denials if at > post.claimed_at)
        if not words.cues & Cue.CONTRARY and max(shared, default=0) > DENIED_SHARE * len(words.vector):
            fact = fact._replace(wordings=[w._replace(fitness=w.fitness * DENIED_FITNESS) for w in fact.wordings])
        yield fact
    yield from facts[FACTS_CHECKED:]


def _fact(placements: list[Placement], latest: float) -> Fact:
    backing, now, earlier = support(placements), len(placements), placements[0].earlier
    weight = backing.weight * (OLD_NEWS + (1 - OLD_NEWS) * now / (now + 3 * earlier))
    weight *= 0.5 ** min(max(latest - placements[-1].post.at - HOUR, 0) / HALF_LIFE, 3)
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

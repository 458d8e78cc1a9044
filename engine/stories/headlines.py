"""Write up a slot's stories: for each, the headline, its further developments and its keywords."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from engine.post import Post
from engine.stories.facts import SAME_FACT, Claim, repeated_share
from engine.stories.story import Headline
from engine.stories.support import Support, credibility, support
from engine.stories.tracker import Placement
from engine.text.cues import Cue
from engine.text.folding import fold
from engine.text.gist import Gist, Vector, dot, gist, terms
from engine.text.statements import READABLE, Statement, last_resort, statements
from engine.text.tokens import Kind, tokens

KEYWORDS = 6
DEVELOPMENTS = 5
SAMPLE = 60  # wordings that stand for a story
WORDINGS_TRIED = 25
REPLY_FITNESS = 0.3
OLD_NEWS = 0.25  # the weight left to a fact that was already known before this slot
LEAST_DEVELOPMENT_NEWS = 0.5
LEAST_DEVELOPMENT_QUALITY = 0.25
LEAST_DEVELOPMENT_ACCOUNTS = 2
STILL_NEW = 5  # a development is new until this many posts of earlier slots have told it


class Copy(NamedTuple):
    headline: Headline
    developments: tuple[Headline, ...]
    keywords: tuple[str, ...]
    fit_to_print: bool


class _Fact(NamedTuple):
    placements: list[Placement]
    support: Support
    earlier: int

    @property
    def weight(self) -> float:
        size = len(self.placements)
        return self.support.weight * (OLD_NEWS + (1 - OLD_NEWS) * size / (size + 3 * self.earlier))


class _Wording(NamedTuple):
    fitness: float
    post: Post
    fact: _Fact


class _Draft(NamedTuple):
    score: float
    statement: Statement
    wording: _Wording

    @property
    def headline(self) -> Headline:
        return Headline(self.statement.text, self.wording.post)

    @property
    def gist(self) -> Gist:
        return gist(self.statement.text, self.wording.post.lang)


class Editor:
    """Writes one slot, and remembers what it has printed so that no development repeats a line above it."""

    def __init__(self) -> None:
        self._printed: list[Claim] = []

    def write(self, placements: list[Placement]) -> Copy:
        facts = sorted(_facts(placements), key=lambda fact: -fact.weight)
        wordings = sorted((w for fact in facts for w in _wordings(fact)), key=lambda w: -w.fitness)
        subject = _Subject(wordings[:SAMPLE])
        lead = subject.best_draft(wordings)
        if lead is None:  # no post has a sentence: only tags, links or emoji
            post = wordings[0].post
            return Copy(Headline(last_resort(post.text, post.lang), post), (), subject.keywords(), False)
        fit = lead.statement.quality >= READABLE
        if fit:
            self._printed.append(Claim.of(lead.gist))
        others = [fact for fact in facts if fact is not lead.wording.fact and _is_development(fact)]
        return Copy(lead.headline, tuple(self._developments(others, subject)), subject.keywords(), fit)

    def _developments(self, facts: list[_Fact], subject: "_Subject") -> Iterator[Headline]:
        written = 0
        for fact in facts[:WORDINGS_TRIED]:
            draft = subject.best_draft(sorted(_wordings(fact), key=lambda wording: -wording.fitness))
            if draft is None or draft.statement.quality < LEAST_DEVELOPMENT_QUALITY:
                continue
            said = draft.gist
            if all(repeated_share(said, claim) < SAME_FACT for claim in self._printed):
                self._printed.append(Claim.of(said))
                yield draft.headline
                if (written := written + 1) == DEVELOPMENTS:
                    return


def _facts(placements: list[Placement]) -> Iterator[_Fact]:
    groups = defaultdict(list)
    for placement in placements:
        groups[placement.development].append(placement)
    for group in groups.values():
        yield _Fact(group, support(group), group[0].earlier)


def _is_development(fact: _Fact) -> bool:
    if fact.earlier >= STILL_NEW or fact.support.news < LEAST_DEVELOPMENT_NEWS:
        return False
    return fact.support.volume.posts >= LEAST_DEVELOPMENT_ACCOUNTS


def _wordings(fact: _Fact) -> Iterator[_Wording]:
    """The distinct texts that state a fact, each under its first post, with its fitness to lead."""
    firsts: dict[str, Placement] = {}
    accounts = defaultdict(set)
    for placement in fact.placements:
        firsts.setdefault(placement.post.text, placement)
        accounts[placement.post.text].add(placement.post.account)
    most = max(map(len, accounts.values()))
    for text, placement in firsts.items():
        post = placement.post.original
        fitness = (
            fact.weight**0.5 * (len(accounts[text]) / most) ** 0.25 * (0.1 + placement.news) * credibility(post.author)
        )
        yield _Wording(fitness * (REPLY_FITNESS if post.reply_to else 1), post, fact)


class _Subject:
    """What a story's posts in one slot have in common."""

    def __init__(self, sample: list[_Wording]) -> None:
        self._posts = [wording.post for wording in sample]
        centre: Vector = defaultdict(float)
        for wording in sample:
            for key, weight in gist(wording.post.text, wording.post.lang).vector.items():
                centre[key] += weight * wording.fitness
        length = math.hypot(*centre.values())
        self._centre = {key: weight / length for key, weight in centre.items() if weight}

    def __contains__(self, pair: object) -> bool:
        """Whether some post writes these two words side by side."""
        return pair in self._pairs

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return {
            (fold(first.text), fold(second.text))
            for post in self._posts
            for first, second in pairwise(tokens(post.text))
            if first.kind is second.kind is Kind.WORD
        }

    def best_draft(self, wordings: list[_Wording]) -> _Draft | None:
        """The best statement in some wordings, which come fittest first."""
        best = None
        for wording in wordings[:WORDINGS_TRIED]:
            if best and best.statement.quality >= READABLE and best.score >= wording.fitness:
                break
            for statement in statements(wording.post.text, wording.post.lang, self):
                centrality = dot(gist(statement.text, wording.post.lang).vector, self._centre)
                draft = _Draft(
                    wording.fitness * statement.quality * (0.1 + 0.9 * centrality) ** 0.5, statement, wording
                )
                if best is None or _merit(draft) > _merit(best):
                    best = draft
        return best

    def keywords(self) -> tuple[str, ...]:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for post in self._posts[:15]:
            for term in terms(post.text, post.lang):
                spellings[term.key][term.word] += 1
        strongest = sorted(spellings, key=lambda key: -self._centre.get(key, 0))
        return tuple(spellings[key].most_common(1)[0][0] for key in strongest[:KEYWORDS])


def _merit(draft: _Draft) -> tuple[bool, float]:
    return draft.statement.quality >= READABLE, draft.score

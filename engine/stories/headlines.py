"""Write up a slot's stories: for each, the headline, its further developments and its keywords."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.post import Post
from engine.stories.facts import SAME_FACT, Claim, repeated_share
from engine.stories.story import Headline
from engine.stories.support import Support, credibility, support
from engine.stories.tracker import Placement
from engine.text.gist import Gist, Vector, dot, gist, is_keyword, terms
from engine.text.readability import READABLE
from engine.text.statements import Statement, last_resort, statements
from engine.text.usage import Usage

KEYWORDS = 6
DEVELOPMENTS = 7
SAMPLE = 60  # wordings that stand for a story
WORDINGS_TRIED = 25
LINES_REMEMBERED = 60
REPLY_FITNESS = 0.3
OLD_NEWS = 0.25  # the weight left to a fact that was already known before this slot
LEAST_DEVELOPMENT_QUALITY = 0.25
LONE_DEVELOPMENT_NEWS = 0.7  # a development that more accounts tell needs less
REPEAT_FITNESS = 0.3  # for a line that says what one above it has said
FOREIGN_FITNESS = 0.3  # for a post that is not in the language of most of its story
STILL_NEW = 5  # a fact is new until this many posts of earlier slots have told it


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
    def is_new(self) -> bool:
        return self.earlier < STILL_NEW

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
    gist: Gist
    wording: _Wording

    @property
    def headline(self) -> Headline:
        return Headline(self.statement.text, self.wording.post)


class Editor:
    """Writes one slot, and remembers what it has printed so that no development repeats a line above it."""

    def __init__(self) -> None:
        self._printed: list[Claim] = []

    def write(self, placements: list[Placement]) -> Copy:
        facts = sorted(_facts(placements), key=lambda fact: -fact.weight)
        wordings = sorted((w for fact in facts for w in _wordings(fact)), key=lambda w: -w.fitness)
        subject = _Subject(wordings[:SAMPLE], self._printed)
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
            if not _repeats(said, self._printed):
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
    """New, and newsworthy enough for the number of accounts that tell it."""
    voices = fact.support.voices
    return fact.is_new and voices > 0 and fact.support.news >= LONE_DEVELOPMENT_NEWS / voices**0.3


def _wordings(fact: _Fact) -> Iterator[_Wording]:
    """The distinct texts that state a fact, each under its first post, with its fitness to lead."""
    firsts: dict[str, Placement] = {}
    accounts = defaultdict(set)
    for placement in fact.placements:
        firsts.setdefault(words := placement.post.words, placement)
        accounts[words].add(placement.post.account)
    most = max(map(len, accounts.values()))
    for text, placement in firsts.items():
        post = placement.post.original
        fitness = (
            fact.weight**0.5 * (len(accounts[text]) / most) ** 0.25 * (0.1 + placement.news) * credibility(post.author)
        )
        yield _Wording(fitness * (REPLY_FITNESS if post.is_reply else 1), post, fact)


class _Subject:
    """What a story's posts in one slot have in common."""

    def __init__(self, sample: list[_Wording], printed: list[Claim]) -> None:
        self._printed = printed
        self._posts = [wording.post for wording in sample]
        self._usage = Usage([post.text for post in self._posts])
        self._lang = Counter(post.lang for post in self._posts).most_common(1)[0][0]
        centre: Vector = defaultdict(float)
        for wording in sample:
            for key, weight in gist(wording.post.words, wording.post.lang).vector.items():
                centre[key] += weight * wording.fitness
        length = math.hypot(*centre.values())
        self._centre = {key: weight / length for key, weight in centre.items() if weight}

    def best_draft(self, wordings: list[_Wording]) -> _Draft | None:
        """The best statement in some wordings, which come fittest first."""
        best = None
        for wording in wordings[:WORDINGS_TRIED]:
            if best and best.statement.quality >= READABLE and best.score >= wording.fitness:
                break
            for statement in statements(wording.post.text, wording.post.lang, self._usage):
                said = gist(statement.text, wording.post.lang)
                score = wording.fitness * statement.quality * (0.1 + 0.9 * dot(said.vector, self._centre)) ** 0.5
                score *= FOREIGN_FITNESS ** (wording.post.lang != self._lang) * REPEAT_FITNESS ** _repeats(
                    said, self._printed
                )
                draft = _Draft(score, statement, said, wording)
                if best is None or _merit(draft) > _merit(best):
                    best = draft
        return best

    def keywords(self) -> tuple[str, ...]:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for post in self._posts[:15]:
            for term in terms(post.words, post.lang):
                if is_keyword(term.word, post.lang):
                    spellings[term.key][term.word] += 1
        strongest = sorted(spellings, key=lambda key: -self._centre.get(key, 0))
        return tuple(spellings[key].most_common(1)[0][0] for key in strongest[:KEYWORDS])


def _repeats(said: Gist, printed: list[Claim]) -> bool:
    return any(repeated_share(said, claim) >= SAME_FACT for claim in printed[-LINES_REMEMBERED:])


def _merit(draft: _Draft) -> tuple[bool, float]:
    return draft.statement.quality >= READABLE, draft.score

"""Write up a slot's stories: for each, the headline and its further developments."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from engine.stories.facts import Claim, repeated
from engine.stories.placements import Placement
from engine.stories.story import Headline
from engine.stories.subject import Subject
from engine.stories.support import credibility
from engine.stories.wordings import Fact, Wording, facts_of
from engine.text.cues import Cue
from engine.text.gist import Gist, gist
from engine.text.readability import READABLE
from engine.text.statements import Statement, last_resort, statements

DEVELOPMENTS = 7
TRIED = 25  # wordings for a line, and facts for a story's developments
LINES_REMEMBERED = 60
LEAST_DEVELOPMENT_QUALITY = 0.25
LONE_DEVELOPMENT_NEWS = 0.8  # a development that more accounts tell needs less
POINTED_WORTH = 1.5  # for a development with a figure, a denial or a source
REPEAT_FITNESS = 0.3  # for a line that says what one above it has said
FOREIGN_FITNESS = 0.3  # for a post that is not in the language of most of its story


class Copy(NamedTuple):
    headline: Headline
    developments: tuple[Headline, ...]
    keywords: tuple[str, ...]
    fit_to_print: bool
    repeats: bool = False  # its headline says what an earlier line said


class Assignment(NamedTuple):
    stories: list[list[Placement]]  # the best first
    top: int | None  # None asks for all of them, fit to print or not


def write_slot(assignment: Assignment) -> Iterator[tuple[int, Copy]]:
    """The copy for the first stories that are fit to print, each with its place in the assignment."""
    stories, top = assignment
    copies = enumerate(map(Editor().write, stories))
    return islice(((place, copy) for place, copy in copies if copy.fit_to_print or top is None), top)


class _Draft(NamedTuple):
    readable: bool
    score: float
    statement: Statement
    gist: Gist
    wording: Wording

    @property
    def headline(self) -> Headline:
        return Headline(self.statement.text, self.wording.post, self.wording.development)

    @property
    def is_pointed(self) -> bool:
        return bool(self.gist.figures or self.gist.cues & (Cue.DENIAL | Cue.SOURCE))


class Editor:
    """Writes one slot, and remembers what it has printed so as not to say it again."""

    def __init__(self) -> None:
        self._printed: deque[Claim] = deque(maxlen=LINES_REMEMBERED)

    def write(self, placements: list[Placement]) -> Copy:
        facts = facts_of(placements)
        wordings = sorted((wording for fact in facts for wording in fact.wordings), key=lambda w: -w.fitness)
        subject = Subject(wordings)
        lead = self._best_draft(wordings, subject)
        if lead is None:  # no post has a sentence: only tags, links or emoji
            post, _, development = wordings[0]
            return Copy(Headline(last_resort(post.text, post.lang), post, development), (), subject.keywords(), False)
        repeats = self._repeats(lead.gist)
        if lead.readable:
            self._printed.append(Claim.of(lead.gist))
        others = [f for f in facts if f.wordings[0].development != lead.wording.development and _is_development(f)]
        developments = tuple(self._developments(others, subject))
        return Copy(lead.headline, developments, subject.keywords(), lead.readable, repeats)

    def _best_draft(self, wordings: list[Wording], subject: Subject) -> _Draft | None:
        """The best statement in some wordings. They come fittest first, and no score exceeds a fitness."""
        best: _Draft | None = None
        for wording in wordings[:TRIED]:
            if best and best.readable and best.score >= wording.fitness:
                break
            lang = wording.post.lang
            for statement in statements(wording.post.text, lang, subject.usage):
                said = gist(statement.text, lang)
                score = wording.fitness * statement.quality * (0.1 + 0.9 * subject.centrality(said)) ** 0.5
                score *= FOREIGN_FITNESS ** (lang != subject.lang) * REPEAT_FITNESS ** self._repeats(said)
                draft = _Draft(statement.quality >= READABLE, score, statement, said, wording)
                if best is None or draft[:2] > best[:2]:
                    best = draft
        return best

    def _developments(self, facts: list[Fact], subject: Subject) -> Iterator[Headline]:
        """Greedily: a line's worth falls with the share of it that the lines above already say."""
        drafts = [
            draft
            for fact in facts[:TRIED]
            if (draft := self._best_draft(fact.wordings, subject))
            and draft.statement.quality >= LEAST_DEVELOPMENT_QUALITY
            and (fact.support.voices > 1 or draft.is_pointed or credibility(draft.wording.post.author) >= 1)
        ]
        for _ in range(DEVELOPMENTS):
            if not (drafts := [draft for draft in drafts if not self._repeats(draft.gist)]):
                return
            said = {term for claim in self._printed for term in claim.terms}
            best = max(drafts, key=lambda draft: _worth(draft, said))
            drafts.remove(best)
            self._printed.append(Claim.of(best.gist))
            yield best.headline

    def _repeats(self, said: Gist) -> bool:
        return repeated(said, self._printed) is not None


def _is_development(fact: Fact) -> bool:
    """New, and newsworthy enough for the number of accounts that tell it."""
    voices = fact.support.voices
    return fact.is_new and voices > 0 and fact.support.news >= LONE_DEVELOPMENT_NEWS / voices**0.3


def _worth(draft: _Draft, said: set[str]) -> float:
    unsaid = sum(weight**2 for term, weight in draft.gist.vector.items() if term not in said)
    worth: float = draft.wording.fitness * draft.statement.quality**0.5 * (0.1 + unsaid)
    return worth * POINTED_WORTH if draft.is_pointed else worth

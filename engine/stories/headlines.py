"""Write up a slot's stories: for each, the headline and its further developments."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from engine.facts.analysis import TextFeatures, news_score, text_features
from engine.facts.claims import ClaimKey
from engine.facts.repeats import find_repeat
from engine.facts.support import credibility
from engine.placements import Placement, overtaken_among
from engine.stories.models import Headline
from engine.stories.wordings import Development, StoryCentre, Wording, developments_of
from engine.text.language import UNKNOWN
from engine.text.lexicon import Cue
from engine.text.readability import READABLE
from engine.text.statements import Statement, last_resort, statements_of

DEVELOPMENTS = 7
TRIED = 25  # wordings for a line
GOOD_ENOUGH = 0.6  # of the next wording's fitness; with a line that scores so much, the rest are not read
OTHER_LANGUAGES = 6
TRIED_IN_EACH = 4
LINES_REMEMBERED = 60
MIN_DEVELOPMENT_QUALITY = 0.25
LONE_DEVELOPMENT_NEWS = 0.8  # a development that more accounts tell needs less
POINTED_WORTH = 1.5  # for a development with a figure, a denial or a source
REPEAT_FITNESS = 0.3  # for a line that says what one above it has said
FOREIGN_FITNESS = 0.3  # for a post that is not in the language of most of its story


class StoryText(NamedTuple):
    """What is printed for one story in one slot."""

    headline: Headline
    developments: tuple[Headline, ...]
    keywords: tuple[str, ...]
    fit_to_print: bool
    repeats: bool = False  # its headline says what an earlier line said
    other_languages: tuple[Headline, ...] = ()


class _Draft(NamedTuple):
    readable: bool
    is_report: bool
    is_in_own_language: bool  # the reader's
    score: float
    statement: Statement
    features: TextFeatures
    wording: Wording

    @property
    def headline(self) -> Headline:
        return Headline(self.statement.text, self.wording.post, self.wording.development)

    @property
    def is_pointed(self) -> bool:
        return bool(self.features.figures or self.features.cues & (Cue.DENIAL | Cue.SOURCE))


class HeadlineWriter:
    """Writes one slot, and remembers what it has printed so as not to say it again."""

    def __init__(self, language: str | None = None) -> None:
        self._language = language
        self._printed: deque[ClaimKey] = deque(maxlen=LINES_REMEMBERED)

    def write(self, placements: list[Placement]) -> StoryText:
        overtaken = overtaken_among(placements)
        groups = developments_of(placements, overtaken)
        wordings = sorted((wording for group in groups for wording in group.wordings), key=lambda w: -w.fitness)
        subject = StoryCentre(wordings)
        lead = self._best_draft(wordings, subject)
        if lead is None:  # no post has a sentence: only tags, links or emoji
            post, _, development, _ = wordings[0]
            return StoryText(
                Headline(last_resort(post.text, post.lang), post, development), (), subject.keywords(), False
            )
        if lead.wording.development in overtaken:  # it had only late copies of what is outdated
            return StoryText(lead.headline, (), subject.keywords(), False)
        repeats = self._repeats(lead.features)
        if lead.readable:
            self._printed.append(ClaimKey.of(lead.features))
        others = [f for f in groups if f.wordings[0].development != lead.wording.development and _is_development(f)]
        developments = tuple(self._developments(others, subject))
        translations = tuple(self._other_languages(wordings, lead.wording.post.lang, subject))
        return StoryText(lead.headline, developments, subject.keywords(), lead.readable, repeats, translations)

    def _other_languages(self, wordings: list[Wording], used: str, subject: StoryCentre) -> Iterator[Headline]:
        """The best report in each further language."""
        reports = defaultdict(list)
        for wording in wordings:
            if wording.post.lang not in (used, UNKNOWN) and (wording.is_report or wording.post.is_article):
                reports[wording.post.lang].append(wording)
        for same in sorted(reports.values(), key=len, reverse=True)[:OTHER_LANGUAGES]:
            if (draft := self._best_draft(same[:TRIED_IN_EACH], subject)) and draft.readable:
                yield draft.headline

    def _best_draft(self, wordings: list[Wording], subject: StoryCentre) -> _Draft | None:
        """The best statement: from a report if it can be, and then in the reader's language.

        Wordings come fittest first. None scores over its fitness, and few come near it.
        """

        def precedence(wording: Wording) -> tuple[bool, bool]:
            is_own = wording.post.lang == self._language
            return wording.is_report or (is_own and wording.post.is_article), is_own

        best: _Draft | None = None
        for wording in sorted(wordings, key=precedence, reverse=True)[:TRIED]:
            if best and best[:4] >= (True, *precedence(wording), GOOD_ENOUGH * wording.fitness):
                break
            lang = wording.post.lang
            choices = statements_of(wording.post, subject.usage)
            for statement in choices:
                said = text_features(statement.text, lang)
                score = wording.fitness * statement.quality * (0.1 + 0.9 * subject.centrality(said)) ** 0.5
                if len(choices) > 1:  # the sentence that holds the news, and not the one that leads up to it
                    score *= news_score(statement.text, lang, said)
                if lang != subject.lang:
                    score *= FOREIGN_FITNESS
                if self._repeats(said):
                    score *= REPEAT_FITNESS
                draft = _Draft(statement.quality >= READABLE, *precedence(wording), score, statement, said, wording)
                if best is None or draft[:4] > best[:4]:
                    best = draft
        return best

    def _developments(self, groups: list[Development], subject: StoryCentre) -> Iterator[Headline]:
        """Choose a story's further lines greedily.

        A line's worth falls with the share of it that those above already say.
        """
        drafts = [
            draft
            for group in groups[: 2 * DEVELOPMENTS]
            if (draft := self._best_draft(group.wordings, subject))
            and draft.statement.quality >= MIN_DEVELOPMENT_QUALITY
            and (group.support.voices > 1 or draft.is_pointed or credibility(draft.wording.post.author) >= 1)
        ]
        for _ in range(DEVELOPMENTS):
            if not (drafts := [draft for draft in drafts if not self._repeats(draft.features)]):
                return
            said = {term for claim in self._printed for term in claim.terms}
            best = max(drafts, key=lambda draft: _worth(draft, said, self._language or subject.lang))
            drafts.remove(best)
            self._printed.append(ClaimKey.of(best.features))
            yield best.headline

    def _repeats(self, said: TextFeatures) -> bool:
        return find_repeat(said, self._printed) is not None


def _is_development(group: Development) -> bool:
    """Whether a development is new, and newsworthy enough for the number of accounts that tell it."""
    voices = group.support.voices
    has_report = any(wording.is_report for wording in group.wordings)
    return group.is_new and has_report and voices > 0 and group.support.news >= LONE_DEVELOPMENT_NEWS / voices**0.3


def _worth(draft: _Draft, said: set[str], language: str) -> float:
    unsaid = sum(weight**2 for term, weight in draft.features.vector.items() if term not in said)
    worth: float = draft.wording.fitness * draft.statement.quality**0.5 * (0.1 + unsaid)
    worth *= 1 if draft.features.lang == language else FOREIGN_FITNESS
    return worth * POINTED_WORTH if draft.is_pointed else worth

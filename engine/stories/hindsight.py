"""Whether a line of a story still stands, and if not, what overtook or denied it.

The terminal, the briefing and the bot's answers all go by this.
"""

from collections import defaultdict
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from engine.facts.claims import Claim, claim_of
from engine.facts.corrections import Change, find_change
from engine.facts.figures import StandingFigure
from engine.facts.known import KnownNow, Quotation
from engine.facts.relations import Relation, relate
from engine.placements import Placement, overtaken_among
from engine.post import Post
from engine.stories.dossier import Dossier
from engine.stories.headlines import HeadlineWriter, StoryText
from engine.stories.models import Headline
from engine.text.display import one_line
from engine.text.statements import statements_of


class Fate(StrEnum):
    """Why a line no longer stands. A denial does not make it false."""

    OVERTAKEN = "overtaken"
    DENIED = "denied"


class Revision(NamedTuple):
    """What has become of a line, and the words that did it."""

    fate: Fate | None  # None if the tracker found a denial that is not plain: it is shown, and the line is not marked
    by: Quotation | None  # a denial always has them; a late copy of an old figure may not


class Lead(NamedTuple):
    """A line that may head a story, with those that may in other languages."""

    headline: Headline
    other_languages: tuple[Headline, ...]


class Hindsight:
    """Judges a story's lines by all of its posts: by the tracker's verdicts, and by what we know now.

    There are two bars. A line is marked only if it has plainly been overtaken or denied, since a wrong correction is
    worse than a missed one. Any doubt keeps it from leading.
    """

    def __init__(self, dossier: Dossier) -> None:
        self.dossier, self._known = dossier, dossier.known
        placements = dossier.placements
        self._developments = {each.post.original.key: each.development for each in placements}
        self._fallen = overtaken_among(placements)
        # For each development, the first post of each one that revises it.
        self._denied_by: dict[int, dict[int, Placement]] = defaultdict(dict)
        self._updated_by: dict[int, dict[int, Placement]] = defaultdict(dict)
        for each in placements:
            for development in each.verdict.denies:
                self._denied_by[development].setdefault(each.development, each)
            for development in each.verdict.updates:
                self._updated_by[development].setdefault(each.development, each)
        self._shown_denied = {self.development(claim.post) for claim, _ in self._known.denied}
        self._contested = self._fallen | self._shown_denied

    @cached_property
    def known(self) -> KnownNow:
        """What we know now, without an account of what happened that no longer stands."""
        known, happened = self._known, self._known.happened
        if not happened or self.stands(Headline(*happened)):
            return known
        figures = (
            each._replace(quotation=each.figure.text) if each.quotation == happened.text else each
            for each in known.figures
        )
        return replace(known, happened=None, figures=tuple(figures))

    @cached_property
    def standing(self) -> list[Placement]:
        """The posts from which to write a headline: those not known to have fallen, or all if that leaves none.

        Their words are not read, so a line of theirs has still to be judged.
        """
        fallen, placements = self._contested, self.dossier.placements
        old = {figure.post.original.key for each in self._known.figures for figure in each.earlier}
        left = [each for each in placements if each.development not in fallen and each.post.original.key not in old]
        return left or list(placements)

    def development(self, post: Post) -> int:
        """The development that a post states, or 0 if it is not in the story."""
        return self._developments.get(post.original.key, 0)

    def stands(self, line: Headline) -> bool:
        """Whether a line may lead. Any doubt bars it, though that is not enough to mark it."""
        development = self._development(line)
        is_a_denial = any(denial.text == line.text for _, denial in self._known.denied)
        if development in (self._fallen if is_a_denial else self._contested):
            return False
        is_doubted = any(relate(_said(line), _claim(each)) is Relation.DENIES for each in self._known_denials(line))
        return not (is_doubted or self.fate(line))

    def fate(self, line: Headline) -> Fate | None:
        """What has plainly become of a line."""
        if self._denial(line):
            return Fate.DENIED
        development = self._development(line)
        is_updated = development in self._updated_by or development not in self._denied_by
        is_overtaken = (development in self._fallen and is_updated) or self._later_figure(line)
        return Fate.OVERTAKEN if is_overtaken else None

    def revision(self, line: Headline) -> Revision | None:
        """A line's fate, with its denial or with the words that stand in its place."""
        if denial := self._denial(line):
            return Revision(Fate.DENIED, _denying_sentence(denial, _said(line)))
        if later := self._later_figure(line):
            return Revision(Fate.OVERTAKEN, Quotation(later.quotation, later.figure.post.original))
        if (development := self._development(line)) not in self._fallen:
            return None
        if fate := self.fate(line):
            update = self._update(development)
            return Revision(fate, quote(update) if update else None)
        return Revision(None, quote(next(iter(self._denied_by[development].values()))))

    def revision_of_post(self, post: Post) -> Revision | None:
        """What has become of a post that is shown whole. The denial of any of its sentences comes first."""
        texts = [claim.text for claim, _ in self._known.denied if claim.post.original.key == post.original.key]
        lines = (Headline(text, post) for text in [*texts, *(each.text for each in statements_of(post))])
        return self.revision(next(filter(self._denial, lines), Headline(post.gist, post)))

    def repeats_a_denial(self, placement: Placement) -> bool:
        """Whether a post denies a claim that what we know now already gives with a denial."""
        return not self._shown_denied.isdisjoint(placement.verdict.denies)

    def lead(self, text: StoryText) -> Lead | None:
        """The first line of a write-up that stands, or else a figure, denial or account from what we know now."""
        known = self._known
        quoted = [Quotation(each.quotation, each.figure.post) for each in known.figures]
        quoted += filter(None, [*(denial for _, denial in known.denied), known.happened])
        others = (Headline(words, post, self.development(post)) for words, post in quoted)
        if not (line := next(filter(self.stands, [text.headline, *text.developments, *others]), None)):
            return None
        translations = (each for each in text.other_languages if each.lead.lang != line.lead.lang)
        return Lead(line, tuple(filter(self.stands, translations)))

    def _development(self, line: Headline) -> int:
        """The first look at a large story reads only some of its posts, and so may lack the line's own."""
        return self.development(line.lead) or line.development

    def _denial(self, line: Headline) -> Quotation | None:
        """A denial counts only if its fact is known to be contested, and a reader who saw the two would agree.

        Words alone are not enough: `two shootings, not three` reads as a denial of `three shots`.
        """
        if shown := next((denial for claim, denial in self._known.denied if claim.text == line.text), None):
            return shown
        if (development := self._development(line)) not in self._contested:
            return None
        posts = (each.post.original for each in self._denied_by.get(development, {}).values())
        denials = [*(Quotation(post.gist, post) for post in posts), *self._known_denials(line)]
        return next((each for each in denials if _plainly_denies(each, _said(line))), None)

    def _known_denials(self, line: Headline) -> list[Quotation]:
        """Those that what we know now gives, which may have been placed in a story that merged later.

        One bears on what was written before it, and on late copies of the claim that it denies.
        """
        return [
            denial
            for claim, denial in self._known.denied
            if denial.text != line.text
            and (denial.post.at >= line.lead.at or self.development(claim.post) == self._development(line))
        ]

    def _later_figure(self, line: Headline) -> StandingFigure | None:
        """The figure that stands, if a line repeats an earlier one or gave another before it.

        Verdicts miss this where the two were placed in stories that merged later. A count of one group, as in `two
        nurses killed`, is only a part of the toll.
        """
        if not self._known.figures:
            return None
        for measure, (count, group) in _said(line).counted.items():
            figures = [each for each in self._known.figures if each.measure == measure]
            if any(count.value == figure.value for each in figures for figure in (each.figure, *each.disputed)):
                continue
            later = [each for each in figures if any(count.value == figure.value for figure in each.earlier)]
            if later := later or [each for each in figures if not group and line.lead.at < each.figure.post.at]:
                return later[0]
        key = line.lead.original.key
        for each in self._known.figures:  # the very words that it lists as earlier, however they read by themselves
            if any(old.post.original.key == key and old.text in line.text for old in each.earlier):
                return each
        return None

    def _update(self, development: int) -> Placement | None:
        """The first update that still stands, through any that were updated in their turn, or else the latest."""
        seen, revised = {development}, [development]
        found: list[Placement] = []
        while revised:
            updates = {n: each for old in revised for n, each in self._updated_by.get(old, {}).items() if n not in seen}
            if standing := next((each for n, each in updates.items() if n not in self._fallen), None):
                return standing
            revised = list(updates)
            seen.update(updates)
            found += updates.values()
        return max(found, key=lambda each: each.post.at, default=None)


def quote(placement: Placement) -> Quotation:
    """The best line of one post."""
    headline = HeadlineWriter().write([placement]).headline
    return Quotation(headline.text, headline.lead)


def _said(line: Headline) -> Claim:
    return claim_of(line.text, line.lead.lang)


def _claim(quotation: Quotation) -> Claim:
    return claim_of(quotation.text, quotation.post.lang)


def _plainly_denies(denial: Quotation, said: Claim) -> bool:
    return find_change(_claim(denial), said, frozenset()) is Change.DENIED


def _denying_sentence(denial: Quotation, said: Claim) -> Quotation:
    """The cleaned sentence of a post that does the denying, or all of its words if no one sentence does."""
    post = denial.post.original
    if denial.text != post.gist:
        return Quotation(denial.text, post)
    sentences = (Quotation(each.text, post) for each in statements_of(post))
    whole = Quotation(one_line(post.title or post.wording), post)
    return next((each for each in sentences if _plainly_denies(each, said)), whole)

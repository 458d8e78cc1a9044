"""A story as it stands now, whatever the period in which it was found: what may lead it, and what no longer stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.facts.claims import Claim, claim_of
from engine.facts.corrections import Change, find_change
from engine.facts.known import Kind, KnownLine
from engine.facts.relations import Relation, relate
from engine.placements import overtaken_among
from engine.post import Post
from engine.stories.dossier import Dossier
from engine.stories.headlines import HeadlineWriter
from engine.stories.models import Headline, Story


class Fate(StrEnum):
    """Why a line no longer stands. A denial does not make it false."""

    OVERTAKEN = "overtaken"
    DENIED = "denied"


class Fact(NamedTuple):
    """A development, and what has become of it."""

    line: Headline
    fate: Fate | None


@dataclass(frozen=True, slots=True)
class StoryNow:
    """The top of a story."""

    headline: Headline | None  # None if no line stands
    listed_fate: Fate | None  # of the headline under which it was found
    other_languages: tuple[Headline, ...]
    known: tuple[KnownLine, ...]
    whole: bool = True  # False for the first look at a large story, which judges the headline by a part of it


class Hindsight:
    """Judges a story's lines by all of its posts: by the tracker's verdicts, and by what we know now."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier, self._known = dossier, dossier.known
        placements = dossier.placements
        self._developments = {each.post.original.key: each.development for each in placements}
        self._fallen = overtaken_among(placements)
        self._denied_by: dict[int, dict[int, Post]] = defaultdict(dict)  # the first post of each denial
        for each in placements:
            for development in each.verdict.denies:
                self._denied_by[development].setdefault(each.development, each.post.original)
        self._updated = {development for each in placements for development in each.verdict.updates}

    def story_now(self, listed: Story) -> StoryNow:
        """The story under the headline with which it is listed if that stands, and otherwise the best that does."""
        headline: Headline | None = listed.headline
        others: Iterable[Headline] = listed.other_languages
        if not self._stands(listed.headline):
            headline, others = next(
                ((line, rest) for line, rest in self._rewritten() if self._stands(line)), (None, ())
            )
        return StoryNow(
            headline,
            self.fate(listed.headline),
            tuple(filter(self._stands, others)),
            tuple(self._known_lines(headline)),
        )

    def newest_facts(self) -> list[Fact]:
        """Every development, the newest first. A long story takes seconds."""
        return [Fact(line, self.fate(line)) for line in reversed(self._dossier.timeline)]

    def fate(self, line: Headline) -> Fate | None:
        """What has plainly become of a line. A denial counts only if a reader who saw the two would agree."""
        development, said = self._development(line), claim_of(line.text, line.lead.lang)
        is_fallen = development in self._fallen
        if any(claim.text == line.text for claim, _ in self._known.denied):
            return Fate.DENIED
        posts = self._denied_by.get(development, {}).values() if is_fallen else ()
        if any(find_change(claim_of(post.gist, post.lang), said, frozenset()) is Change.DENIED for post in posts):
            return Fate.DENIED
        is_updated = is_fallen and (development in self._updated or development not in self._denied_by)
        return Fate.OVERTAKEN if is_updated or self._gives_old_figure(said, line.lead.at) else None

    def _stands(self, line: Headline) -> bool:
        """Whether a line may lead. Any doubt bars it, though that is not enough to mark it."""
        said = claim_of(line.text, line.lead.lang)
        is_doubted = any(relate(said, denial) is Relation.DENIES for denial in self._denials_since(line))
        return not (is_doubted or self._development(line) in self._fallen or self.fate(line))

    def _development(self, line: Headline) -> int:
        return self._developments.get(line.lead.original.key, line.development)

    def _denials_since(self, line: Headline) -> list[Claim]:
        """Those that what we know now gives, which may have been placed in a story that merged later."""
        later = (each for _, each in self._known.denied if each.post.at >= line.lead.at and each.text != line.text)
        return [claim_of(each.text, each.post.lang) for each in later]

    def _gives_old_figure(self, said: Claim, at: float) -> bool:
        """Whether it repeats an earlier figure, or gave another before the one that stands.

        Verdicts miss this where the two were placed in stories that merged later. A count of one group, as in `two
        nurses killed`, is only a part of the toll.
        """
        for measure, (count, group) in said.counted.items():
            figures = [each for each in self._known.figures if each.measure == measure]
            if any(count.value == figure.value for each in figures for figure in (each.figure, *each.disputed)):
                continue
            is_earlier = any(count.value == figure.value for each in figures for figure in each.earlier)
            if is_earlier or (not group and any(at < each.figure.post.at for each in figures)):
                return True
        return False

    def _rewritten(self) -> Iterator[tuple[Headline, Iterable[Headline]]]:
        """Other headlines for the whole story, the best first, each with those in other languages."""
        text = HeadlineWriter(self._dossier.language).write(list(self._dossier.placements))
        yield text.headline, text.other_languages
        quoted = [(each.quotation, each.figure.post) for each in self._known.figures]
        quoted += filter(None, [*(denial for _, denial in self._known.denied), self._known.happened])
        for line in (*text.developments, *(Headline(*each) for each in quoted)):
            yield line, [each for each in text.other_languages if each.lead.lang != line.lead.lang]

    def _known_lines(self, headline: Headline | None) -> Iterator[KnownLine]:
        """What we know now, without an opening that says the headline again or no longer stands."""
        for line in self._known.lines():
            is_headline = headline and headline.text == line.text
            if line.kind is not Kind.HAPPENED or (not is_headline and self._stands(Headline(line.text, line.post))):
                yield line

"""A briefing as every format and front end sees it, and what a reporter has changed in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from msgspec import Struct

from engine.facts.figures import Figure
from engine.facts.known import TITLE, Kind, KnownNow
from engine.notices import standing_word
from engine.post import Post
from engine.summaries.models import cite
from engine.text.display import counted

BRIEFED = 5  # stories, unless more are asked for
NOTE = "Reporter’s note:"
CAUTION = "Each line is quoted from the source named with it, and has not been checked."
NO_STORIES = "There are no stories to brief."


class Section(StrEnum):
    """The parts of a story in a briefing, by their titles."""

    HEADLINE = "Headline"
    KNOWN = TITLE
    FACTS = "How it unfolded"


class Edits(Struct):
    """A reporter's changes. They name posts and hold none of their words, so a deleted post leaves nothing here."""

    lines: dict[str, bool] = {}  # whether each is shown, by `Line.key`
    notes: dict[int, str] = {}  # by story


@dataclass(frozen=True, slots=True)
class Line:
    """Words of one post. A line is shown or dropped together with its correction."""

    text: str
    post: Post
    label: str = ""  # our own words before them
    earlier: tuple[Figure, ...] = ()  # the figures that this one follows
    correction: "Line | None" = None  # what denied or updated it
    measure: str = ""  # what it counts, if it is a figure; one post may give several
    section: Section = Section.FACTS
    is_shown: bool = True
    may_lead: bool = True  # a doubt bars it, even one that is too slight for a label

    @property
    def key(self) -> str:
        return f"{self.post.key} {self.measure}".strip()

    @property
    def posts(self) -> list[Post]:
        """Every post that it quotes."""
        return [self.post, *(each.post for each in self.earlier), *(self.correction.posts if self.correction else ())]

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label.rstrip(":") or None,
            "text": self.text,
            **cite(self.post),
            "standing": standing_word(self.post),
            "earlier": [{"text": figure.text, **cite(figure.post)} for figure in self.earlier],
            "correction": self.correction and self.correction.to_json(),
        }


def known_lines(known: KnownNow) -> Iterator[Line]:
    """What we know now, with each denied claim and its denial as one line."""
    block, measure = list(known.lines()), ""
    for place, each in enumerate(block):
        line = Line(each.text, each.post.original, each.label, each.earlier, section=Section.KNOWN)
        if each.kind is Kind.CLAIM:
            denial = block[place + 1]
            yield replace(line, correction=Line(denial.text, denial.post.original, denial.label))
        elif each.kind is Kind.DISPUTED:  # it follows the figure that it disputes
            yield replace(line, measure=f"{measure}, disputed")
        elif each.kind is not Kind.DENIAL:
            measure = each.label.partition(",")[0].rstrip(":")
            yield replace(line, measure=measure)


@dataclass(frozen=True, slots=True)
class BriefedStory:
    """One story of a briefing. It also holds the lines that are left out, which a reporter may add."""

    id: str
    lines: tuple[Line, ...]  # in reading order, the headline first
    posts: int
    authors: int | None  # None if no post names its author
    first_at: datetime | None
    last_at: datetime | None
    note: str = ""

    @property
    def headline(self) -> Line:
        """The first line, or if that was dropped, the next that can stand alone."""
        alone = (line for line in self.lines if line.is_shown and line.may_lead and not line.label)
        return next(alone, self.lines[0])

    @property
    def size(self) -> str:
        return counted(self.posts, "post") + (f" by {counted(self.authors, 'author')}" if self.authors else "")

    def section(self, section: Section, *, whole: bool = False) -> list[Line]:
        """A section's lines below the headline. `whole` includes those that are left out."""
        headline = self.headline
        return [
            line for line in self.lines if line.section is section and line is not headline and (line.is_shown or whole)
        ]

    def showing(self, key: str, is_shown: bool) -> Self:
        """The story with one line added or dropped."""
        return replace(
            self, lines=tuple(replace(line, is_shown=is_shown) if line.key == key else line for line in self.lines)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "story_id": self.id,
            "headline": self.headline.to_json(),
            "note": self.note or None,
            "known": [line.to_json() for line in self.section(Section.KNOWN)],
            "facts": [line.to_json() for line in self.section(Section.FACTS)],
            "posts": self.posts,
            "authors": self.authors,
            "first_at": self.first_at and self.first_at.isoformat(),
            "last_at": self.last_at and self.last_at.isoformat(),
        }


@dataclass(frozen=True, slots=True)
class Briefing:
    """Some stories, in reading order."""

    stories: tuple[BriefedStory, ...] = ()

    @property
    def size(self) -> str:
        return counted(len(self.stories), "story", "stories")

    @property
    def as_of(self) -> datetime | None:
        """The time of its newest post."""
        return max((story.last_at for story in self.stories if story.last_at), default=None)

"""What a reader is looking at."""

from dataclasses import dataclass, field, replace
from typing import Self

from engine.query import Query
from engine.stories.view import STORY_METHODS
from engine.times import ALL_TIME, Period


@dataclass(frozen=True, slots=True)
class Scope:
    """A query, a period and a method; or else the starred stories, or one story."""

    query: Query = field(default_factory=Query)
    period: Period = ALL_TIME
    latest: int | None = None  # seconds; the period is then the latest of that length, and moves with the posts
    method: str = STORY_METHODS[0]
    starred: bool = False  # the starred stories, whole, in place of a ranking
    story: str | None = None  # one story, whole, in place of a ranking

    @property
    def is_ranked(self) -> bool:
        return not self.starred and self.story is None

    def is_same(self, other: "Scope") -> bool:
        """One that moves with the posts is the same wherever it has got to."""
        return self == (replace(other, period=self.period) if self.latest else other)

    def during(self, period: Period = ALL_TIME, *, latest: int | None = None) -> Self:
        return replace(self, period=period, latest=latest, starred=False, story=None)

    def about(self, query: Query, *, starred: bool = False) -> Self:
        return replace(self, query=query, starred=starred, story=None)

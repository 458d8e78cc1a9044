"""Wordings read for what they say, and for how much they read as news."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.post import Post
from engine.summaries.passages import Passage, passage
from engine.summaries.summary import Figure, Point, Role
from engine.summaries.wordings import Wording
from engine.text.gist import Gist
from engine.text.newsworthiness import appraise
from engine.text.usage import Usage

MOST_READ = 24_000  # wordings; beyond this a summary gets slower and no better
RARE_LANGUAGE = 0.01  # of the commonest; a rarer one would never lead, and its word table is slow to load
USAGE_SAMPLE = 300
LEAST_WEIGHT = 0.1  # added to newsworthiness, so that a subject with nothing but chatter still has a summary


@dataclass(eq=False)
class Report:
    wording: Wording
    gist: Gist
    news: float
    usage: Usage

    @property
    def post(self) -> Post:
        return self.wording.post

    @property
    def weight(self) -> float:
        """What its words count for as evidence of what matters."""
        return self.wording.voices * (LEAST_WEIGHT + self.news) ** 2

    @cached_property
    def passage(self) -> Passage | None:
        return passage(self.post, self.usage)

    @property
    def text(self) -> str:
        """What a summary would show, or nothing."""
        return self.passage.text if self.passage else ""

    @property
    def quality(self) -> float:
        return self.passage.quality if self.passage else 0.0

    def point(self, role: Role = Role.MAIN, earlier: tuple[Figure, ...] = ()) -> Point:
        return Point(self.text, self.post, len(self.wording.accounts), role, earlier)


def read(wordings: Sequence[Wording]) -> list[Report]:
    """Reports of the wordings, in the same order."""
    spoken = Counter(wording.post.lang for wording in wordings)
    least = RARE_LANGUAGE * max(spoken.values())
    sample = _sample([wording for wording in wordings if spoken[wording.post.lang] >= least])
    usage = Usage([wording.post.text for wording in sample[:: len(sample) // USAGE_SAMPLE + 1]])
    return [Report(wording, *appraise(wording.post.words, wording.post.lang), usage) for wording in sample]


def language_shares(reports: Sequence[Report]) -> dict[str, float]:
    """How much each language is used, where the commonest is 1."""
    counts = Counter(report.post.lang for report in reports)
    return {lang: count / max(counts.values()) for lang, count in counts.items()}


def _sample(wordings: Sequence[Wording]) -> Sequence[Wording]:
    """Of too many, a third each: the most repeated, the newest, and an even spread of the rest."""
    if len(wordings) <= MOST_READ:
        return wordings
    third = MOST_READ // 3
    loudest = sorted(wordings, key=lambda wording: -wording.voices)[:third]
    kept = {*loudest, *wordings[-third:], *wordings[:: math.ceil(len(wordings) / third)]}
    return [wording for wording in wordings if wording in kept]

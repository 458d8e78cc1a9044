"""One story from its first post to its last."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from engine.facts.known import KnownNow, what_we_know
from engine.facts.support import measure_support
from engine.ids import format_id
from engine.placements import MERGE_STEP_SECONDS, Placement
from engine.post import Post, earliness
from engine.progress import Progress, no_progress
from engine.stories.headlines import HeadlineWriter
from engine.stories.models import Headline
from engine.times import slot_start

MIN_NEWS = 0.3  # a post or slot of less is only talk about the story


@dataclass(frozen=True)
class Dossier:
    """A whole story, from its first post to its last."""

    number: int  # its id now, after any merges
    placements: tuple[Placement, ...]  # oldest first, and never none
    language: str | None = None  # the reader's
    progress: Progress = no_progress

    @property
    def id(self) -> str:
        return format_id(self.number)

    @property
    def posts(self) -> list[Post]:
        return [placement.post for placement in self.placements]

    @property
    def earliest(self) -> Post:
        """The earliest that was collected, by the times that can be believed. The first of all may be elsewhere."""
        originals = [placement.post.original for placement in self.placements]
        return min(originals, key=earliness)

    @cached_property
    def known(self) -> KnownNow:
        """What happened, the figures that stand, and what is disputed or denied."""
        reports = [placement.post for placement in self.placements if placement.news >= MIN_NEWS]
        return what_we_know(reports or self.posts)

    @cached_property
    def timeline(self) -> list[Headline]:
        """Each development once, in the order in which they came. None is without what denied or updated it."""
        told: dict[int, Headline] = {}
        for headline in self._headlines():
            told.setdefault(headline.development, headline)
        revised: set[int] = set()
        for placement in self.placements:
            if open_lines := (told.keys() & placement.verdict.revises) - revised:
                revised |= open_lines
                told.setdefault(placement.development, HeadlineWriter().write([placement]).headline)
        return sorted(told.values(), key=lambda headline: headline.lead.at)

    def _headlines(self) -> Iterator[Headline]:
        writer, anything, done = HeadlineWriter(self.language), False, 0
        for _, members in groupby(self.placements, lambda placement: slot_start(placement.post.at, MERGE_STEP_SECONDS)):
            slot = list(members)
            self.progress("Reading the story", done := done + len(slot), len(self.placements))
            backing = measure_support(slot)
            if backing.voices and backing.news >= MIN_NEWS:
                text = writer.write(slot)
                anything = anything or text.fit_to_print
                yield from ([text.headline] if text.fit_to_print and not text.repeats else []) + list(text.developments)
        if not anything:
            yield HeadlineWriter(self.language).write(list(self.placements)).headline

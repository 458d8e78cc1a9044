"""One story from its first post to its last."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from engine.post import Post
from engine.progress import Progress, no_progress
from engine.provenance import is_backdated
from engine.stories.headlines import Editor
from engine.stories.ids import spell
from engine.stories.placements import LONGEST_STEP, Placement
from engine.stories.story import Headline
from engine.stories.support import support
from engine.times import slot_start

LEAST_NEWS = 0.3  # a slot of less is only talk about the story


@dataclass(frozen=True)
class Dossier:
    number: int  # its id now, after any merges
    placements: tuple[Placement, ...]  # oldest first, and never none
    progress: Progress = no_progress

    @property
    def id(self) -> str:
        return spell(self.number)

    @property
    def posts(self) -> list[Post]:
        return [placement.post for placement in self.placements]

    @property
    def earliest(self) -> Post:
        """The earliest that was collected, by the times that can be believed. The first of all may be elsewhere."""
        originals = [placement.post.original for placement in self.placements]
        return min(originals, key=lambda post: (post.created_at is None, is_backdated(post), post.claimed_at))

    @cached_property
    def timeline(self) -> list[Headline]:
        """Each development once, in the order in which they came."""
        told: dict[int, Headline] = {}
        for headline in self._headlines():
            told.setdefault(headline.development, headline)
        return sorted(told.values(), key=lambda headline: headline.lead.at)

    def _headlines(self) -> Iterator[Headline]:
        editor, anything, done = Editor(), False, 0
        for _, members in groupby(self.placements, lambda placement: slot_start(placement.post.at, LONGEST_STEP)):
            slot = list(members)
            self.progress("Reading the story", done := done + len(slot), len(self.placements))
            backing = support(slot)
            if backing.voices and backing.news >= LEAST_NEWS:
                copy = editor.write(slot)
                anything = anything or copy.fit_to_print
                yield from [copy.headline] * (copy.fit_to_print and not copy.repeats) + list(copy.developments)
        if not anything:
            yield Editor().write(list(self.placements)).headline

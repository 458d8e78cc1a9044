"""The tracker's findings, which are stored and which everything else about a story is made from."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from engine.post import Post

# The timelines. Only the live one is ever news.
LIVE = "live"
HISTORY = "history"  # posts that were old when they were fetched
ARCHIVE = "archive"  # posts from files

MERGE_STEP_SECONDS = 900  # seconds between one round of merges and the next


class Verdict(Struct, array_like=True, frozen=True, gc=False):
    """How a post's fact bore on the others of its story when it was placed. Each is named by its development."""

    denies: tuple[int, ...] = ()
    updates: tuple[int, ...] = ()  # it changes their figure, or calls off what they announced
    is_overtaken: bool = False  # its own fact had been denied or updated already

    @property
    def revises(self) -> tuple[int, ...]:
        return self.denies + self.updates


UNCONTESTED = Verdict()


class Placement(Struct, gc=False):
    """What the tracker found out about one post."""

    post: Post
    story: int
    first_seen: float  # when the story began
    development: int
    earlier: int  # how many posts of the development came before this one: none if it is new, some if it is a repeat
    echo: bool  # a repost or a copy, and not its author's own words
    news: float  # see `news_score`
    verdict: Verdict = UNCONTESTED


def overtaken_among(placements: Iterable[Placement]) -> set[int]:
    """The developments that no longer stand after some placements, which come in time order."""
    overtaken: set[int] = set()
    for placement in placements:
        verdict = placement.verdict
        overtaken.update(verdict.denies, verdict.updates)
        (overtaken.add if verdict.is_overtaken else overtaken.discard)(placement.development)
    return overtaken


class Merge(NamedTuple):
    """One story's joining another."""

    slot: int  # the start of the slot at whose close it happened
    story: int
    into: int


Successors = Mapping[int, Merge]  # the merge that ended each id


def id_at(story: int, successors: Successors, end: float) -> int:
    """The id that a story had at `end`."""
    if story not in successors:
        return story
    return follow_merges(
        story, lambda each: merge.into if (merge := successors.get(each)) and merge.slot < end else None
    )


def follow_merges(story: int, successor: Callable[[int], int | None]) -> int:
    """The id at the end of a story's merges. `successor` gives the story that one merged into, if any."""
    while (following := successor(story)) is not None:
        story = following
    return story


def main_story(stories: Iterable[int]) -> int | None:
    """The story that most of some posts are in, given each one's. Of equals, the first."""
    return next((story for story, _ in Counter(stories).most_common(1)), None)


class ClosedSlot(NamedTuple):
    """A slot's final placements, and the merges at its close."""

    start: int
    placements: list[Placement]
    merges: list[Merge]

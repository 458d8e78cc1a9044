"""The tracker's findings, which are stored and which everything else about a story is made from."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from engine.post import Post

# The timelines. Only the live one is ever news.
LIVE = "live"
HISTORY = "history"  # posts that were old when they were fetched
ARCHIVE = "archive"  # posts from files

LONGEST_STEP = 900  # seconds between one round of merges and the next


class Placement(Struct, gc=False):
    """What the tracker found out about one post."""

    post: Post
    story: int
    first_seen: float  # when the story began
    development: int
    earlier: int  # how many posts of the development came before this one
    echo: bool  # a repost or a copy, and not its author's own words
    news: float  # see `newsworthiness`


class Merge(NamedTuple):
    slot: int  # the start of the slot at whose close it happened
    story: int
    into: int


Successors = Mapping[int, Merge]  # the merge that ended each id


def id_at(story: int, successors: Successors, end: float) -> int:
    """The id that a story had at `end`."""
    while story in successors and successors[story].slot < end:
        story = successors[story].into
    return story


class ClosedSlot(NamedTuple):
    start: int
    placements: list[Placement]
    merges: list[Merge]

"""Whoever is told the news: a chat, the terminal's banner, or the subscriber that a timeline imagines."""

from typing import NamedTuple

from engine.stories.filters import PostFilter
from engine.stories.view import STORY_METHODS

ALERTS_A_DAY = 40
STORIES_A_SLOT = 5


class Subscription(NamedTuple):
    """A query that a reader is sent headlines for, or one story that the reader follows."""

    id: int
    query: str
    since: float
    told_until: float = 0.0  # it has had the slots before this time, and at once the posts before it
    own_pace: str | None = None  # as it is typed; None for the reader's
    every_match: bool = False  # each post is sent, whether or not it is news
    is_at_once: bool = False
    story: str | None = None  # followed, under the id that it has now; the query is then empty

    @property
    def wants_all(self) -> bool:
        """Whether its stories go beyond the reader's number for a slot."""
        return self.every_match or self.is_at_once


class Reader(NamedTuple):
    """All that decides what someone is told. The defaults are those of a new chat."""

    id: int
    subscriptions: tuple[Subscription, ...]
    post_filter: PostFilter = PostFilter()
    muted_stories: frozenset[str] = frozenset()  # by the ids that they have now
    method: str = STORY_METHODS[0]
    stories_a_slot: int = STORIES_A_SLOT
    alerts_a_day: int = ALERTS_A_DAY  # for each subscription
    zone: str = "UTC"
    followed_stories: frozenset[str] = frozenset()

"""Whoever is told the news: a chat, the terminal's banner, or the subscriber that a timeline imagines."""

from typing import NamedTuple

from engine.stories.filters import PostFilter
from engine.stories.view import STORY_METHODS

ALERTS_A_DAY = 40
STORIES_A_SLOT = 5


class Subscription(NamedTuple):
    """A query that a reader is sent headlines for."""

    id: int
    query: str
    since: float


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

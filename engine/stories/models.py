"""A story as it stands in one timeslot, whichever method found it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from engine.post import Post


class Trend(StrEnum):
    """How a story is moving."""

    NEW = "new"
    GROWING = "growing"
    FADING = "fading"

    @classmethod
    def of(cls, is_new: bool, now: int, before: int) -> "Trend":
        """Tell the trend from a story's size in this slot and the one before."""
        return cls.NEW if is_new else cls.FADING if now < before else cls.GROWING


@dataclass(frozen=True, slots=True)
class Headline:
    """A line, in the words of one post."""

    text: str
    lead: Post  # whose words these are
    development: int = 0  # the fact that it states, which keeps this number in every slot; 0 for `twibing`

    def to_json(self) -> dict[str, Any]:
        return {
            "headline": self.text,
            "lead_post_id": self.lead.id,
            "author": self.lead.writer,
            "trusted": self.lead.author.trusted,
            "url": self.lead.link,
            "lang": self.lead.lang,
        }


@dataclass(frozen=True, slots=True)
class Story:
    """A ranked story in one slot."""

    id: str
    slot: datetime | None  # its start; None for posts without a time
    rank: int
    headline: Headline
    developments: tuple[Headline, ...]  # further new facts, best first
    keywords: tuple[str, ...]
    posts: tuple[Post, ...]  # those of this slot, oldest first
    authors: int  # accounts that wrote in their own words
    reposts: int  # posts that are reposts or copies
    image: str | None
    first_seen: datetime | None
    trend: Trend
    is_talk: bool = False  # none of its posts is a report
    other_languages: tuple[Headline, ...] = ()  # its best headline in each, the most used language first

    @property
    def has_authors(self) -> bool:
        """Whether any post names its author. If none does, `authors` counts posts."""
        return any(post.author.handle for post in (self.headline.lead, *self.posts))

    def to_json(self) -> dict[str, Any]:
        return {
            "slot": self.slot and self.slot.isoformat(),
            "rank": self.rank,
            "story_id": self.id,
            **self.headline.to_json(),
            "keywords": list(self.keywords),
            "post_ids": [post.id for post in self.posts],
            "authors": self.authors,
            "reposts": self.reposts,
            "image": self.image,
            "first_seen": self.first_seen and self.first_seen.isoformat(),
            "trend": self.trend.value,
            "talk": self.is_talk,
            "developments": [development.to_json() for development in self.developments],
            "other_languages": [headline.to_json() for headline in self.other_languages],
        }


def choose_picture(lead: Post, posts: Iterable[Post]) -> str | None:
    """The lead post's picture, or else the most shared. Never one that any post marks sensitive."""
    illustrated = [post for post in (lead, *posts) if post.pictures]
    sensitive = {picture for post in illustrated if post.sensitive for picture in post.pictures}
    shares = Counter(picture for post in illustrated for picture in post.pictures if picture not in sensitive)
    return max(shares, key=lambda picture: (picture in lead.pictures, shares[picture]), default=None)

"""All that a destination can be told, as plain data. The outbox stores these under their field names."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from engine.post import Post
from engine.stories.story import Story


class Credit(Struct, frozen=True, omit_defaults=True):
    """Who said something, where and when."""

    author: str | None
    network: str
    link: str | None
    posted_at: datetime | None
    trusted: bool = False
    post: str = ""  # its key

    @classmethod
    def of(cls, post: Post) -> "Credit":
        posted_at = post.created_at or post.observed_at
        return cls(post.writer, post.source, post.link, posted_at, post.author.trusted, post.key)


class Line(Struct, frozen=True):
    text: str
    credit: Credit


class Item(Struct, frozen=True):
    """A story in a bulletin."""

    story: str
    lines: tuple[Line, ...]  # its headline, and then further developments
    authors: int
    reposts: int
    first_seen: datetime | None
    image: str | None
    is_single_source: bool
    is_update: bool = False  # the destination has had this story before
    matched: tuple[str, ...] = ()  # subscriptions

    @classmethod
    def of(cls, story: Story) -> "Item":
        """With no lines yet."""
        reposted = {post.writer for post in story.posts if post.is_repost} | {story.headline.lead.writer}
        is_single_source = story.authors <= 1 and len(reposted) == 1
        return cls(story.id, (), story.authors, story.reposts, story.first_seen, story.image, is_single_source)


class Change(StrEnum):
    DENIED = "denied"
    FIGURE = "figure"
    DELETED = "deleted"


class Correction(Struct, frozen=True):
    """Something that bears on a line that the destination was sent."""

    change: Change
    story: str
    earlier: Credit
    earlier_text: str | None = None  # the words of a deleted post are not kept
    line: Line | None = None


class Occasion(StrEnum):
    SLOT = "slot"
    BREAKING = "breaking"
    DIGEST = "digest"
    HELD = "held"  # through quiet hours or a mute
    CATCH_UP = "catch-up"
    MORE = "more"
    ASKED = "asked"


class Bulletin(Struct, frozen=True, tag="bulletin"):
    occasion: Occasion
    zone: str
    start: float
    end: float
    items: tuple[Item, ...]
    corrections: tuple[Correction, ...] = ()
    has_more: bool = False


class Outage(Struct, frozen=True, tag="outage"):
    zone: str
    source: str
    since: datetime
    noticed_at: float
    reason: str
    queries: tuple[str, ...]  # the subscriptions that rely on it


class Recovery(Struct, frozen=True, tag="recovery"):
    source: str


class Unconfirmed(Struct, frozen=True, tag="unconfirmed"):
    """A message was sent twice, and neither time was it known to arrive."""


Notice = Bulletin | Outage | Recovery | Unconfirmed

"""All that a destination can be told, as plain data. The outbox stores these under their field names."""

from collections.abc import Iterator, Set
from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from engine.facts.citation import Citation
from engine.facts.corrections import Change
from engine.facts.standing import Standing, standing_of
from engine.post import Post
from engine.stories.models import Story


class StandingWord(StrEnum):
    """A source's standing, as a reader is shown it. None of these says that a post is true."""

    TRUSTED = "trusted"  # on the user's list
    OUTLET = "outlet"  # an outlet's own feed
    REACH = "reach"  # very many followers


def standing_word(post: Post) -> StandingWord | None:
    """The standing of whoever wrote a post's words, if the source has one whatever the words say."""
    standing = standing_of(post, cues=0)
    if standing is Standing.TRUSTED:
        return StandingWord.TRUSTED
    if standing is Standing.STRONG:
        return StandingWord.OUTLET if post.is_article else StandingWord.REACH
    return None


class Credit(Struct, frozen=True, omit_defaults=True):
    """Who said something, where and when."""

    author: str | None
    network: str
    link: str | None
    posted_at: datetime | None
    standing: StandingWord | None = None
    post: str = ""  # its key
    via: str | None = None  # whose post the link opens, if that only quotes the author

    @classmethod
    def of(cls, post: Post) -> "Credit":
        posted_at = post.created_at or post.observed_at
        cited = Citation.of(post)
        via = cited.author if cited.quoted else None
        return cls(post.writer, post.source, post.link, posted_at, standing_word(post), post.key, via)


class Line(Struct, frozen=True, omit_defaults=True):
    """Words of one post, with its credit."""

    text: str
    credit: Credit
    is_overtaken: bool = False  # it has been denied or updated, and is shown only because it was asked for


class BulletinItem(Struct, frozen=True):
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
    known: tuple[str, ...] = ()  # the keys of the posts whose lines say what we know now; those lines come first
    is_followed: bool = False

    @property
    def known_lines(self) -> list[Line]:
        return [line for line in self.lines if line.credit.post in self.known]

    @property
    def other_lines(self) -> list[Line]:
        return [line for line in self.lines if line.credit.post not in self.known]

    @classmethod
    def of(cls, story: Story) -> "BulletinItem":
        """Build an item from a story. Its lines are added later."""
        reposted = {post.writer for post in story.posts if post.is_repost} | {story.headline.lead.writer}
        is_single_source = story.authors <= 1 and len(reposted) == 1
        return cls(story.id, (), story.authors, story.reposts, story.first_seen, story.image, is_single_source)


class Correction(Struct, frozen=True):
    """Something that bears on a line that the destination was sent."""

    change: Change
    story: str
    earlier: Credit
    earlier_text: str | None = None  # the words of a deleted post are not kept
    line: Line | None = None
    is_own: bool = False  # the earlier line is in this same bulletin


class Occasion(StrEnum):
    """Why a bulletin is being sent."""

    SLOT = "slot"
    BREAKING = "breaking"
    AT_ONCE = "at once"
    DIGEST = "digest"
    HELD = "held"  # through quiet hours or a mute
    CATCH_UP = "catch-up"
    MORE = "more"
    ASKED = "asked"


class Bulletin(Struct, frozen=True, tag="bulletin"):
    """The stories and corrections that a destination is sent for one stretch of time."""

    occasion: Occasion
    zone: str
    start: float
    end: float
    items: tuple[BulletinItem, ...]
    corrections: tuple[Correction, ...] = ()
    has_more: bool = False

    def lines(self) -> Iterator[Line]:
        for item in self.items:
            yield from item.lines
        yield from filter(None, (correction.line for correction in self.corrections))

    def quoted_posts(self) -> set[str]:
        """The keys of the posts whose words it holds."""
        earlier = {correction.earlier.post for correction in self.corrections if correction.earlier_text}
        return earlier | {line.credit.post for line in self.lines()}

    def without(self, deleted: Set[str]) -> "Bulletin | None":
        """The bulletin without these posts' words, or None if nothing is left. A story's next line then leads it."""

        def stands(line: Line | None) -> bool:
            return line is None or line.credit.post not in deleted

        def unquoted(correction: Correction) -> Correction:
            return replace(correction, earlier_text=None) if correction.earlier.post in deleted else correction

        # A story's picture may be the deleted post's own.
        items = [
            item if lines == item.lines else replace(item, lines=lines, image=None)
            for item in self.items
            if (lines := tuple(filter(stands, item.lines)))
        ]
        corrections = [unquoted(correction) for correction in self.corrections if stands(correction.line)]
        return replace(self, items=tuple(items), corrections=tuple(corrections)) if items or corrections else None


class Outage(Struct, frozen=True, tag="outage"):
    """A source, or one query at a source, has been failing for some time."""

    zone: str
    source: str
    since: datetime
    noticed_at: float
    reason: str
    queries: tuple[str, ...]  # the subscriptions that rely on it


class Recovery(Struct, frozen=True, tag="recovery"):
    """An outage is over."""

    source: str


class Downtime(Struct, frozen=True, tag="downtime"):
    """Nothing collected for so long that some posts were too old to be pushed when they came."""

    zone: str
    since: datetime
    until: datetime


class Unconfirmed(Struct, frozen=True, tag="unconfirmed"):
    """A message was given up, since it was refused, damaged, or sent twice with no answer."""


Notice = Bulletin | Outage | Recovery | Downtime | Unconfirmed

"""The one post model that every file format and source is read into, and whether a post's own time can be believed."""

import re
from datetime import date, datetime
from hashlib import blake2b
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from engine.outlets import outlet_of
from engine.times import CLOCK_SKEW, UNDATED

PLAIN = "plain"  # the source of a post whose network is unknown
BLUESKY = "bluesky"
REPLAY = "replay"
RSS = "rss"
X = "x"

MAX_TITLE_LENGTH = 250  # characters

_LINKS = re.compile(r"\s?https?://\S*")
_X_HANDLE = re.compile(r"\w+", re.ASCII)
HAND_REPOST = re.compile(r"(?:[\"“]?[RM]T @(?P<reposted>\w[\w.@-]*):? ?|[\"“]@(?P<quoted>\w[\w.@-]*): )+")

_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_KEY_LENGTH = 13
_KEY_CLOCK_BITS = 10  # below a record key's microseconds


class Author(Struct, frozen=True, gc=False, omit_defaults=True):
    """An account as it was when it posted. None means that the source did not say."""

    handle: str | None = None
    followers: int | None = None
    posts: int | None = None
    trusted: bool = False  # on the user's list of trusted accounts
    bio: str | None = None  # this and the location are the account's own word
    location: str | None = None
    joined: date | None = None

    def without_profile(self) -> "Author":
        """The account as a repost keeps it. Only the writer is ever judged, and most posts are reposts."""
        return replace(self, bio=None, location=None, joined=None) if self.bio or self.location or self.joined else self


class Post(Struct, frozen=True, gc=False, omit_defaults=True):
    """A post. A repost has its own id, author and time, and the whole text and attachments of its original.

    The database stores posts under these field names, so renaming one needs a migration.
    """

    id: str
    text: str
    source: str = PLAIN
    author: Author = Author()
    created_at: datetime | None = None  # as the post claims
    observed_at: datetime | None = None  # when a collector saw it, if one did
    lang: str = "und"
    url: str | None = None
    hashtags: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    sensitive: bool = False
    repost_of: "Post | None" = None
    quote_of: str | None = None
    reply_to: str | None = None
    reposts: int | None = None
    likes: int | None = None
    replies: int | None = None
    by_arrival: bool = False  # it belongs to the slot of `observed_at`, as a post collected live does
    found_by: tuple[str, ...] = ()  # the `search_id` of each news search that gave it; never shown or exported

    replays_article: bool = False  # it was a feed's entry before a replay gave it a source of its own
    revised_at: datetime | None = None  # the time of this version of an article, if that is after `created_at`

    def reposting(self, original: "Post") -> "Post":
        """This post as a repost of `original`."""
        return replace(
            original,
            id=self.id,
            source=self.source,
            author=self.author.without_profile(),
            created_at=self.created_at,
            observed_at=self.observed_at,
            by_arrival=self.by_arrival,
            url=self.url,
            repost_of=original.original,
            reply_to=None,
            reposts=None,
            likes=None,
            replies=None,
        )

    def also_found_by(self, search_ids: tuple[str, ...]) -> "Post":
        return replace(self, found_by=tuple(sorted({*self.found_by, *search_ids})))

    @property
    def key(self) -> str:
        """The post's identity. Plain ids may restart in every file, so they do not stand alone."""
        if self.source not in (PLAIN, REPLAY):
            return f"{self.source}:{self.id}"
        content = f"{self.text}\0{self.author.handle or ''}\0{self.claimed_at}"
        return f"{self.source}:{self.id}:{blake2b(content.encode(), digest_size=8).hexdigest()}"

    @property
    def at(self) -> float:
        """The time that fixes the post's slot."""
        moment = self.observed_at if self.by_arrival else self.created_at
        return moment.timestamp() if moment else UNDATED

    @property
    def claimed_at(self) -> float:
        return self.created_at.timestamp() if self.created_at else UNDATED

    @property
    def version_at(self) -> float:
        """The time that tells which of an article's versions is the later."""
        return self.revised_at.timestamp() if self.revised_at else self.claimed_at

    @property
    def order(self) -> tuple[float, int, str, str]:
        """Sorts posts by time and then id, whatever order they came in."""
        return self.at, len(self.id), self.id, self.text

    @property
    def original(self) -> "Post":
        """The post whose words these are."""
        return self.repost_of or self

    @property
    def is_repost(self) -> bool:
        return bool(self.repost_of or HAND_REPOST.match(self.text))

    @property
    def words(self) -> str:
        """The text without the `RT @name:` of a repost made by hand."""
        by_hand = HAND_REPOST.match(self.text)
        return self.text[by_hand.end() :] if by_hand else self.text

    @property
    def wording(self) -> str:
        """What it has in common with its reposts and copies, whose links may have been shortened anew."""
        words = self.words
        return (_LINKS.sub("", words) if "://" in words else words).strip() or words or self.original.key

    @property
    def is_article(self) -> bool:
        """Whether it is a feed's entry. Its text is then its title, a blank line and its summary, or one of the two."""
        return self.source == RSS or self.replays_article

    @property
    def title(self) -> str | None:
        """An article's title. An entry that has none begins with a long paragraph."""
        if not self.is_article:
            return None
        first = self.text.partition("\n\n")[0]
        return first if len(first) <= MAX_TITLE_LENGTH else None

    @property
    def gist(self) -> str:
        """What it states: an article's title, or any other post's words."""
        return self.title or self.words

    @property
    def writer(self) -> str | None:
        """The handle of whoever wrote the words, which for a repost is not who posted them."""
        by_hand = HAND_REPOST.match(self.text)
        return (by_hand["reposted"] or by_hand["quoted"]) if by_hand else self.original.author.handle

    @property
    def voice(self) -> str:
        """Whose word it is, for counting independent sources. All who repost an account give that account's."""
        original = self.original
        return f"{self.source}:{(self.writer or '').lower()}" if original.is_repost else original.account

    @property
    def is_reply(self) -> bool:
        """Whether it answers another post.

        A file without references still shows that by the name that it begins with.
        """
        return bool(self.reply_to) or self.text.startswith("@")

    @property
    def account(self) -> str:
        """Who posted it. Posts without an author each count as their own, and an outlet's sites as one."""
        if self.source == RSS and self.author.handle:
            return f"{RSS}:{outlet_of(self.author.handle, self.url)}"
        return f"{self.source}:{self.author.handle.lower()}" if self.author.handle else self.key

    @property
    def link(self) -> str | None:
        """Where the post can be read."""
        if self.url or self.source != X:
            return self.url
        handle = self.author.handle or ""  # some files have only a display name, which is no part of an address
        return f"https://x.com/{handle if _X_HANDLE.fullmatch(handle) else 'i'}/status/{quote(self.id, safe='')}"


def is_backdated(post: Post) -> bool:
    """Whether it claims to be much older than our first sight of it, with nothing to bear that out.

    On Bluesky the author's software writes the time. The other networks' servers do, so their old posts were
    merely fetched late, as was a Bluesky post whose record key is as old as it claims.
    """
    if post.source not in (BLUESKY, PLAIN) or not post.created_at or not post.observed_at:
        return False
    seen = post.observed_at.timestamp()
    keyed = _key_time(post.id) if post.source == BLUESKY else None
    return seen - post.claimed_at > CLOCK_SKEW and (keyed is None or abs(keyed - post.claimed_at) > CLOCK_SKEW)


def earliness(post: Post) -> tuple[bool, bool, float]:
    """A key that sorts the earliest post first. An undated or backdated post cannot take that place."""
    return post.created_at is None, is_backdated(post), post.claimed_at


def _key_time(uri: str) -> float | None:
    key = uri.rpartition("/")[2]
    if len(key) != _KEY_LENGTH or key.strip(_KEY_DIGITS):
        return None
    number = sum(_KEY_DIGITS.index(digit) << 5 * place for place, digit in enumerate(reversed(key)))
    return (number >> _KEY_CLOCK_BITS) / 1e6

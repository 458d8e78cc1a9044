"""Which entries are one article. A guid should say, but some feeds change it with each edit and some never do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from engine.formats import fields
from engine.formats.fields import Record
from engine.formats.networks.feed_boilerplate import keywords
from engine.links import TRACKING_LEFT_OUT_OF_KEYS
from engine.post import Post

MAX_RELATIVES = 200  # the latest articles under one guid, among which another version of an entry is looked for

_GLOBAL_ID = re.compile(r"(?:https?|tag|urn):", re.IGNORECASE)
_REVISION = re.compile(r"#\d\d?\Z")
_MARK = re.compile(r"#[0-9a-f]{24}\Z")  # added to a guid that several articles have
_SITE = re.compile(r"\Ahttps?://[^/?#]*", re.IGNORECASE)
_TRACKING = re.compile(rf"[?&](?:{'|'.join(TRACKING_LEFT_OUT_OF_KEYS)})=[^&#]*")


def given_id(feed: Record, entry: Record, summary: str) -> str:
    """The id that an entry gives itself. A guid such as `17` is unique only within its own site.

    Stored posts are known by it, so it is made of the fields as they are written, and that must not change.
    """
    guid, link = fields.name(entry.get("id")), fields.web_address(entry.get("link"))
    if guid and _GLOBAL_ID.match(guid):
        return guid
    if guid:
        return f"{fields.host(link) or fields.host(feed.get('link')) or feed.get('title', '')}/{guid}"
    # Live blogs give every entry the same link.
    return fields.digest(link or feed.get("title"), entry.get("title") or summary)


def stem_of(post_id: str) -> str:
    """What an id has in common with the others that its article may have had."""
    return _REVISION.sub("", _MARK.sub("", post_id))


def latest_versions(entries: Sequence[Post]) -> dict[int, str]:
    """Each article of one feed: the position of its latest version, and the id that it is to have."""
    articles: defaultdict[str, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        relatives = articles[_REVISION.sub("", entry.id) if _is_revision(entry) else entry.id]
        for place in range(len(relatives))[-MAX_RELATIVES:]:
            if _is_version(entry, other := entries[relatives[place]]):
                if (entry.version_at, len(entry.id), entry.id) > (other.version_at, len(other.id), other.id):
                    relatives[place] = position
                break
        else:
            relatives.append(position)
    return {
        position: guid if len(positions) == 1 else _marked(guid, entries[position])
        for guid, positions in articles.items()
        for position in positions
    }


class KnownArticles:
    """Gives an entry the id that its article got in an earlier poll or file. `stored` finds the posts with a stem."""

    def __init__(self, stored: Callable[[str], Iterable[Post]] = lambda _: ()) -> None:
        self._stored = stored
        self._by_stem: dict[str, dict[str, Post]] = {}

    def identified(self, entry: Post) -> Post:
        if (stem := stem_of(entry.id)) not in self._by_stem:
            self._by_stem[stem] = {post.id: post for post in self._stored(stem)}
        relatives = self._by_stem[stem]
        if (post_id := _id_among(entry, relatives)) != entry.id:
            entry = replace(entry, id=post_id)
        relatives.setdefault(post_id, entry)
        return entry


def _id_among(entry: Post, relatives: dict[str, Post]) -> str:
    namesake = relatives.get(entry.id)
    if namesake and (_MARK.search(entry.id) or _is_version(entry, namesake)):
        return entry.id
    for other in islice(reversed(relatives.values()), MAX_RELATIVES):
        if _is_version(entry, other):
            return other.id
    if not namesake:
        return entry.id
    # A guid is believed until it is seen on two articles, or both the link and the title are others.
    is_shared = any(map(_MARK.search, relatives))
    has_moved = entry.url and namesake.url and _page(entry.url) != _page(namesake.url)
    return _marked(entry.id, entry) if is_shared or (has_moved and not _are_alike(entry, namesake)) else entry.id


def _is_revision(entry: Post) -> bool:
    """Whether its guid is its page's address with a number that the link lacks, as the BBC's `#0` and `#1` are."""
    if not _REVISION.search(entry.id) or not _SITE.match(entry.id):
        return False
    return not entry.url or _page(_REVISION.sub("", entry.id)) == _page(entry.url)


def _is_version(entry: Post, other: Post) -> bool:
    """Whether two entries whose ids have one stem are surely one article."""
    if (entry.text, entry.created_at) == (other.text, other.created_at):
        return True
    if (page := _page(entry.url)) != _page(other.url):
        return False
    if entry.id != other.id and (_is_revision(entry) or _is_revision(other)):
        return True
    return _title(entry) == _title(other) or (bool(page) and _are_alike(entry, other))


def _are_alike(entry: Post, other: Post) -> bool:
    words, others = keywords(_title(entry)), keywords(_title(other))
    return _title(entry) == _title(other) or 2 * len(words & others) > min(len(words), len(others))


def _marked(guid: str, entry: Post) -> str:
    return f"{guid}#{fields.digest(_page(entry.url), _title(entry))}"


def _title(entry: Post) -> str:
    return entry.text.partition("\n")[0]


@lru_cache(maxsize=2 * MAX_RELATIVES)
def _page(link: str | None) -> str:
    """A link without what differs from one of an outlet's feeds to the next. A home page gives nothing."""
    return _TRACKING.sub("", _SITE.sub("", link or "")).strip("/")

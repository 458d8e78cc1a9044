"""Parse records that are no service's own: the rows of a table, or anybody's JSON objects.

Each becomes a plain record. When its network is in doubt it stays plain, and so is never taken for another post.
"""

import math
import re
from collections import Counter
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from engine.dates import AmbiguousDateError, AmbiguousZoneError, DateClues
from engine.errors import InputError
from engine.formats import fields, html
from engine.formats.fields import PassedOverError, Record
from engine.formats.files import cells, columns
from engine.formats.files.columns import Layout
from engine.formats.networks import bluesky, plain
from engine.formats.networks.mastodon import MASTODON
from engine.formats.networks.telegram import TELEGRAM
from engine.formats.options import ReadOptions, Rejection
from engine.post import BLUESKY, RSS, Post, X
from engine.text.tokens import unescape

_X_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:i/web|i|(?P<author>\w+))/status(?:es)?/(?P<id>\d+)")
_WHOLE_NUMBER = re.compile(r"""(?:'|=?")?(\d+)(?:[.,]0+|")?""")  # with what keeps a spreadsheet from rounding it
_KEPT_DIGITS = 15  # a spreadsheet turns the rest of a long number into zeros
_X_EPOCH = 1_288_834_974_657  # an X id holds the milliseconds since this moment, above 22 bits of other things

_NETWORKS = (X, BLUESKY, MASTODON, RSS, TELEGRAM)
_COUNTS = ("followers", "author_posts", "reposts", "likes", "replies")
_PROFILE = ("author_bio", "author_location", "author_joined")
_SIMPLE_FIELDS = {"id", "text", "created_at", "author", "followers", "lang"}
_REPOST_FIELDS = {"original", "original_id", "original_author", "reposter_id"}
_CLOCK = re.compile(r"\d\d?:\d\d")
_LAYOUTS_REMEMBERED = 256  # a file has one set of keys, or a few


class PostIdentity(NamedTuple):
    """A record's id, network and author, as far as they can be told."""

    id: str | None
    network: str | None
    author: str | None


def identify(written: object, url: str | None, author: str | None, of_x: bool) -> PostIdentity:
    """A post's own address gives back an id that is missing or rounded, and a missing author."""
    post_id = fields.name(written)
    if post_id and not post_id.isdecimal() and (number := _WHOLE_NUMBER.fullmatch(post_id)):
        post_id = number[1]
    if post_id and post_id.startswith("at://"):
        return PostIdentity(post_id, BLUESKY, author)
    address = url and _X_ADDRESS.match(url)
    if address and fields.is_x_id(address["id"]):
        by_author = not author or " " in author or author.lower() == (address["author"] or author).lower()
        if post_id == address["id"] or (by_author and (not post_id or _is_rounding(post_id, address["id"]))):
            handle = author if author and " " not in author else address["author"]
            return PostIdentity(address["id"], X, handle or author)
    is_of_x = of_x and post_id is not None and fields.is_x_id(post_id) and not _ends_in_zeros(post_id)
    return PostIdentity(post_id, X if is_of_x else None, author)


def time_of_x_id(post_id: str) -> datetime:
    return datetime.fromtimestamp(((int(post_id) >> 22) + _X_EPOCH) // 1000, UTC)


def _ends_in_zeros(post_id: str) -> bool:
    return post_id.isdecimal() and len(post_id) > _KEPT_DIGITS + 1 and not post_id[_KEPT_DIGITS:].strip("0")


def _is_rounding(post_id: str, exact: str) -> bool:
    if not (fields.is_rounded(post_id) or fields.is_x_id(post_id)):
        return False
    tolerance = 0.5 if fields.is_rounded(post_id) else 10.0 ** (1 - _KEPT_DIGITS)
    return math.isclose(float(post_id.replace(",", ".")), int(exact), rel_tol=tolerance)


class GenericParser:
    """The parser for one file, which learns from it in what order its dates are written."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._has_no_options = options == ReadOptions()
        self._order = options.dates
        self._clues = DateClues()
        self.unreadable: Counter[str] = Counter()  # for each field, the records that lost it
        self._layout = lru_cache(_LAYOUTS_REMEMBERED)(lambda names: columns.layout(names, options.columns))
        self._post_layout = lru_cache(_LAYOUTS_REMEMBERED)(self._checked_layout)
        self._made_ids: Counter[str] = Counter()
        self._has_ids = False
        self.was_used = False
        self.may_hold: set[str] = set()  # the fields that have a column, and all if any column was not recognised

    def is_post(self, record: Record) -> bool:
        """Whether an object is a post, whatever lists it has. A title and a description may be those of a list."""
        layout = self._layout(tuple(record))
        name = layout.columns.get("text", "")
        return bool(layout.tool) or (type(record.get(name)) is str and self._layout((name,)).has_text)

    def settle_dates(self, example: Rejection) -> None:
        """From now on, read doubtful dates in the order that all the clear ones have."""
        orders = self._clues.orders
        if len(orders) != 1:
            others = "the file has both orders" if orders else "no other date in the file settles it"
            raise AmbiguousDateError(
                f"{str(example).rpartition(';')[0]}, and {others}. Add --dates day-first or --dates month-first."
            )
        (self._order,) = orders

    def parse_object(self, record: Record) -> Post:
        self.was_used = True
        if _is_own(record):
            return plain.parse(record)
        if self._is_clean(record):
            self._has_ids = True
            post = plain.parse(record)
            if post.created_at is None and "created_at" in record:
                self.may_hold.add("created_at")
            return post
        found = self._plain(_flattened(record))
        # An object without an id is a fragment if its neighbours have one, and an error message if it is bare.
        if self._has_ids or not (found["created_at"] or found["author"] or "text" in record or self.options.columns):
            fields.post_id(found["id"])
        self._has_ids = found["id"] is not None
        return self._post(found)

    def parse_row(self, row: dict[str, str]) -> Post:
        self.was_used = True
        if columns.OWN_COLUMN not in row:
            return self._post(self._plain(row, in_table=True))
        record: Record = {name: columns.unguard(cell) for name, cell in row.items()}
        record |= fields.record(cells.structure(record[columns.OWN_COLUMN]))
        record["created_at"] = self._time(record.get("created_at"))
        if record.get("network") == X:  # a spreadsheet may have rounded the ids since
            record["id"] = identify(record.get("id"), record.get("url"), None, True).id
        return plain.parse(record)

    def _is_clean(self, record: Record) -> bool:
        """Whether `_plain` would change nothing, as in most JSON lines. Skipping it nearly halves their time."""
        get = record.get
        return (
            record.keys() <= _SIMPLE_FIELDS
            and self._has_no_options
            and _is_word(get("id"))
            and _is_word(get("author", "a"))
            and str(get("created_at", "2000"))[:4].isdecimal()
            and type(get("followers", 0)) is int
            and type(text := get("text")) is str
            and "<" not in text
        )

    def _post(self, record: Record) -> Post:
        if record["id"] is None:
            # Made from the content where there is a time, so that sorting the rows changes nothing.
            made = fields.digest(record["text"], record["author"], record["created_at"]) if record["created_at"] else ""
            self._made_ids[made] += 1
            record["id"] = f"{made}-{self._made_ids[made]}".lstrip("-")
        return plain.parse(record)

    def _checked_layout(self, names: tuple[str, ...]) -> Layout:
        layout = self._layout(names)
        if not (layout.has_text or (layout.tool and layout.tool.link)):  # a picture's record may have no caption at all
            raise InputError(columns.why_no_text(names, self.options.columns))
        has_others = any(name.strip() and name not in layout.columns.values() for name in names)
        self.may_hold.update(columns.FIELDS if has_others else layout.columns)
        return layout

    def _plain(self, record: Record, *, in_table: bool = False) -> Record:
        layout = self._post_layout(tuple(record))
        found = layout.values(record)
        get = found.get
        url = fields.web_address(get("url"))
        author, followers = cells.account(get("author"))
        who = identify(get("id"), url, author, layout.of_x)
        if not who.author and "other_author" in found:
            who = who._replace(author=cells.account(found["other_author"])[0])
        text, links, media = _content(record, layout, found, who, in_table)
        when = self._time(get("created_at"), get("clock"))
        if (uri := str(who.id if who.network == BLUESKY else get("uri") or get("url"))).startswith("at://"):
            did, address = bluesky.locate(uri)
            who, url = who._replace(author=who.author or did), url or address
            when = fields.no_later_than(when, get("indexed_at"))
        elif layout.tool:
            url = url or layout.tool.address(get("url"), who.id, who.author)
        result = {
            "id": who.id,
            "network": who.network,
            "text": text,
            "created_at": when,
            "observed_at": record.get("observed_at"),
            "author": who.author,
            "followers": followers,
            "lang": str(found["lang"]).partition("|")[0] if "lang" in found else None,
            "url": url,
            "links": None if links is None else cells.addresses(links),
            "media": media and cells.pictures(media),
            "sensitive": cells.is_yes(found["sensitive"]) if "sensitive" in found else None,
            "reply_to": get("reply_to"),
            "quote_of": get("quote_of"),
        }
        result |= cells.profile(get("author")) | {field: found[field] for field in _PROFILE if field in found}
        for field in _COUNTS:
            if field in found and type(found[field]) not in (dict, list):  # `replies` may be the replies themselves
                result[field] = fields.count(found[field])
                if result[field] is None:
                    self.unreadable[field] += 1
        return self._as_repost(result, found)

    def _as_repost(self, post: Record, found: Record) -> Record:
        """Each tool marks a repost in its own way."""
        if _REPOST_FIELDS.isdisjoint(found):
            return post
        if original := fields.record(found.get("original")):
            return post | {"repost_of": original if _is_own(original) else self._plain(_flattened(original))}
        if "reposter_id" in found and post["network"] == BLUESKY:
            repost = {"id": bluesky.repost_id(post["id"], found["reposter_id"]), "author": found.get("reposter")}
            when = self._time(found.get("reposted_at"))
            return post | repost | {"created_at": when, "followers": None, "repost_of": post}
        if "original_id" not in found and "original_author" not in found:
            return post
        written = Post("", post["text"])
        writer = written.writer or cells.account(found.get("original_author"))[0]
        source = identify(found.get("original_id"), None, writer, True)
        if source.id and source.network == X and not (written.is_repost and written.text.endswith("…")):
            original = {"id": source.id, "network": X, "text": written.words, "author": writer}
            unknown = dict.fromkeys(("url", "followers", "author_posts", *_PROFILE))
            return post | {"repost_of": post | original | unknown | {"created_at": time_of_x_id(source.id)}}
        return post if written.is_repost or not writer else post | {"text": f"RT @{writer}: {written.text}"}

    def _time(self, date: object, clock: object = None) -> datetime | None:
        if date is None:
            return None
        text = str(date)
        if clock and _CLOCK.match(str(clock).strip()) and ":" not in (day := text.removesuffix("T00:00:00")):
            text = f"{day} {clock}"
        try:
            moment = fields.time(text, self.options.zone, self._order)
        except AmbiguousDateError:
            self._clues.note(text)
            raise
        except AmbiguousZoneError as error:
            remedy = "name a city of the one that is meant, as in --timezone Europe/London"
            raise InputError(f"{str(error).rpartition(';')[0]}; {remedy}") from None
        if not text[:4].isdecimal():
            self._clues.note(text)
        return moment


def _is_own(record: Record) -> bool:
    """Whether Wiredesk wrote this, so that nothing in it needs interpreting."""
    return record.get("network") in _NETWORKS and "id" in record and "text" in record


def _flattened(record: Record) -> Record:
    """The record with `{"user": {"name": …}}` also under `user.name`, as a table of the same data would have it."""
    nested = [(key, value) for key, value in record.items() if type(value) is dict]
    return (
        record | {f"{key}.{name}": item for key, value in nested for name, item in value.items()} if nested else record
    )


def _is_word(value: object) -> bool:
    return type(value) is str and value.replace("_", "").isalnum() and value not in cells.NOTHING


def _content(
    record: Record, layout: Layout, found: Record, who: PostIdentity, in_table: bool
) -> tuple[str, object, object]:
    """A record's text, and the cells with its links and its media."""
    links, media = found.get("links"), found.get("media")
    if "entities" in found:
        entities = fields.record(cells.structure(found["entities"]))
        links, media = found.get("links", entities.get("urls")), found.get("media", entities.get("media"))
    if layout.tool or "title" in layout.columns:
        text = fields.name(found.get("own_text") or found.get("text")) or ""
    else:
        text = fields.text(record[layout.columns["text"]])  # as it stands, for a post may say no more than "None"
    if in_table:
        text = text.replace("\\n", "\n") if layout.escapes_line_breaks else text
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_escaped = layout.of_x or who.network == X or (layout.tool and layout.tool.is_escaped)
    if "<" in text and not (is_escaped or who.network) and html.is_html(text, is_likely=layout.may_be_html):
        page = html.render(text)
        text, links, media = page.text, links or list(page.links) or None, media or list(page.pictures[:1])
    title = fields.name(found.get("title"))
    if title and "own_text" not in found and not (text and who.network):  # a vendor makes up titles for X's posts
        text = fields.titled(title, text)
    if not text.strip() and (layout.tool or "media" not in found):
        raise PassedOverError("posts without text") if layout.tool else InputError("it has no text")
    return unescape(text) if is_escaped else text, links, media

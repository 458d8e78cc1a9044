"""RSS and Atom. An entry is a post by its publisher: its title, and then the start of its summary."""

import io
import re
import sys
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record
from engine.formats.files.opening import is_utf8
from engine.formats.networks.feed_boilerplate import Article, without_boilerplate, without_name
from engine.formats.networks.feed_text import article_text, is_list_of_links, rendered, shortened
from engine.outlets import outlet_of
from engine.post import RSS, Author, Post

MAX_FEED_BYTES = 256 * 1024 * 1024  # bytes; feedparser holds a feed whole, and real ones have a few million

_LONG_ENTITY = re.compile(rb"<!ENTITY[^>]{100}")
_LONG_REFERENCE = re.compile(rb"(?:&#(?:\d{5,20}|[xX][0-9a-fA-F]{4,20});)+")
_ENTRY_START = re.compile(rb"(?=<(?:item|entry)[\s>])")
_GLOBAL_ID = re.compile(r"(?:https?|tag|urn):", re.IGNORECASE)


class ParsedFeed(NamedTuple):
    """A feed's own fields and its entries."""

    about: Record
    entries: list[Record | InputError]
    is_damaged: bool  # its XML is not well formed, and the entries are what could be made of it


def parse_feed(data: bytes, skipped: list[str] | None = None) -> list[Post]:
    """The entries of a feed, in its order. The reason for each one that is left out is added to `skipped`."""
    feed = split_feed(data)
    return fields.parse_each(partial(parse_entry, feed.about), feed.entries, [] if skipped is None else skipped)


def split_feed(data: bytes) -> ParsedFeed:
    """A feed's entries, each with its words apart from what the feed repeats."""
    feed = _split_xml(data)
    entries = [_with_words(feed.about, entry) for entry in feed.entries]
    whole = [entry for entry in entries if not isinstance(entry, InputError)]
    for entry, article in zip(whole, without_boilerplate([entry["article"] for entry in whole]), strict=True):
        entry["article"] = article
    return feed._replace(entries=entries)


def _split_xml(data: bytes) -> ParsedFeed:
    """Parse a feed's XML. If that fails, each entry is tried alone, so that one cannot cost the others."""
    if len(data) > MAX_FEED_BYTES:
        raise InputError(f"it is a feed of more than {MAX_FEED_BYTES:,} bytes; split it")
    data = _LONG_REFERENCE.sub(_as_character, data)
    try:
        return _parse_xml(data)
    except InputError:
        opening, *entries = _ENTRY_START.split(data)
        if not entries:
            raise
    about = _parse_xml(opening).about
    return ParsedFeed(about, [entry for xml in entries for entry in _entries_alone(opening + xml)], False)


def _entries_alone(data: bytes) -> list[Record | InputError]:
    try:
        return _parse_xml(data).entries
    except InputError:
        return [InputError("its XML is damaged")]


def _as_character(references: re.Match[bytes]) -> bytes:
    """Mend numeric references that XML forbids: an emoji in two halves becomes one, and any other is replaced."""
    numbers = [
        int(digits[1:], 16) if digits[:1] in b"xX" else int(digits) for digits in re.findall(rb"#(\w+);", references[0])
    ]
    text = "".join(chr(number) if number <= sys.maxunicode else "\ufffd" for number in numbers)
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return b"".join(b"&#%d;" % ord(character) for character in whole)


def _parse_xml(data: bytes) -> ParsedFeed:
    from xml.sax import SAXException

    import feedparser

    if _LONG_ENTITY.search(data.replace(b"\0", b"")):
        raise InputError("it defines entities that could swell without limit")
    headers = {}
    if not data.isascii() and is_utf8(data):
        # At one bad byte feedparser would read the whole feed as Windows-1252.
        data, headers = data.decode("utf-8-sig", "replace").encode(), {"content-type": "application/xml; charset=utf-8"}
    try:
        # Given a string or bytes, feedparser would try them as an address or a file name.
        parsed = feedparser.parse(
            io.BytesIO(data.lstrip()), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, LookupError, AssertionError):  # its lenient parser lets these out
        raise InputError("it is a damaged feed") from None
    if not parsed.get("version"):
        raise InputError("it is not an RSS or Atom feed")
    return ParsedFeed(parsed.feed, parsed.entries, isinstance(parsed.get("bozo_exception"), SAXException))


def parse_entry(feed: Record, entry: Record) -> Post:
    """One of the entries that `split_feed` gave."""
    link = fields.web_address(entry.get("link"))
    return fields.post(
        _id(feed, entry, shortened(entry["shown"].text)),
        article_text(entry["article"].title, entry["article"].summary),
        RSS,
        author=Author(_publisher(feed, entry)),
        created_at=_time(entry),
        lang=feed.get("language"),
        url=link,
        links=(link,) if link else (),
        pictures=_pictures(entry) or entry["shown"].pictures[:1],
        sensitive=entry.get("rating") == "adult" or entry.get("media_rating", {}).get("content") == "adult",
    )


def _with_words(feed: Record, entry: Record | InputError) -> Record | InputError:
    if isinstance(entry, InputError):
        return entry
    try:
        title, summary = " ".join(rendered(entry, "title").text.split()), rendered(entry, "summary")
    except InputError as error:
        return error
    title = without_name(title, (entry.get("source", {}).get("title", ""), feed.get("title", "")))
    outlet = outlet_of(_publisher(feed, entry) or "", entry.get("link"))
    entry["shown"] = summary
    entry["article"] = Article(outlet, title, "" if is_list_of_links(entry, title, summary.text) else summary.text)
    return entry


def _publisher(feed: Record, entry: Record) -> str | None:
    """A site's name, which unlike a feed's title is the same in all its sections and fits in `from:`."""
    source = entry.get("source", {})
    site = next(filter(None, map(fields.host, (source.get("href"), entry.get("link"), feed.get("link")))), None)
    return site or fields.name(source.get("title") or feed.get("title"))


def _id(feed: Record, entry: Record, text: str) -> str:
    """An entry's id. A guid such as `17` is unique only within its own site."""
    guid, link = fields.name(entry.get("id")), fields.web_address(entry.get("link"))
    if guid and _GLOBAL_ID.match(guid):
        return guid
    if guid:
        return f"{fields.host(link) or fields.host(feed.get('link')) or feed.get('title', '')}/{guid}"
    # Live blogs give every entry the same link.
    return fields.digest(link or feed.get("title"), entry.get("title") or text)


def _time(entry: Record) -> datetime | None:
    parts: Any = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    try:
        return datetime(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], tzinfo=UTC) if parts else None
    except ValueError:
        return None


def _pictures(entry: Record) -> tuple[str, ...]:
    attached = [*entry.get("media_content", ()), *entry.get("enclosures", ())]
    images = [item for item in attached if (item.get("medium") or item.get("type") or "image").startswith("image")]
    return fields.addresses([fields.first(item, "url", "href") for item in images or entry.get("media_thumbnail", ())])

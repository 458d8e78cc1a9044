"""Take RSS, Atom and JSON Feed apart into records, which all have the fields that feedparser gives."""

import io
import re
import sys
from typing import NamedTuple

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record
from engine.formats.files.opening import is_utf8

MAX_FEED_BYTES = 256 * 1024 * 1024  # bytes; a feed is held whole, and real ones have a few million

_LONG_ENTITY = re.compile(rb"<!ENTITY[^>]{100}")
_LONG_REFERENCE = re.compile(rb"(?:&#(?:\d{5,20}|[xX][0-9a-fA-F]{4,20});)+")
_ENTRY_START = re.compile(rb"(?=<(?:item|entry)[\s>])")
_JSON_OBJECT = re.compile(rb"[^{\[<]{0,200}\{")  # a comment may stand before it
# A writer that sorts its keys puts the version last, after all the items.
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org|"home_page_url"\s*:')
_JSON_HEAD = 65_536  # characters


class FeedDocument(NamedTuple):
    """A feed's own fields and its entries."""

    about: Record
    entries: list[Record | InputError]
    is_damaged: bool  # it is not well formed, and the entries are what could be made of it


def is_json_feed(head: str) -> bool:
    """Whether a text that begins like this is a JSON Feed."""
    return bool(_JSON_OBJECT.match(head[:200].encode()) and '"items"' in head and _JSON_FEED.search(head))


def split_feed(data: bytes) -> FeedDocument:
    if len(data) > MAX_FEED_BYTES:
        raise InputError(f"it is a feed of more than {MAX_FEED_BYTES:,} bytes; split it")
    if _JSON_OBJECT.match(data):
        return _split_json(data.decode("utf-8-sig", "replace"))
    return _split_xml(data)


def _split_json(text: str) -> FeedDocument:
    """A damaged document comes an item at a time, each wrapped in the feed's own fields."""
    from engine.formats.files import json_values

    if not is_json_feed(text):
        raise InputError("it is JSON, but not a JSON Feed")
    about: Record = {}
    entries: list[Record | InputError] = []
    is_damaged = False
    try:
        for _, value in json_values.values(io.StringIO(text), text[:_JSON_HEAD]):
            if isinstance(value, InputError):
                entries.append(value)
            elif type(items := fields.inner(value, "items")) is list:
                about = _strings(value, title="title", link="home_page_url", language="language")
                entries += [_json_entry(fields.record(item)) for item in items]
    except EOFError:
        is_damaged = True
    return FeedDocument(about, entries, is_damaged)


def _json_entry(item: Record) -> Record:
    entry = _strings(item, id="id", title="title", published="date_published", updated="date_modified")
    entry["link"] = fields.name(item.get("url")) or fields.name(item.get("external_url"))
    entry["title_detail"] = {"type": "text/plain", "language": item.get("language")}
    if body := next((key for key in ("summary", "content_html", "content_text") if fields.name(item.get(key))), None):
        entry["summary"] = fields.name(item[body])
        entry["summary_detail"] = {"type": "text/html" if body == "content_html" else "text/plain"}
    entry["media_thumbnail"] = [{"url": fields.first(item, "image", "banner_image")}]
    return entry


def _strings(record: Record, **keys: str) -> Record:
    return {name: value for name, key in keys.items() if (value := fields.name(record.get(key)))}


def _split_xml(data: bytes) -> FeedDocument:
    """Parse a feed's XML. If that fails, each entry is tried alone, so that one cannot cost the others."""
    data = _LONG_REFERENCE.sub(_as_character, data)
    try:
        return _parse_xml(data)
    except InputError:
        opening, *entries = _ENTRY_START.split(data)
        if not entries:
            raise
    about = _parse_xml(opening).about
    return FeedDocument(about, [entry for xml in entries for entry in _entries_alone(opening + xml)], False)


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


def _parse_xml(data: bytes) -> FeedDocument:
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
    return FeedDocument(parsed.feed, parsed.entries, isinstance(parsed.get("bozo_exception"), SAXException))

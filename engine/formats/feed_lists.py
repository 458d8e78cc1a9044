"""The feeds that a web page or an OPML list points to.

Both are read tag by tag and leniently, since feed readers export lists that no XML parser accepts.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from engine.formats.files.opening import HEAD, encoding_of

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")

_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(opml|outline|link|base)(?=[\s>])((?:"[^"]{0,5000}"|'[^']{0,5000}'|[^"'<>]++){0,200}+)>""",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)""")
_REFERENCE = re.compile(r"&#?\w{1,10};")  # without its semicolon, the `&sect` of `&section=1` is part of an address


class ListedFeed(NamedTuple):
    """One feed of an OPML list. Its address is as the list has it, and may be no address at all."""

    title: str
    url: str


def listed_feeds(data: bytes) -> list[ListedFeed] | None:
    """The feeds of an OPML list, from all its folders. None if it is not such a list."""
    tags = list(_tags(data))
    if not tags or tags[0][0] != "opml":
        return None
    return [
        ListedFeed(attributes.get("title") or attributes.get("text", ""), url)
        for _, attributes in tags
        if (url := attributes.get("xmlurl"))
    ]


def linked_feeds(page: bytes, address: str) -> list[str]:
    """The addresses that a page names as its feeds, in its order."""
    found = []
    for tag, attributes in _tags(page):
        is_alternate = "alternate" in attributes.get("rel", "").lower().split()
        with suppress(KeyError, ValueError):  # it has no address, or a malformed one
            if tag == "base":
                address = urljoin(address, attributes["href"])
            elif is_alternate and attributes["type"].lower().startswith(_FEED_TYPES):
                found.append(urljoin(address, attributes["href"]))
    return list(dict.fromkeys(found))


def _tags(data: bytes) -> Iterator[tuple[str, dict[str, str]]]:
    for tag in _TAG.finditer(data.decode(encoding_of(data[:HEAD]), "replace")):
        if tag[1]:
            yield tag[1].lower(), {name.lower(): _value(written) for name, written in _ATTRIBUTE.findall(tag[2])}


def _value(written: str) -> str:
    unquoted = written[1:-1] if written[0] in "\"'" else written
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), unquoted).strip()

"""The HTML of a post, as the text that a reader would see."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from engine.errors import InputError
from engine.formats import fields

_BLOCKS = {"blockquote", "div", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p", "pre", "td", "tr"}
_UNSEEN = {"script", "style"}
_EMPTY = {"br", "hr", "img"}
_NO_TAG = re.compile(r"<(?![^<>]*>|!--)")  # html.parser takes quadratic time over tags that never close
_BLANK_LINES = re.compile(r"\n{3,}")
# Signs that a text is HTML, which a text about HTML lacks: it opens with a block, or tags stand between its words.
_LAID_OUT = re.compile(
    r"\A\s*<(p|div|h[1-6]|[ou]l|blockquote|figure|table|article|section|html)(?:\s[^<>]*)?>(?s:.*)</\1>"
    r"|\A\s*<p>\w|</p>\s*<p[\s>]|[\w.,:;!?>]<br ?/?>(?!\s*\Z)|[.!?]<p>\w",
    re.IGNORECASE,
)
_MARKED_UP = re.compile(
    r"""\A\s*<(b|i|em|strong|span)(?:\s[^<>]*)?>\S(?s:.*)</\1>"""
    r"""|<(?:a|img)\s[^<>]{0,500}?(?:href|src)=["']?(?:http|/)""",
    re.IGNORECASE,
)


class Rendered(NamedTuple):
    """What a piece of HTML shows."""

    text: str
    links: tuple[str, ...]
    pictures: tuple[str, ...]


def is_html(text: str, *, is_likely: bool) -> bool:
    """Whether a text of unknown kind is HTML. Links and emphasis alone count only where HTML is likely."""
    return "<" in text and bool(_LAID_OUT.search(text) or (is_likely and _MARKED_UP.search(text)))


def render(html: str, without_class: str | None = None) -> Rendered:
    """The text, links and pictures of some HTML, leaving out the elements of one class."""
    page = _TextExtractor(without_class)
    try:
        page.feed(_NO_TAG.sub("&lt;", html))
        page.close()
    except AssertionError:  # how html.parser refuses a malformed declaration
        raise InputError("its HTML is broken") from None
    lines = (" ".join(line.split()) for line in "".join(page.pieces).split("\n"))
    text = _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()
    return Rendered(text, fields.addresses(page.links), fields.addresses(page.pictures))


class _TextExtractor(HTMLParser):
    def __init__(self, without_class: str | None) -> None:
        super().__init__()
        self._without_class = without_class
        self._hidden: list[str] = []  # the element being left out, once for each level of it that is open
        self.pieces: list[str] = []
        self.links: list[str | None] = []
        self.pictures: list[str | None] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        get = dict(attrs).get
        classes = (get("class") or "").split()
        if self._hidden:
            self._hidden += [tag] if tag == self._hidden[0] else []
        elif tag in _UNSEEN or (self._without_class in classes and tag not in _EMPTY):
            self._hidden.append(tag)
        elif tag == "br" or tag in _BLOCKS:
            self.pieces.append("\n")
        elif tag == "a" and "mention" not in classes and get("rel") != "tag":
            self.links.append(get("href"))
        elif tag == "img" and get("width") != "1":  # a picture one pixel wide is a tracker
            self.pictures.append(get("src"))

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            if tag == self._hidden[0]:
                self._hidden.pop()
        elif tag in _BLOCKS:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data.replace("\n", " "))

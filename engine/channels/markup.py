"""A channel's markup: text that stays text, links that are safe, and messages that fit."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from engine.joiners import JOINER
from engine.links import is_safe_link
from engine.text.display import one_line

# The services agree on no way to escape a character: Slack shows a backslash, and a webhook may pass text on to any
# of them. So each character that is markup anywhere gives way to one that looks like it.
_LOOK_ALIKES = str.maketrans("<>[]{}*`~|\\", "＜＞［］｛｝∗ˋ∼∣＼")
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")  # inside a word, an underscore is not markup
# Services and mail programs also find things in plain text. A word joiner, which has no width, keeps them from it.
_LIVE = re.compile(
    r"""(?<=@)(?=\S)  # a mention, or a mail address
    | (?<=:)(?=//) | (?<=[a-z]:)(?=[^\s/])  # a link that has a scheme
    | (?<=\w\.)(?=[^\W\d_][\w-]) | (?<=www\.)  # a host's name
    | (?<=\d\.)(?=\d+\.\d+\.\d)  # a host's number
    | (?<=&)(?=\#?\w+;)  # an entity
    | (?<==)(?=\?)  # an encoded word in a mail's subject""",
    re.VERBOSE | re.IGNORECASE,
)
_PING_IN_LINK = re.compile(r"(?<=@)(?=everyone|here|room\b|channel\b|all\b|\d).", re.IGNORECASE)
_SAFE_IN_LINK = "%/:?#@&=+,;!$"

Paragraph = Sequence[str]  # its lines


class Page(NamedTuple):
    """One message to a channel. A long notice takes several."""

    title: str
    body: str


def inert(outside: str) -> str:
    """Words from a post or a source, on one line, which no service takes for markup, a mention or a link."""
    return _LIVE.sub(JOINER, _EMPHASIS.sub("＿", one_line(outside).translate(_LOOK_ALIKES)))


def size(markup: str) -> int:
    """In bytes, which no service counts more of than there are."""
    return len(markup.encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Markup:
    """How one service wants its messages. The defaults are plain text."""

    format: str = "text"  # Apprise's name for it
    bold_form: str = "{}"
    link_form: str = "{label} {url}"
    line_break: str = "\n"
    paragraph_break: str = "\n\n"
    limit: int = 32_000  # the size of a body
    has_subject: bool = False  # the title is read before the message is opened

    def text(self, outside: str) -> str:
        return self._escaped(inert(outside))

    def bold(self, outside: str) -> str:
        return self.bold_form.format(self.text(outside))

    def link(self, outside: str, url: str | None) -> str:
        """Link some words. They stand alone unless the address is one for a browser."""
        if not (url and is_safe_link(url)):
            return self.text(outside)
        url = _PING_IN_LINK.sub(lambda first: f"%{ord(first[0]):02X}", quote(url, _SAFE_IN_LINK, errors="replace"))
        return self.link_form.format(label=self.text(outside), url=self._escaped(url))

    def paginate(self, title: str, paragraphs: Sequence[Paragraph]) -> list[Page]:
        """Make as few messages as will hold everything. A paragraph is divided only if no message holds it whole."""
        bodies: list[str] = []
        for lines in paragraphs:
            whole = self.line_break.join(lines)
            for number, piece in enumerate([whole] if size(whole) <= self.limit else lines):
                gap = self.line_break if number else self.paragraph_break
                if bodies and size(longer := bodies[-1] + gap + piece) <= self.limit:
                    bodies[-1] = longer
                else:
                    bodies.append(piece)
        if len(bodies) == 1:
            return [Page(title, bodies[0])]
        return [Page(f"{title} ({number}/{len(bodies)})", body) for number, body in enumerate(bodies, 1)]

    def _escaped(self, text: str) -> str:
        return html.escape(text) if self.format == "html" else text


TEXT = Markup()
MARKDOWN = Markup("markdown", "**{}**", "[{label}]({url})", "  \n")
HTML = Markup("html", "<b>{}</b>", '<a href="{url}">{label}</a>', "<br>\n", "<br><br>\n")

"""An entry's text: its title on one line, a blank line, and the start of its summary."""

import re

from engine.errors import InputError
from engine.formats import fields, html
from engine.formats.fields import Record

MAX_SUMMARY_LENGTH = 500  # characters; some feeds carry whole articles, which would swamp the posts around them
LINKS_SHARE = 0.6  # of a summary's characters, from which it is a list of links

_LAST_WORD = re.compile(r"\s+\S{0,40}\Z")
_CUT_TAG = re.compile(r"<(?:[a-z]+\s+[\w-]+=[^<>]*|/[a-z]*)\Z")  # some feeds cut their HTML at any character
_LINK_TEXT = re.compile(r"<a\s[^<>]*>([^<]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n|\Z")


def rendered(entry: Record, field: str) -> html.Rendered:
    value = entry.get(field, "")
    if entry.get(f"{field}_detail", {}).get("type") == "text/plain":
        return html.Rendered(" ".join(value.split()), (), ())
    return html.render(_CUT_TAG.sub("", value))


def is_list_of_links(entry: Record, title: str, summary: str) -> bool:
    """Whether a summary is an aggregator's: the headline and its outlet again, and perhaps other outlets' headlines."""
    linked = _LINK_TEXT.findall(entry.get("summary", ""))
    if (source := fields.name(entry.get("source", {}).get("title"))) and summary.startswith(f"{title} {source}"):
        return bool(linked) or summary == f"{title} {source}"
    return bool(title) and len(linked) > 1 and sum(map(len, linked)) >= LINKS_SHARE * len(summary)


def article_text(title: str, summary: str) -> str:
    """A text without a title has no blank line, so that its first paragraph is not taken for one."""
    if not title and not summary:
        raise InputError("it has no text")
    summary = shortened(summary)
    if not title:
        return re.sub(r"\n+", "\n", summary)
    stem = title.rstrip(".… ")
    if title.endswith(("…", "...")) and summary.startswith(stem) and not summary.startswith(title):
        rest = _SENTENCE_END.split(summary[len(stem) :], maxsplit=1)  # the title was cut from the summary
        title, summary = stem + rest[0], rest[1].strip()
    return title if summary.rstrip(".… ") in ("", stem) else f"{title}\n\n{summary}"


def shortened(summary: str) -> str:
    if len(summary) <= MAX_SUMMARY_LENGTH:
        return summary
    return _LAST_WORD.sub("", summary[:MAX_SUMMARY_LENGTH]) + "…"

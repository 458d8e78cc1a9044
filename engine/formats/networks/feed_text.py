"""An entry's text: its title on one line, a blank line, and the start of its summary; and its language."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from engine.errors import InputError
from engine.formats import fields, html
from engine.formats.fields import Record
from engine.formats.networks.feed_boilerplate import without_name

MAX_SUMMARY_LENGTH = 500  # characters; some feeds carry whole articles, which would swamp the posts around them
LINKS_SHARE = 0.6  # of a summary's characters, from which it is a list of links

_LAST_WORD = re.compile(r"\s+\S{0,40}\Z")
_CUT_TAG = re.compile(r"<(?:[a-z]+\s+[\w-]+=[^<>]*|/[a-z]*)\Z")  # some feeds cut their HTML at any character
_LINK_TEXT = re.compile(r"<a\s[^<>]*>([^<]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n|\Z")
_LANGUAGES_BY_SCRIPT = {
    "Cyrillic": "ba be bg bs ce cv kk ky mk mn os ru sr tg tt uk uz", "Arabic": "ar ckb fa ku pa ps sd ug ur",
    "Han": "ja yue zh", "Hiragana": "ja", "Katakana": "ja", "Hangul": "ko", "Greek": "el", "Hebrew": "he yi",
    "Devanagari": "hi mr ne", "Bengali": "as bn", "Gurmukhi": "pa", "Gujarati": "gu", "Oriya": "or", "Tamil": "ta",
    "Telugu": "te", "Kannada": "kn", "Malayalam": "ml", "Sinhala": "si", "Thai": "th", "Lao": "lo", "Khmer": "km",
    "Myanmar": "my", "Tibetan": "bo dz", "Georgian": "ka", "Armenian": "hy", "Ethiopic": "am ti", "Thaana": "dv",
}  # fmt: skip
_ALSO_LATIN = ("bs", "kk", "ku", "sr", "uz")
_ADDRESS = re.compile(r"https?://\S+")


class Words(NamedTuple):
    """What an entry says."""

    title: str
    summary: str
    pictures: tuple[str, ...]  # those in its summary


def words_of(feed: Record, entry: Record) -> Words:
    title, summary = " ".join(_rendered(entry, "title").text.split()), _rendered(entry, "summary")
    title = without_name(title, (entry.get("source", {}).get("title", ""), feed.get("title", "")))
    return Words(title, "" if _is_list_of_links(entry, title, summary.text) else summary.text, summary.pictures)


def _rendered(entry: Record, field: str) -> html.Rendered:
    value = entry.get(field, "")
    if entry.get(f"{field}_detail", {}).get("type") == "text/plain":
        return html.Rendered(" ".join(value.split()), (), ())
    return html.render(_CUT_TAG.sub("", value))


def _is_list_of_links(entry: Record, title: str, summary: str) -> bool:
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


def believed_language(stated: str, text: str) -> str | None:
    """A feed's language, unless the text is in another script: publishing software says `en-us` until it is told.

    Any language may quote names in Latin letters, so one with a script of its own need only show that.
    """
    if (script := _own_script(stated)) and script.search(text):
        return stated
    letters = "".join(filter(str.isalpha, _ADDRESS.sub("", text)))
    is_latin = letters.isascii() or 3 * len(regex.sub(r"\p{Latin}+", "", letters)) < len(letters)
    return stated if is_latin and (not script or stated in _ALSO_LATIN) else None


@lru_cache(maxsize=256)
def _own_script(lang: str) -> Any:
    scripts = [rf"\p{{{script}}}" for script, languages in _LANGUAGES_BY_SCRIPT.items() if lang in languages.split()]
    return regex.compile("|".join(scripts)) if scripts else None

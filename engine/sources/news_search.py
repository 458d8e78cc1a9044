"""How to ask a news search for a query, and what is particular to Google's."""

import math
from urllib.parse import unquote, urlsplit

from engine.query import Alternative, TermRole
from engine.text.tokens import tag_words
from engine.times import HOUR

GOOGLE_TERMS = "Google's terms allow this feed for personal, non-commercial use only"
CROWDED = 50  # entries; Google gives 100 at most, the most relevant first, so a longer reply may lack the newest
MAX_WINDOW_HOURS = 96


def search_text(alternative: Alternative) -> str:
    """Write an alternative in the words, quotes and minus signs that news searches share.

    Newspapers write no hashtags.
    """
    parts = []
    for sign, terms in (("", alternative.required), ("-", alternative.excluded)):
        for term in terms:
            if term.role is TermRole.HASHTAG and not sign:
                parts.append(" ".join(tag_words(term.value)))
            elif term.role in (TermRole.WORD, TermRole.PHRASE, TermRole.MENTION):
                is_exact = " " in term.value or term.text.startswith('"')
                parts.append(f'{sign}"{term.value}"' if is_exact else sign + term.value)
    return " ".join(parts)


def is_google_news(url: str) -> bool:
    """Whether it is a feed of Google News, or its search by way of another host."""
    parts = urlsplit(url)
    return parts.hostname == "news.google.com" or parts.path.endswith("/rss/search")


def takes_window(url: str) -> bool:
    """Whether a search can be narrowed to its latest entries, and its address does not do that already."""
    return is_google_news(url) and "when:" not in unquote(url)


def within(search: str, seconds: float) -> str:
    """A search for the entries of the last hours only."""
    return f"{search} when:{min(math.ceil(seconds / HOUR), MAX_WINDOW_HOURS)}h"

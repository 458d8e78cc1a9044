"""What a feed repeats in its entries says nothing. It is found by that repetition, and so in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

MIN_ENTRIES = 3  # two articles may well share a sentence
MIN_SHARE = 1 / 3  # of an outlet's entries...
MANY_ENTRIES = 10  # ...or this many, since one of its sections may have a blurb of its own
SIGNED_SHARE = 0.8  # of an outlet's titles, for an ending that is not its name; fewer may end in a place or in "live"
EDGE_SENTENCES = 12  # at either end of a summary; no blurb is longer

_TITLE, _LINK = "\0", "\1"  # stand for an entry's own title and for any address; XML can hold neither
_ANY_OUTLET = None
_SENTENCE_END = regex.compile(r"(?<=\n)(?!\n)|(?<=[.!?…؟।][\]”»\"]? )(?!\p{Ll})|(?<=[。！？])(?!\n)")
_ABBREVIATION = regex.compile(r"\b\p{Lu}\w{0,3}\. \Z")
# Figures that change are the news of a feed of quakes or prices. Only below a link do they count votes and comments.
_COUNTER = re.compile(r"[^\n\d:]{1,20}: \d+(?:\n+|\Z)")
_ADDRESS = re.compile(rf"(?:https?://|(?<!\S)[/@])\S+(?:\n+(?:{_COUNTER.pattern})+)?")  # or a user's name
_ENDS_IN_LINK = re.compile(rf"{_ADDRESS.pattern}\n*\Z")
_SEPARATORS = ("-", "–", "—", "|", "·", "•", "»", "::")
_SIGNATURE = re.compile(rf"(.*\S) (?:{'|'.join(map(re.escape, _SEPARATORS))}) (\S.{{0,60}})")
_KEYWORD = re.compile(r"(?=([\u0e00-\u0eff\u3040-\u9fff]{2}|\b[\uac00-\ud7a3]{2}|\b[^\W\d]{4}))")


class Article(NamedTuple):
    """An entry's words, and whose they are."""

    outlet: str
    title: str
    summary: str


def without_boilerplate(articles: Sequence[Article]) -> list[Article]:
    """The articles of one feed without the signatures of their titles and the blurbs around their summaries."""
    signed = _Signatures(articles)
    articles = [article._replace(title=signed.removed(article)) for article in articles]
    blurbs = _Blurbs(articles)
    return [article._replace(summary=blurbs.removed(article)) for article in articles]


def without_name(title: str, names: Iterable[str]) -> str:
    """A title without any of these names signed at its end, as in `Quay floods - The Herald`."""
    for name in names:
        for separator in _SEPARATORS:
            title = title.removesuffix(f" {separator} {name}")
    return title


def keywords(text: str) -> set[str]:
    """The beginnings of the longer words, which tell without a dictionary whether two texts have one subject."""
    return set(_KEYWORD.findall(text.lower()))


class _Signatures:
    """The endings of each outlet's titles."""

    def __init__(self, articles: Sequence[Article]) -> None:
        titles = {(article.outlet, article.title) for article in articles if article.title}
        self._titles = Counter(outlet for outlet, _ in titles)
        self._endings = Counter((outlet, *ending) for outlet, title in titles for _, ending in _endings(title))

    def removed(self, article: Article) -> str:
        title, name = article.title, _letters(article.outlet.partition(".")[0])
        for rest, ending in _endings(title):
            count, signed = self._endings[article.outlet, *ending], _letters(ending[-1])
            is_usual = name in signed or count >= SIGNED_SHARE * self._titles[article.outlet]
            if not (name in (signed, signed.removeprefix("the")) or (count >= MIN_ENTRIES and is_usual)):
                break
            title = rest
        return title


def _endings(title: str) -> Iterable[tuple[str, tuple[str, ...]]]:
    """The title without its last part and then without two, as in `Quay floods | World | Herald`, with those parts."""
    parts: tuple[str, ...] = ()
    while len(parts) < 2 and (signed := _SIGNATURE.fullmatch(title)):
        title, parts = signed[1], (*parts, signed[2])
        yield title, parts


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


class _Blurbs:
    """The sentences that summaries begin and end with: an outlet's own, or an aggregator's in many outlets' entries."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self._sentences = {article: _sentences(article) for article in articles if article.summary}
        entries: defaultdict[str | None, set[str]] = defaultdict(set)
        users: defaultdict[tuple[str | None, str], dict[str, str]] = defaultdict(dict)
        for article, sentences in self._sentences.items():
            patterns = set(map(_pattern, sentences[:EDGE_SENTENCES] + sentences[-EDGE_SENTENCES:]))
            for outlet in (article.outlet, _ANY_OUTLET):
                entries[outlet].add(entry := article.title or article.summary)
                for pattern in patterns:
                    users[outlet, pattern][entry] = article.title
        self._repeated = {
            (outlet, pattern)
            for (outlet, pattern), titles in users.items()
            if len(titles) > 1 and _is_blurb(pattern, list(titles.values()), len(entries[outlet]))
        }

    def removed(self, article: Article) -> str:
        def is_repeated(sentence: str) -> bool:
            return any((outlet, _pattern(sentence)) in self._repeated for outlet in (article.outlet, _ANY_OUTLET))

        sentences = self._sentences.get(article, [])
        end = len(sentences) - len(list(takewhile(is_repeated, reversed(sentences))))
        start = len(list(takewhile(is_repeated, sentences[:end])))
        while start and _ABBREVIATION.search(sentences[start - 1]):
            start -= 1
        kept = "".join(sentences[start:end]).replace(_TITLE, article.title).strip()
        return kept if kept or article.title else article.summary


def _sentences(article: Article) -> list[str]:
    """A summary in pieces that join up again, with its title marked, which may itself be several sentences."""
    summary = article.summary.replace(_TITLE, "")
    sentences: list[str] = []
    for piece in _SENTENCE_END.split(summary.replace(article.title, _TITLE) if article.title else summary):
        if sentences and _COUNTER.fullmatch(piece) and _ENDS_IN_LINK.search(sentences[-1][-500:]):
            sentences[-1] += piece
        elif piece:
            sentences.append(piece)
    return sentences


def _pattern(sentence: str) -> str:
    return _ADDRESS.sub(_LINK, sentence).strip()


def _is_blurb(pattern: str, titles: list[str], entries: int) -> bool:
    """Whether a sentence that stands under these titles, of so many entries, is the feed's and not the articles'."""
    if pattern.startswith(_TITLE):
        return False
    if _TITLE in pattern and (len(titles) >= MIN_ENTRIES or len(titles) == entries):  # a frame around the title
        return True
    is_common = len(titles) >= min(MANY_ENTRIES, MIN_SHARE * entries) or _LINK in pattern
    return len(titles) >= MIN_ENTRIES and is_common and not _is_their_subject(pattern, titles)


def _is_their_subject(pattern: str, titles: list[str]) -> bool:
    """Whether a sentence is about what most of these titles are about, as the background of a running story is."""
    words = keywords(pattern)
    return 2 * sum(not words.isdisjoint(keywords(title)) for title in titles) > len(titles)

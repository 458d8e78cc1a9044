"""Whether two posts speak of the same thing, so that one's figure or denial bears on the other."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engine.summaries.counts import toll
from engine.summaries.reports import Report
from engine.text.cues import word_cues
from engine.text.gist import Term, is_keyword, terms
from engine.text.rarity import ORDINARY_SHARE, share

BACKGROUND = 0.25  # a term in this share of the wordings is what the posts at large are about
UNIVERSAL = 0.6  # and in this share, like the hashtag itself, it tells no two of them apart
SAMPLE = 600  # wordings from which names are told from ordinary words
SHARED_TERMS = 2


class Subject(NamedTuple):
    background: frozenset[str]
    own: frozenset[str]  # its terms, without the universal ones, figures, tolls and words such as "police say"
    names: frozenset[str]  # those of its own that are written with a capital

    def matches(self, other: "Subject") -> bool:
        """They have enough of their own in common, or else the background and no names that set them apart."""
        if self.names & other.names:
            return True
        if self.names and other.names:
            return False
        return bool(self.background & other.background) or len(self.own & other.own) >= SHARED_TERMS


class Subjects:
    def __init__(self, reports: Sequence[Report]) -> None:
        sample = reports[:: len(reports) // SAMPLE + 1]
        spread = Counter(key for report in sample for key in report.gist.vector)
        self._background = {key for key, count in spread.items() if count >= BACKGROUND * len(sample)}
        self._universal = {key for key, count in spread.items() if count >= UNIVERSAL * len(sample)}
        self._ordinary = {
            term.key
            for report in sample
            for term in terms(report.post.words, report.post.lang)
            if term.word.islower() and f" {term.word}" in report.post.text
        } - self._background
        self.of = cache(self._read)

    def is_central(self, report: Report) -> bool:
        """Whether it mentions what the posts at large are about, if they are about one thing."""
        return not self._background or not self._background.isdisjoint(report.gist.vector)

    def _read(self, report: Report) -> Subject:
        lang = report.post.lang
        found = [
            term
            for term in terms(report.post.words, lang)
            if is_keyword(term.word, lang) and not word_cues(term.word, lang) and not toll(term.word, lang)
        ]
        own = [term for term in found if term.key not in self._universal]
        return Subject(
            frozenset(self._background.intersection(report.gist.vector)),
            frozenset(term.key for term in own),
            frozenset(term.key for term in own if self._is_name(term, report)),
        )

    def _is_name(self, term: Term, report: Report) -> bool:
        if not term.word[0].isupper() or term.key in self._ordinary:
            return False
        return not report.post.words.startswith(term.word) or share(term.word, report.post.lang) < ORDINARY_SHARE

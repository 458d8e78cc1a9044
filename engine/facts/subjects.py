"""Whether two posts speak of the same thing, so that one's figure or denial bears on the other."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import cache
from itertools import chain
from typing import NamedTuple

from engine.facts.counts import toll
from engine.facts.reports import Report
from engine.text.frequency import ORDINARY_FREQUENCY, word_frequency
from engine.text.lexicon import Cue, word_cues
from engine.text.terms import Term, is_keyword, terms

BACKGROUND = 0.25  # a term in this share of the wordings is what the posts at large are about
UNIVERSAL = 0.6  # and in this share, like the hashtag itself, it tells no two of them apart
SAMPLE = 600  # wordings from which names are told from ordinary words
SHARED_TERMS = 2
TERSE = 3  # terms of its own; "Toll rises to 12 #Kesh" leaves its subject to the hashtag
FEW = 3  # wordings; what fewer share is not what the posts at large are about
MAX_NAMING_LENGTH = 400  # characters; a post has said where it happened by then
SOURCE_REACH = 2  # terms; a name so near to "says" is the speaker's

_SIGN_OFF = re.compile(r"(?:\s+(?:[#@]\S+|https?://\S*|via\b|[-–—|/](?: [A-Z]\S*){1,3}))+\s*$|@\w+")


def background_of(texts: Sequence[Iterable[str]]) -> frozenset[str]:
    """The terms that many of some texts share, which say nothing about which of them a later post bears on."""
    spread = Counter(chain.from_iterable(texts))
    return frozenset(term for term, count in spread.items() if count >= max(BACKGROUND * len(texts), FEW))


class Subject(NamedTuple):
    """What one report is about."""

    background: frozenset[str]
    own: frozenset[str]  # its terms, without the universal ones, figures, tolls and words such as "police say"
    names: frozenset[str]  # those of its own that are written with a capital

    def matches(self, other: "Subject") -> bool:
        """Whether two subjects are one: they share a name, or else enough other terms and no names set them apart."""
        if self.names & other.names:
            return True
        if self.names and other.names:
            return False
        common = (self.background | self.own) & (other.background | other.own)
        is_terse = min(len(self.own), len(other.own)) <= TERSE
        return len(common) >= SHARED_TERMS or (is_terse and bool(self.background & other.background))


class Subjects:
    """Reads each report's subject against what the reports at large are about."""

    def __init__(self, reports: Sequence[Report]) -> None:
        reports = [r for r in reports if not r.post.is_reply and not r.features.cues & Cue.PROMO] or reports
        sample = reports[:: len(reports) // SAMPLE + 1]
        self.spread = spread = Counter(key for report in sample for key in report.features.vector)
        self._background = {key for key, count in spread.items() if count >= BACKGROUND * len(sample)}
        self._universal = {key for key, count in spread.items() if count >= UNIVERSAL * len(sample)}
        self._ordinary = {
            term.key
            for report in sample
            for term in terms(report.post.words, report.post.lang)
            if term.word.islower() and f" {term.word}" in report.post.text
        } - self._background
        self._common = background_of([report.features.vector for report in sample])
        self.of = cache(self._read)
        self.event_names = cache(self._event_names)

    @property
    def are_many(self) -> bool:
        """The posts are about no one thing, as those of a whole day are."""
        return not self._background

    def is_central(self, report: Report) -> bool:
        """Whether it mentions what the posts at large are about, if they are about one thing."""
        return self.are_many or not self._background.isdisjoint(report.features.vector)

    def is_common(self, key: str) -> bool:
        return key in self._common

    def is_main(self, report: Report) -> bool:
        """Whether it is about what the posts at large are about, and does not merely carry their hashtag."""
        names = self.event_names(report)
        return not self._common.isdisjoint(names or report.features.vector) or not self._common

    def is_same_event(self, report: Report, other: Report, names: Set[str]) -> bool:
        """Whether a report is of another's event, which goes by these names.

        Among posts about one thing a name is enough, and so is naming nothing else. Among others, one country can have
        two disasters, so the two reports must have more in common.
        """
        own_names = self.event_names(report)
        if own_names and names and not own_names & names:
            return False
        subject, others = self.of(report), self.of(other)
        if self._common and (own_names & names or (not own_names and self.is_central(report))):
            return True
        words, other_words = (each.own - each.names for each in (subject, others))
        shared = {term.key for term in _keywords(report)} & {term.key for term in _keywords(other)}
        is_terse = min(len(words), len(other_words)) < TERSE
        return len(shared) >= SHARED_TERMS or (is_terse and bool(shared or not self.are_many))

    def _event_names(self, report: Report) -> frozenset[str]:
        """The names that say where or to whom it happened: not its source's, nor the tags and credits at its end."""
        lang = report.post.lang
        found = terms(_SIGN_OFF.sub("", report.post.words[:MAX_NAMING_LENGTH]), lang)
        sources = [at for at, term in enumerate(found) if word_cues(term.word, lang) & Cue.SOURCE]
        return frozenset(
            term.key
            for at, term in enumerate(found)
            if self._is_name(term, report)
            and not (word_cues(term.word, lang) or toll(term.word, lang))
            and (term.key in self._common or all(abs(at - source) > SOURCE_REACH for source in sources))
        )

    def _read(self, report: Report) -> Subject:
        own = [term for term in _keywords(report) if term.key not in self._universal]
        return Subject(
            frozenset(self._background.intersection(report.features.vector)),
            frozenset(term.key for term in own),
            frozenset(term.key for term in own if self._is_name(term, report)),
        )

    def _is_name(self, term: Term, report: Report) -> bool:
        if not term.word[0].isupper() or term.key in self._ordinary:
            return False
        return (
            not report.post.words.startswith(term.word)
            or word_frequency(term.word, report.post.lang) < ORDINARY_FREQUENCY
        )


def _keywords(report: Report) -> list[Term]:
    """Its terms without figures, tolls and words such as "police say"."""
    lang = report.post.lang
    return [
        term
        for term in terms(report.post.words, lang)
        if is_keyword(term.word, lang) and not word_cues(term.word, lang) and not toll(term.word, lang)
    ]

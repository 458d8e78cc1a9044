"""Which report says what happened, as against an appeal, an instrument's readout or a detail."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from heapq import nlargest

from engine.facts.analysis import text_features
from engine.facts.reports import MIN_WEIGHT, Report
from engine.facts.standing import standing_of
from engine.text.frequency import is_stop_word
from engine.text.lexicon import Cue
from engine.text.terms import terms

SAMPLE = 1500  # reports from which the usual terms are learned
TRIED = 60  # reports that are cut into passages
DETAIL_POWER = 0.8  # how much a longer sentence has to say, to be as good
USUAL_TERMS = 7  # in a sentence that tells one thing; further terms make it no better
MIN_PROSE = 0.75  # of a passage's words are made of letters; a readout has fewer
AGAINST = 0.3  # what each fault leaves of a passage's merit
WITH_TOLL = 2.5  # a sentence that gives the toll says what caused it
FIRST_POINT = 1.1  # the summary's own first choice keeps its place against one that is no better
EACH_STANDING = 0.1

_AID = re.compile(
    r"\b(?:donat|donaci|donaz|doaç|fundrais|pledg|charit(?:y|ies|é)|volunt[ae]|relief (?:fund|goods|op|effort)"
    r"|spenden|dons\b|bağış|пожертв)|捐|募金",
    re.IGNORECASE,
)
_TAG = re.compile(r"[#@]\w+")
_WORD = re.compile(r"\W*[^\W\d]+(?:\W[^\W\d]+)*\W*")


def find_opening(
    reports: Sequence[Report], points: Sequence[Report], tolls: Set[Report], barred: Set[Report]
) -> list[Report]:
    """The reports that could open an account of these, best first.

    The best is a plain sentence with the terms that most reports use. `points` are a summary's, `tolls` give the
    toll that stands, and `barred` may not open it.
    """
    spread: Counter[str] = Counter()
    for report in reports[:: len(reports) // SAMPLE + 1]:
        spread.update(dict.fromkeys(_prose_terms(report.post.words, report.post.lang), report.weight))
    languages = Counter(report.post.lang for report in reports)

    def typicality(report: Report, keys: Sequence[str]) -> float:
        covered = sum(spread[term] ** 0.5 for term in keys) / max(len(keys), USUAL_TERMS) ** DETAIL_POWER
        source = 1 + EACH_STANDING * standing_of(report.post, report.features.cues)
        reach = (languages[report.post.lang] * report.wording.voices) ** 0.1
        return float(covered * (MIN_WEIGHT + report.news) * source * reach * (WITH_TOLL if report in tolls else 1))

    def merit(report: Report) -> float:
        said = text_features(report.text, report.post.lang)
        favour = FIRST_POINT if report in points[:1] else 1
        return favour * typicality(report, list(said.vector)) * report.quality * AGAINST ** _faults(report, said.cues)

    allowed = [report for report in reports if report not in barred and not report.features.cues & Cue.PROMO]
    allowed = nlargest(SAMPLE, allowed, key=lambda report: (report in tolls, report.weight))
    likely = sorted(allowed, key=lambda report: -typicality(report, list(report.features.vector)))[:TRIED]
    return sorted((report for report in likely if report.text), key=merit, reverse=True)


def _is_aside(report: Report) -> bool:
    """Whether its passage is about giving aid, or is mostly figures and codes."""
    chunks = [chunk for chunk in report.text.split() if any(map(str.isalnum, chunk))]
    is_readout = len(chunks) > 5 and sum(bool(_WORD.fullmatch(chunk)) for chunk in chunks) < MIN_PROSE * len(chunks)
    return is_readout or bool(_AID.search(report.text))


def _prose_terms(text: str, lang: str) -> list[str]:
    """A text's terms without its figures and hashtags, which say little of what happened."""
    return [term.key for term in terms(_TAG.sub("", text), lang) if not term.word[0].isdigit()]


def _faults(report: Report, cues: int) -> int:
    is_list = not any(is_stop_word(word, report.post.lang) for word in report.text.lower().split())
    is_talk = bool(cues & (Cue.PERSONAL | Cue.FEELING | Cue.SLANG | Cue.POINTER)) or "?" in report.text
    return 2 * _is_aside(report) + is_list + is_talk + bool(cues & Cue.CONTRARY)

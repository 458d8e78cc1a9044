"""Which report says what happened, as against an appeal, an instrument's readout or a detail."""

import re
from collections import Counter
from collections.abc import Sequence, Set

from engine.facts.analysis import text_features
from engine.facts.reports import MIN_WEIGHT, Report
from engine.facts.standing import standing_of
from engine.text.frequency import is_stop_word
from engine.text.lexicon import Cue

TRIED = 60  # reports that are cut into passages
USUAL_TERMS = 8  # in a sentence that tells one thing; further terms make it no better
MIN_PROSE = 0.75  # of a passage's words are made of letters; a readout has fewer
AGAINST = 0.3  # what each fault leaves of a passage's merit
WITH_TOLL = 1.5  # a sentence that gives the toll says what caused it
EACH_STANDING = 0.1

_AID = re.compile(
    r"\b(?:donat|donaci|donaz|doaç|fundrais|pledg|charit(?:y|ies|é)|volunt[ae]|relief (?:fund|goods|op|effort)"
    r"|spenden|dons\b|bağış|пожертв)|捐|募金",
    re.IGNORECASE,
)
_WORD = re.compile(r"\W*[^\W\d]+(?:\W[^\W\d]+)*\W*")


def find_opening(reports: Sequence[Report], tolls: Set[Report], barred: Set[Report]) -> list[Report]:
    """The reports that could open an account of these, best first.

    The best is a plain sentence with the terms that most reports use. `tolls` give a toll that stands, and `barred`
    may not open it.
    """
    spread: Counter[str] = Counter()
    for report in reports:
        spread.update(dict.fromkeys(report.features.vector, report.weight))
    languages = Counter(report.post.lang for report in reports)

    def typicality(report: Report, terms: Sequence[str]) -> float:
        covered = sum(spread[term] ** 0.5 for term in terms) / max(len(terms), USUAL_TERMS) ** 0.5
        source = 1 + EACH_STANDING * standing_of(report.post, report.features.cues)
        reach = (languages[report.post.lang] * report.wording.voices) ** 0.1
        return float(covered * (MIN_WEIGHT + report.news) * source * reach * (WITH_TOLL if report in tolls else 1))

    def merit(report: Report) -> float:
        said = text_features(report.text, report.post.lang)
        return typicality(report, list(said.vector)) * report.quality * AGAINST ** _faults(report, said.cues)

    allowed = [report for report in reports if report not in barred and not report.features.cues & Cue.PROMO]
    likely = sorted(allowed, key=lambda report: -typicality(report, list(report.features.vector)))[:TRIED]
    return sorted((report for report in likely if report.text), key=merit, reverse=True)


def is_aside(report: Report) -> bool:
    """Whether its passage is about giving aid, or is mostly figures and codes."""
    chunks = [chunk for chunk in report.text.split() if any(map(str.isalnum, chunk))]
    is_readout = len(chunks) > 5 and sum(bool(_WORD.fullmatch(chunk)) for chunk in chunks) < MIN_PROSE * len(chunks)
    return is_readout or bool(_AID.search(report.text))


def _faults(report: Report, cues: int) -> int:
    is_list = not any(is_stop_word(word, report.post.lang) for word in report.text.lower().split())
    is_talk = bool(cues & (Cue.PERSONAL | Cue.FEELING | Cue.SLANG | Cue.POINTER)) or "?" in report.text
    return 2 * is_aside(report) + is_list + is_talk + bool(cues & Cue.CONTRARY)

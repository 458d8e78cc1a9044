"""The default method: the paper's centralities as priors, a prior for reading as news, and choice by coverage."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from engine.facts.known import KnownNow, weigh
from engine.facts.repeats import SummarySoFar
from engine.facts.reports import MIN_WEIGHT, Report, language_shares, read_reports, wordings_of
from engine.facts.subjects import Subjects
from engine.post import Post
from engine.query import Query
from engine.summaries.arrangement import arrange
from engine.summaries.centrality import lexrank
from engine.summaries.greedy_cover import Concept, Cover, concept_values, concepts
from engine.summaries.keyphrases import keyphrases
from engine.summaries.models import PAPER, Keyword, Point
from engine.summaries.walk import walk_scores
from engine.text.lexicon import Cue
from engine.text.tagger import tag_line

MAX_CANDIDATES = 1500  # the weightiest wordings; they also decide what each concept is worth
SHORTLIST = 200  # or three times the points asked for
KEYWORD_PASSAGES = 200
MIN_NEWS = 0.25  # of the most newsworthy post's; a short summary is better than one padded with chatter

# The power to which each prior is raised.
NEWS_POWER = 1.0
QUALITY_POWER = 0.2
WALK_POWER = 0.05
LEXRANK_POWER = 0.5
LANGUAGE_POWER = 0.3
VOICES_POWER = 0.1
APPEAL = 0.5  # what is left to "Donate now" or "Help the victims"
OFF_SUBJECT = 0.6  # what is left to a post without any of the words that most of the others use


def summarize(posts: Sequence[Post], size: int, query: Query) -> tuple[list[Point], list[Keyword], KnownNow]:
    """Up to `size` distinct points, all the keyphrases, best first, and what is known now."""
    reports = read_reports(wordings_of(posts, walk_scores(posts, PAPER)))
    candidates = _candidates(reports)
    said = [concepts(report.post.words, report.post.lang) for report in candidates]
    values = concept_values(zip(said, [report.weight for report in candidates], strict=True))
    subjects = Subjects(reports)
    priors = _priors(candidates, subjects)
    shortlist = list(islice(_readable(candidates, said, priors, values), max(SHORTLIST, 3 * size)))
    main = list(_by_coverage(shortlist, priors, values))

    findings = weigh(reports, subjects, shortlist, main[:size])
    phrases = keyphrases(shortlist[:KEYWORD_PASSAGES], values, query)
    return arrange(main, findings, size), phrases, findings.known


def _candidates(reports: Sequence[Report]) -> list[Report]:
    honest = [report for report in reports if not report.features.cues & Cue.PROMO]
    floor = MIN_NEWS * max((report.news for report in honest), default=0)
    return sorted((r for r in honest if r.news >= floor), key=lambda report: -report.weight)[:MAX_CANDIDATES]


def _priors(reports: Sequence[Report], subjects: Subjects) -> dict[Report, float]:
    languages = language_shares(reports)
    return {
        report: (MIN_WEIGHT + report.news) ** NEWS_POWER
        * report.wording.walk**WALK_POWER
        * languages[report.post.lang] ** LANGUAGE_POWER
        * report.wording.voices**VOICES_POWER
        * (1 if subjects.is_central(report) else OFF_SUBJECT)
        for report in reports
    }


def _readable(
    reports: Sequence[Report],
    said: Sequence[Sequence[Concept]],
    priors: Mapping[Report, float],
    values: Mapping[Concept, float],
) -> Iterator[Report]:
    """A first cover, of whole posts, so that only its leaders need to be cut into passages."""
    cover, seen = Cover(values), set()
    for index in cover.offers(said, [priors[report] for report in reports]):
        if (text := reports[index].text) and text not in seen:
            seen.add(text)
            cover.take(said[index])
            yield reports[index]


def _by_coverage(
    reports: Sequence[Report], priors: Mapping[Report, float], values: Mapping[Concept, float]
) -> Iterator[Report]:
    """The second cover, of the passages as they will be shown."""
    said = [concepts(report.text, report.post.lang) for report in reports]
    central = lexrank([[concept for concept in found if isinstance(concept, str)] for found in said], PAPER)
    merits = [
        priors[report]
        * centrality**LEXRANK_POWER
        * report.quality**QUALITY_POWER
        * (APPEAL if _is_appeal(report) else 1)
        for report, centrality in zip(reports, central, strict=True)
    ]
    cover, told = Cover(values), SummarySoFar()
    for index in cover.offers(said, merits):
        if told.add(reports[index].text, reports[index].post.lang, is_denial=False):
            cover.take(said[index])
            yield reports[index]


def _is_appeal(report: Report) -> bool:
    """An English passage that begins with a bare verb tells the reader what to do, and not what happened."""
    if report.post.lang != "en":
        return False
    word, tag = tag_line(" ".join(report.text.lower().split()[:5]))[0]
    return tag == "V" and not word.endswith(("s", "ed", "ing"))

"""Figures that change: which is the latest, however little it was shared, and which it leaves behind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.facts.counts import LOWERED, TOLLS, Count, extract_counts, movement
from engine.facts.reports import Report
from engine.facts.subjects import Subjects
from engine.post import Post
from engine.text.lexicon import Cue, text_cues
from engine.times import HOUR

MIN_NEWS = 0.45  # chatter quotes any number
MAX_TALLIED = 4000  # reports with figures; the heaviest half and the newest half
SUBJECTS_PER_MEASURE = 3
SMALL_TALLY = 10  # reports; among more, one account's unsourced figure is taken for a slip
GRACE = 3 * HOUR  # for so long after a figure was last given, people may go on writing the old one
CONSENSUS = 3  # reports
TELLING_VALUE = 10  # two posts that give the same figure this high are counting the same thing
STRAY_FACTOR = 20
EARLIER_SHOWN = 3


class Figure(NamedTuple):
    """A figure, and the post that first gave it."""

    text: str
    post: Post


class LatestFigure(NamedTuple):
    """The figure that stands for one measure, with those that it overtook."""

    measure: str
    report: Report  # gives the latest figure
    earlier: tuple[Figure, ...]
    stale: frozenset[Report]  # give another


class _Mention(NamedTuple):
    report: Report
    counted: Count


class _Tally(NamedTuple):
    latest: list[_Mention]
    others: list[list[_Mention]]  # by figure
    stale: frozenset[Report]
    weight: float


def find_latest_figures(reports: Sequence[Report], subjects: Subjects) -> list[LatestFigure]:
    """Each figure that changed or that several posts agree on, the most reported first. `reports` are in time order."""
    by_measure: dict[str, list[_Mention]] = defaultdict(list)
    for report in _with_figures(reports):
        for count in extract_counts(report.post.words, report.post.lang):
            by_measure[count.measure].append(_Mention(report, count))
    parted = (same for claims in by_measure.values() for same in _by_subject(claims, subjects))
    tallies = sorted(filter(None, map(_tally, parted)), key=lambda tally: -tally.weight)
    stale = frozenset(report for tally in tallies for report in tally.stale)
    return [revision for tally in tallies if (revision := _latest_figure(tally, stale))]


def _with_figures(reports: Sequence[Report]) -> list[Report]:
    found = [
        report
        for report in reports
        if (report.features.figures or "one " in report.post.text.lower())
        and report.post.created_at
        and report.news >= MIN_NEWS
        and not report.features.cues & (Cue.DENIAL | Cue.PROMO | Cue.SLANG)
    ]
    half = MAX_TALLIED // 2
    kept = {*sorted(found, key=lambda report: -report.weight)[:half], *found[-half:]}
    return [report for report in found if report in kept]


def _by_subject(claims: list[_Mention], subjects: Subjects) -> Iterator[list[_Mention]]:
    """One measure's claims, parted so that the dead of one event are not added to another's."""
    for _ in range(SUBJECTS_PER_MEASURE):
        if len(claims) < 2:
            return
        anchor, *others = sorted(claims, key=lambda claim: -claim.report.weight)
        subject, members = subjects.of(anchor.report), {anchor}
        for claim in others:
            if subject.matches(own := subjects.of(claim.report)):
                members.add(claim)
                if not (subjects.are_many and subject.names):  # among many events, names would chain them all
                    subject = subject._replace(names=subject.names | own.names)
        values = {claim.counted.value for claim in members if claim.counted.value >= TELLING_VALUE}
        members.update(c for c in others if c.counted.value in values and subjects.of(c.report).background)
        yield [claim for claim in claims if claim in members]
        claims = [claim for claim in claims if claim not in members]


def _tally(claims: list[_Mention]) -> _Tally | None:
    by_value: dict[int, list[_Mention]] = defaultdict(list)
    for claim in claims:
        by_value[claim.counted.value].append(claim)
    credible = [same for same in by_value.values() if _is_credible(same, claims)]  # by when each was first given
    if not (latest := _latest(credible, claims)):
        return None
    value = latest[0].counted.value
    stale = frozenset(claim.report for claim in claims if claim.counted.value != value)
    others = [same for same in credible if same is not latest and not _is_stray(same, value, claims)]
    return _Tally(latest, others, stale, _weight(claims))


def _latest_figure(tally: _Tally, stale: frozenset[Report]) -> LatestFigure | None:
    if not (report := _best_told([claim for claim in tally.latest if claim.report not in stale] or tally.latest)):
        return None
    before = [claims for claims in tally.others if _since(claims) < report.post.at]
    earlier = sorted(sorted(before, key=_weight, reverse=True)[:EARLIER_SHOWN], key=_since)
    figures = tuple(Figure(claims[0].counted.text, claims[0].report.post) for claims in earlier)
    if not figures and len(tally.latest) < CONSENSUS:
        return None
    return LatestFigure(tally.latest[0].counted.measure, report, figures, tally.stale if figures else frozenset())


def _is_credible(claims: list[_Mention], tally: list[_Mention]) -> bool:
    if _accounts(claims) > 1:
        return True
    is_toll = claims[0].counted.measure in TOLLS
    return _is_sourced(claims) or (is_toll and (len(tally) <= SMALL_TALLY or any(_movements(claims))))


def _latest(credible: list[list[_Mention]], tally: list[_Mention]) -> list[_Mention] | None:
    """The mentions of the figure that stands.

    Tolls rise, so a higher figure takes over at once. A lower one may be a part of the whole, and has to prevail.
    """
    latest = None
    for claims in credible:
        if not _is_forsaken(claims, tally) and (
            not latest or claims[0].counted.value > latest[0].counted.value or _prevails(claims, latest, tally)
        ):
            latest = claims
    return latest


def _is_forsaken(claims: list[_Mention], tally: list[_Mention]) -> bool:
    """Whether people went on to write other figures, long after anyone gave this one."""
    last = claims[-1].report.post.at
    enough = 1 if _accounts(claims) == 1 and not _is_sourced(claims) else max(CONSENSUS, len(claims))
    return sum(claim.report.post.at > last + GRACE for claim in tally) >= enough


def _is_stray(claims: list[_Mention], latest: int, tally: list[_Mention]) -> bool:
    """A figure far above the latest, or a higher one that no one took up, probably counted something else."""
    value = claims[0].counted.value
    return value > STRAY_FACTOR * latest or (value > latest and _accounts(claims) == 1 and _is_forsaken(claims, tally))


def _prevails(claims: list[_Mention], higher: list[_Mention], tally: list[_Mention]) -> bool:
    """Whether a lower figure is called a correction, or has been given often enough since the higher one last was."""
    if LOWERED in _movements(claims):
        return True
    later = [claim for claim in claims if claim.report.post.at > higher[-1].report.post.at]
    if claims[0].counted.measure == "missing" and _is_sourced(claims):  # the missing are found
        return True
    return len(later) >= CONSENSUS or (len(tally) <= SMALL_TALLY and _is_sourced(later))


def _movements(claims: list[_Mention]) -> list[str | None]:
    return [movement(claim.report.post.words, claim.report.post.lang) for claim in claims]


def _is_sourced(claims: list[_Mention]) -> bool:
    return any(claim.report.features.cues & Cue.SOURCE for claim in claims)


def _best_told(claims: list[_Mention]) -> Report | None:
    """The weightiest report whose passage holds the figure."""
    for report, count in sorted(claims, key=lambda claim: -claim.report.weight):
        personal = text_cues(report.text, report.post.lang) & Cue.PERSONAL and count.measure not in TOLLS
        if not personal and any(shown[:2] == count[:2] for shown in extract_counts(report.text, report.post.lang)):
            return report
    return None


def _accounts(claims: list[_Mention]) -> int:
    return len({account for claim in claims for account in claim.report.wording.accounts})


def _since(claims: list[_Mention]) -> float:
    return claims[0].report.post.at


def _weight(claims: list[_Mention]) -> float:
    return sum(claim.report.weight for claim in claims)

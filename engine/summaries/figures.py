"""Figures that change: which is the latest, however little it was shared, and which it leaves behind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.summaries.counts import TOLLS, Count, counts, is_lowered
from engine.summaries.reports import Report
from engine.summaries.subjects import Subjects
from engine.summaries.summary import Figure, Point, Role
from engine.text.cues import Cue, text_cues
from engine.times import HOUR

LEAST_NEWS = 0.45  # chatter quotes any number
MOST_TALLIED = 4000  # reports with figures; the heaviest half and the newest half
SUBJECTS_PER_MEASURE = 3
SMALL_TALLY = 10  # reports; among more, one account's unsourced figure is taken for a slip
GRACE = 3 * HOUR  # for so long after a figure was last given, people may go on writing the old one
CONSENSUS = 3  # reports
TELLING_VALUE = 10  # two posts that give the same figure this high are counting the same thing
EARLIER_SHOWN = 3


class Revision(NamedTuple):
    measure: str
    report: Report  # gives the latest figure
    earlier: tuple[Figure, ...]
    stale: frozenset[Report]  # give another

    @property
    def point(self) -> Point:
        return self.report.point(Role.LATEST if self.earlier else Role.MAIN, self.earlier)


class _Claim(NamedTuple):
    report: Report
    counted: Count


class _Tally(NamedTuple):
    latest: list[_Claim]
    others: list[list[_Claim]]  # by figure
    stale: frozenset[Report]
    weight: float


def revisions(reports: Sequence[Report], subjects: Subjects) -> list[Revision]:
    """Each figure that changed or that several posts agree on, the most reported first. `reports` are in time order."""
    by_measure: dict[str, list[_Claim]] = defaultdict(list)
    for report in _with_figures(reports):
        for count in counts(report.post.words, report.post.lang):
            by_measure[count.measure].append(_Claim(report, count))
    parted = (same for claims in by_measure.values() for same in _by_subject(claims, subjects))
    tallies = sorted(filter(None, map(_tally, parted)), key=lambda tally: -tally.weight)
    stale = frozenset(report for tally in tallies for report in tally.stale)
    return [revision for tally in tallies if (revision := _revision(tally, stale))]


def _with_figures(reports: Sequence[Report]) -> list[Report]:
    found = [
        report
        for report in reports
        if (report.gist.figures or "one " in report.post.text.lower())
        and report.post.created_at
        and report.news >= LEAST_NEWS
        and not report.gist.cues & (Cue.DENIAL | Cue.PROMO | Cue.SLANG)
    ]
    half = MOST_TALLIED // 2
    kept = {*sorted(found, key=lambda report: -report.weight)[:half], *found[-half:]}
    return [report for report in found if report in kept]


def _by_subject(claims: list[_Claim], subjects: Subjects) -> Iterator[list[_Claim]]:
    """One measure's claims, parted so that the dead of one event are not added to another's."""
    for _ in range(SUBJECTS_PER_MEASURE):
        if len(claims) < 2:
            return
        anchor, *others = sorted(claims, key=lambda claim: -claim.report.weight)
        subject, members = subjects.of(anchor.report), {anchor}
        for claim in others:
            if subject.matches(own := subjects.of(claim.report)):
                members.add(claim)
                subject = subject._replace(names=subject.names | own.names)
        values = {claim.counted.value for claim in members if claim.counted.value >= TELLING_VALUE}
        members.update(claim for claim in others if claim.counted.value in values and subjects.is_central(claim.report))
        yield [claim for claim in claims if claim in members]
        claims = [claim for claim in claims if claim not in members]


def _tally(claims: list[_Claim]) -> _Tally | None:
    by_value: dict[int, list[_Claim]] = defaultdict(list)
    for claim in claims:
        by_value[claim.counted.value].append(claim)
    credible = [same for same in by_value.values() if _is_credible(same, claims)]  # by when each was first given
    if not (latest := _latest(credible, claims)):
        return None
    value = latest[0].counted.value
    stale = frozenset(claim.report for claim in claims if claim.counted.value != value)
    others = [same for same in credible if same is not latest and not _is_stray(same, value, claims)]
    return _Tally(latest, others, stale, _weight(claims))


def _revision(tally: _Tally, stale: frozenset[Report]) -> Revision | None:
    if not (report := _best_told([claim for claim in tally.latest if claim.report not in stale] or tally.latest)):
        return None
    before = [claims for claims in tally.others if _since(claims) < report.post.at]
    earlier = sorted(sorted(before, key=_weight, reverse=True)[:EARLIER_SHOWN], key=_since)
    figures = tuple(Figure(claims[0].counted.text, claims[0].report.post) for claims in earlier)
    if not figures and len(tally.latest) < CONSENSUS:
        return None
    return Revision(tally.latest[0].counted.measure, report, figures, tally.stale if figures else frozenset())


def _is_credible(claims: list[_Claim], tally: list[_Claim]) -> bool:
    if _accounts(claims) > 1:
        return True
    is_toll = claims[0].counted.measure in TOLLS
    return _is_sourced(claims) or (is_toll and len(tally) <= SMALL_TALLY)


def _latest(credible: list[list[_Claim]], tally: list[_Claim]) -> list[_Claim] | None:
    """Tolls rise, so a higher figure takes over at once. A lower one may be a part of the whole, and has to prevail."""
    latest = None
    for claims in credible:
        if not _is_forsaken(claims, tally) and (
            not latest or claims[0].counted.value > latest[0].counted.value or _prevails(claims, latest, tally)
        ):
            latest = claims
    return latest


def _is_forsaken(claims: list[_Claim], tally: list[_Claim]) -> bool:
    """People went on to write other figures, long after anyone gave this one."""
    last = claims[-1].report.post.at
    enough = 1 if _accounts(claims) == 1 and not _is_sourced(claims) else max(CONSENSUS, len(claims))
    return sum(claim.report.post.at > last + GRACE for claim in tally) >= enough


def _is_stray(claims: list[_Claim], latest: int, tally: list[_Claim]) -> bool:
    """A high figure that one account gave and no one took up probably counted something else."""
    return claims[0].counted.value > latest and _accounts(claims) == 1 and _is_forsaken(claims, tally)


def _prevails(claims: list[_Claim], higher: list[_Claim], tally: list[_Claim]) -> bool:
    """It is called a correction, or it has been given often enough since anyone last gave the higher figure."""
    if any(is_lowered(claim.report.post.words, claim.report.post.lang) for claim in claims):
        return True
    later = [claim for claim in claims if claim.report.post.at > higher[-1].report.post.at]
    if claims[0].counted.measure == "missing" and _is_sourced(claims):  # the missing are found
        return True
    return len(later) >= CONSENSUS or (len(tally) <= SMALL_TALLY and _is_sourced(later))


def _is_sourced(claims: list[_Claim]) -> bool:
    return any(claim.report.gist.cues & Cue.SOURCE for claim in claims)


def _best_told(claims: list[_Claim]) -> Report | None:
    """The weightiest report whose passage holds the figure."""
    for report, count in sorted(claims, key=lambda claim: -claim.report.weight):
        personal = text_cues(report.text, report.post.lang) & Cue.PERSONAL and count.measure not in TOLLS
        if not personal and any(shown[:2] == count[:2] for shown in counts(report.text, report.post.lang)):
            return report
    return None


def _accounts(claims: list[_Claim]) -> int:
    return len({account for claim in claims for account in claim.report.wording.accounts})


def _since(claims: list[_Claim]) -> float:
    return claims[0].report.post.at


def _weight(claims: list[_Claim]) -> float:
    return sum(claim.report.weight for claim in claims)

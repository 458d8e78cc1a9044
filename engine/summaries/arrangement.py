"""The order of a summary's points: what happened, the latest toll and denials, and then the rest."""

from collections.abc import Iterator, Sequence

from engine.facts.counts import TOLLS
from engine.facts.figures import Tally
from engine.facts.known import Findings
from engine.facts.repeats import SummarySoFar
from engine.facts.reports import Report
from engine.summaries.models import Point, Role

POINTS_PER_UPDATE = 10  # a summary makes room for one changed toll and one denial, and again for each so many points


def arrange(main: Sequence[Report], findings: Findings, size: int) -> list[Point]:
    """Up to `size` points. An outdated figure gives way to the latest, and a denied claim comes with its denial."""
    points: list[Point] = []
    said = SummarySoFar()
    for report in _in_order(main, findings, 1 + size // POINTS_PER_UPDATE):
        point, denial = _point(report, findings), _denial_of(report, findings)
        needed = [point, denial] if denial and not _has_denial(points, report, findings) else [point]
        if len(points) + len(needed) <= size and (_is_unsaid(said, point) or _is_untold(report, findings, points)):
            points += needed
            if len(needed) > 1:
                said.add(needed[1].text, needed[1].post.lang, is_denial=True)
        if len(points) == size:
            break
    return points


def _in_order(main: Sequence[Report], findings: Findings, room: int) -> Iterator[Report]:
    if findings.opening:
        yield findings.opening
    tolls = [each for each in findings.tallies if each.stands.measure in TOLLS and each.stands.earlier]
    stale = {report for each in findings.tallies for report in each.stale}
    yield from [each.report for each in tolls if each.report not in stale][:room]
    told = {denial.text for _, denial in findings.known.denied}
    yield from [denial.report for denial in findings.denials if denial.report.text in told][:room]
    for report in main:
        latest = next((each.report for each in findings.tallies if report in each.stale), report)
        if latest not in stale:
            yield latest


def _point(report: Report, findings: Findings) -> Point:
    accounts = len(report.wording.accounts)
    if any(denial.report is report for denial in findings.denials):
        return Point(report.text, report.post, accounts, Role.DENIAL)
    earlier = next((each.stands.earlier for each in findings.tallies if _gives(report, each)), ())
    return Point(report.text, report.post, accounts, Role.LATEST if earlier else Role.MAIN, earlier)


def _gives(report: Report, tally: Tally) -> bool:
    return report is tally.report and tally.stands.quotation == report.text


def _denial_of(report: Report, findings: Findings) -> Point | None:
    return next((_point(each.report, findings) for each in findings.denials if report in each.claims), None)


def _has_denial(points: Sequence[Point], report: Report, findings: Findings) -> bool:
    denying = [each.report.post for each in findings.denials if report in each.claims]
    return any(point.post in denying for point in points)


def _is_untold(report: Report, findings: Findings, points: Sequence[Point]) -> bool:
    """Whether it gives a changed figure that no point has yet. It then repeats none, however alike their words."""
    told = [point.post for point in points]
    return any(
        _gives(report, each) and each.stands.earlier and not any(given.report.post in told for given in each.support)
        for each in findings.tallies
    )


def _is_unsaid(said: SummarySoFar, point: Point) -> bool:
    return bool(point.text) and said.add(point.text, point.post.lang, is_denial=point.role is Role.DENIAL)

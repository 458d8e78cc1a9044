"""What we know now: what happened, the figures that stand, what is disputed and what was denied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.facts.claims import Claim
from engine.facts.counts import TOLLS
from engine.facts.denials import find_denials
from engine.facts.figures import Figure, StandingFigure, Tally, find_figures
from engine.facts.mentions import TELLING_VALUE
from engine.facts.opening import find_opening
from engine.facts.repeats import SummarySoFar
from engine.facts.reports import Report, read_reports, wordings_of
from engine.facts.standing import Standing, standing_of
from engine.facts.subjects import Subjects
from engine.post import Post

TITLE = "What we know now"
LEADING = 100  # the weightiest reports; the denial of a claim that spread less is no news
MAIN_POINTS = 5  # of those, when no summary says which are its points
OTHER_COUNTS = 2  # beside the tolls
DENIALS = 2


class Quotation(NamedTuple):
    """Words of one post."""

    text: str
    post: Post


class DeniedClaim(NamedTuple):
    """A claim with its denial. The denial does not make it false."""

    claim: Quotation
    denial: Quotation


class Kind(StrEnum):
    """What a line of the block gives."""

    HAPPENED = "happened"
    FIGURE = "figure"
    DISPUTED = "disputed"
    CLAIM = "claim"
    DENIAL = "denial"


class KnownLine(NamedTuple):
    """One line of the block, as every display words it."""

    kind: Kind
    label: str  # our own words, if any
    text: str  # the post's
    post: Post
    earlier: tuple[Figure, ...] = ()


@dataclass(frozen=True, slots=True)
class KnownNow:
    """The present state of a story or subject. It is false when there is nothing to say."""

    happened: Quotation | None = None
    figures: tuple[StandingFigure, ...] = ()  # the main event's first
    denied: tuple[DeniedClaim, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.happened or self.figures or self.denied)

    def lines(self) -> Iterator[KnownLine]:
        """The block in reading order. A sentence is quoted once, and after that only its figure."""
        quoted = set()
        if self.happened:
            quoted.add(self.happened.text)
            yield KnownLine(Kind.HAPPENED, "", *self.happened)
        for each in self.figures:
            figure, label = each.figure, _label(each)
            amount = f"{figure.qualifier or ''} {figure.value:,}".strip() if each.measure in TOLLS else figure.text
            text = amount if each.quotation in (*quoted, figure.text) else f"{amount} – {each.quotation}"
            quoted.add(each.quotation)
            yield KnownLine(Kind.FIGURE, label, text, figure.post, each.earlier)
            yield from (KnownLine(Kind.DISPUTED, "Others say:", rival.text, rival.post) for rival in each.disputed)
        for claim, denial in self.denied:
            yield KnownLine(Kind.CLAIM, "Denied claim:", *claim)
            yield KnownLine(Kind.DENIAL, "Denial:", *denial)

    def quotes(self, text: str) -> bool:
        """Whether the block shows these words, so that what follows it need not."""
        said = [self.happened, *(quotation for pair in self.denied for quotation in pair)]
        return text in [*(each.text for each in said if each), *(each.quotation for each in self.figures)]


class Denial(NamedTuple):
    """A report that denies others."""

    report: Report
    claims: list[Report]


class Findings(NamedTuple):
    """The reports behind the block, by which a summary arranges its points."""

    opening: Report | None
    tallies: list[Tally]  # with those that the block leaves out
    denials: list[Denial]
    known: KnownNow


def what_we_know(posts: Sequence[Post]) -> KnownNow:
    """The present state of whatever some posts are about. They may come in any order, and there may be none."""
    if not posts:
        return KnownNow()
    ordered = sorted(posts, key=lambda post: post.order)
    reports = read_reports(wordings_of(ordered, [1.0] * len(ordered)))
    leading = sorted(reports, key=lambda report: -report.weight)[:LEADING]
    return weigh(reports, Subjects(reports), leading, leading[:MAIN_POINTS]).known


def weigh(
    reports: Sequence[Report], subjects: Subjects, leading: Sequence[Report], points: Sequence[Report]
) -> Findings:
    """Work out what is known from reports in time order. `leading` are widely made claims, and `points` are shown."""
    tallies = find_figures(reports, subjects)
    if subjects.are_many:  # a toll or a denial then matters only if its subject is among the points
        tallies = [each for each in tallies if not {*points}.isdisjoint([*_reports(each), *each.stale])]
        leading = []
    tallies = list(filter(_is_followed, tallies))
    stale = {report for each in tallies for report in each.stale}
    tolls = [each for each in tallies if each.stands.measure in TOLLS]
    deaths = {report for each in tolls[:1] for report in _reports(each)}
    openings = [r for r in points if r not in stale] if subjects.are_many else find_opening(reports, deaths, stale)
    shown = [*points, *openings[:MAIN_POINTS], *(each.report for each in tolls)]
    denials = _denials(reports, leading, shown, subjects)
    denials = [denial for denial in denials if not any(_is_outdated(denial, each) for each in tolls)]
    denied = {claim for denial in denials for claim in denial.claims}
    barred = denied.union(*(_reports(each) for each in tolls if each.report in denied))
    opening = next((report for report in openings[: 2 * MAIN_POINTS] if report not in barred), None)
    told = _distinct(denials, [each.report for each in tolls])
    figures = _shown([each for each in tallies if not any(_is_overturned(each, denial) for denial in told)])
    pairs = tuple(DeniedClaim(_quotation(denial.claims[0]), _quotation(denial.report)) for denial in told)
    return Findings(opening, tallies, denials, KnownNow(opening and _quotation(opening), figures, pairs))


def _denials(
    reports: Sequence[Report], leading: Sequence[Report], shown: Sequence[Report], subjects: Subjects
) -> list[Denial]:
    """Each denial with the claims that it denies, those that are shown first."""
    found = []
    for report in find_denials(reports, leading, shown, subjects)[: 4 * DENIALS]:
        claims = [claim for claim in dict.fromkeys(shown) if find_denials([report], [], [claim], subjects)]
        others = (claim for claim in leading if find_denials([report], [claim], [], subjects) and claim.text)
        if claims := [claim for claim in claims if claim.text] or [*filter(None, [next(others, None)])]:
            found.append(Denial(report, claims))
    return found


def _distinct(denials: Sequence[Denial], tolls: Sequence[Report]) -> list[Denial]:
    """The first few that deny different claims. The denial of a toll comes before any other."""
    found: list[Denial] = []
    said = SummarySoFar()
    for denial in sorted(denials, key=lambda denial: {*denial.claims}.isdisjoint(tolls)):
        is_new = all({*denial.claims}.isdisjoint(other.claims) for other in found)
        if is_new and said.add(denial.report.text, denial.report.post.lang, is_denial=True):
            found.append(denial)
    return found[:DENIALS]


def _is_outdated(denial: Denial, tally: Tally) -> bool:
    """Whether a toll was denied, and a source as strong has given it since."""
    since = [mention for mention in tally.support if mention.at > denial.report.post.at]
    is_confirmed = any(mention.standing >= max(_standing(denial), Standing.STRONG) for mention in since)
    is_of_toll = not {*denial.claims}.isdisjoint([*_reports(tally), *tally.stale])
    return is_of_toll and (is_confirmed or len(since) == len(tally.support))


def _is_overturned(tally: Tally, denial: Denial) -> bool:
    """Whether a figure is denied by a source as strong as any that gave it."""
    strongest = max(mention.standing for mention in tally.support)
    return tally.report in denial.claims and _standing(denial) >= strongest and _denies_count(denial, tally)


def _denies_count(denial: Denial, tally: Tally) -> bool:
    return tally.stands.measure in Claim(denial.report.text, denial.report.post.lang).subject


def _shown(tallies: Sequence[Tally]) -> tuple[StandingFigure, ...]:
    """The tolls, and the other large counts that have changed."""
    tolls = {(each.stands.measure, each.stands.figure.value): each for each in reversed(tallies)}
    kept = [each.stands for each in tallies if each.stands.measure in TOLLS and each in tolls.values()]
    others = [each.stands for each in tallies if each.stands.measure not in TOLLS and each.is_main]
    return (*kept, *others[:OTHER_COUNTS])


def _is_followed(tally: Tally) -> bool:
    """Whether its other figures are outdated. Small counts of other things than people seldom count the same."""
    stands = tally.stands
    return stands.measure in TOLLS or (bool(stands.earlier) and stands.figure.value >= TELLING_VALUE)


def _label(figure: StandingFigure) -> str:
    name = figure.measure.capitalize() if figure.measure in TOLLS else "Latest figure"
    return f"{name}, disputed:" if figure.disputed else f"{name}:"


def _standing(denial: Denial) -> Standing:
    return standing_of(denial.report.post, denial.report.features.cues)


def _reports(tally: Tally) -> list[Report]:
    return [mention.report for mention in tally.support]


def _quotation(report: Report) -> Quotation:
    return Quotation(report.text, report.post)

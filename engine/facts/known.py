"""What we know now: what happened, the figures that stand, what is disputed and what was denied."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.facts.claims import claim_of
from engine.facts.corrections import Change, find_change, is_credible_denial
from engine.facts.counts import TOLLS
from engine.facts.denials import find_denials
from engine.facts.figures import Figure, StandingFigure, Tally, find_figures
from engine.facts.opening import find_opening
from engine.facts.qualifiers import ESTIMATE
from engine.facts.repeats import SummarySoFar
from engine.facts.reports import Report, read_reports, wordings_of
from engine.facts.standing import Standing, standing_of
from engine.facts.subjects import Subjects
from engine.post import Post
from engine.text.lexicon import Cue

TITLE = "What we know now"
LEADING = 100  # the weightiest reports; the denial of a claim that spread less is no news
MAIN_POINTS = 5  # of those, when no summary says which are its points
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
        tallies = [
            each for each in tallies if not {*points}.isdisjoint([*(m.report for m in each.support), *each.stale])
        ]
        leading = []
    stale = {report for each in tallies for report in each.stale}
    deaths = {mention.report for each in tallies[:1] for mention in each.support}
    openings = (
        [r for r in points if r not in stale] if subjects.are_many else find_opening(reports, points, deaths, stale)
    )
    openings = openings[: 2 * MAIN_POINTS]
    figured = [each.report for each in tallies]
    denials = _denials(reports, leading, [*figured, *points, *openings], subjects, tallies)
    barred = {report for denial in denials for report in (denial.report, *denial.claims)}
    opening = next((report for report in openings if report not in barred), None)
    told = _distinct(denials, figured)
    figures = _shown([each for each in tallies if not any(_is_overturned(each, denial) for denial in told)], barred)
    pairs = tuple(DeniedClaim(_quotation(denial.claims[0]), _quotation(denial.report)) for denial in told)
    return Findings(opening, tallies, denials, KnownNow(_quotation(opening) if opening else None, figures, pairs))


def _denials(
    reports: Sequence[Report],
    leading: Sequence[Report],
    shown: Sequence[Report],
    subjects: Subjects,
    tallies: Sequence[Tally],
) -> list[Denial]:
    """Each credible denial with the claims that it denies, those that are shown first."""
    claims = [claim for claim in dict.fromkeys([*shown, *leading]) if not claim.features.cues & Cue.CONTRARY]
    found = []
    for report in filter(_standing, find_denials(reports, leading, shown, subjects)[: 4 * DENIALS]):
        earlier = (claim for claim in claims if claim.post.at <= report.post.at and claim.text)
        denied = [claim for claim in earlier if _is_plainly_denied(claim, report)]
        for tally in tallies:  # to deny a toll is to deny it in any words
            given = [mention.report for mention in tally.support]
            if _is_outdated(report, tally):
                denied = [claim for claim in denied if claim not in given and claim not in tally.stale]
            elif _speaks_of(report, tally) and not {*given}.isdisjoint(denied):
                denied = [claim for claim in dict.fromkeys([tally.report, *denied, *given]) if claim.text]
        if denied:
            found.append(Denial(report, denied))
    return sorted(found, key=lambda denial: denial.report.post.lang != denial.claims[0].post.lang)


def _is_plainly_denied(earlier: Report, later: Report) -> bool:
    """Whether the one would be sent as a correction of the other, in the words that are shown."""
    claim, denial = (claim_of(report.text, report.post.lang) for report in (earlier, later))
    if not denial.features.cues & (Cue.DENIAL | Cue.HEDGE) and denial.counts.keys() & claim.subject & {*TOLLS}:
        return False  # it gives the toll itself, and its `not` is about something else
    return find_change(denial, claim, frozenset()) is Change.DENIED and is_credible_denial(
        denial, claim, later.news, len(later.wording.accounts), _standing(later)
    )


def _distinct(denials: Sequence[Denial], tolls: Sequence[Report]) -> list[Denial]:
    """The first few that deny different claims. The denial of a toll comes before any other."""
    found: list[Denial] = []
    said = SummarySoFar()
    for denial in sorted(denials, key=lambda denial: {*denial.claims}.isdisjoint(tolls)):
        is_new = all({*denial.claims}.isdisjoint(other.claims) for other in found)
        if is_new and said.add(denial.report.text, denial.report.post.lang, is_denial=True):
            found.append(denial)
    return found[:DENIALS]


def _is_outdated(denial: Report, tally: Tally) -> bool:
    """Whether the figure that stands came after a denial of its toll, or a strong source has given it since."""
    since = [mention for mention in tally.support if mention.at > denial.post.at]
    is_confirmed = any(mention.standing >= max(_standing(denial), Standing.STRONG) for mention in since)
    return _speaks_of(denial, tally) and (is_confirmed or len(since) == len(tally.support))


def _is_overturned(tally: Tally, denial: Denial) -> bool:
    """Whether a figure is denied by a source as strong as any that gave it, or was never more than a guess."""
    is_guess = tally.stands.figure.qualifier == ESTIMATE
    is_stronger = _standing(denial.report) >= max(mention.standing for mention in tally.support)
    return tally.report in denial.claims and _speaks_of(denial.report, tally) and (is_guess or is_stronger)


def _speaks_of(denial: Report, tally: Tally) -> bool:
    return tally.stands.measure in claim_of(denial.text, denial.post.lang).subject


def _shown(tallies: Sequence[Tally], denied: Set[Report]) -> tuple[StandingFigure, ...]:
    """Each figure once, and without its sentence if something in that is denied."""
    found: dict[tuple[str, int], StandingFigure] = {}
    for tally in tallies:
        stands = tally.stands
        if stands.measure in TOLLS or (tally.is_main and stands.earlier):
            shown = stands._replace(quotation=stands.figure.text) if tally.report in denied else stands
            found.setdefault((stands.measure, stands.figure.value), shown)
    return tuple(found.values())


def _label(figure: StandingFigure) -> str:
    name = figure.measure.capitalize() if figure.measure in TOLLS else "Latest figure"
    return f"{name}, disputed:" if figure.disputed else f"{name}:"


def _standing(report: Report) -> Standing:
    return standing_of(report.post, report.features.cues)


def _quotation(report: Report) -> Quotation:
    return Quotation(report.text, report.post)

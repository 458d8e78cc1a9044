"""Posts that deny what others have claimed. They are shared less than the claim, so they have to be looked for."""

from collections.abc import Sequence

from engine.facts.claims import claim_of
from engine.facts.relations import Relation, relate
from engine.facts.reports import Report
from engine.facts.standing import Standing, standing_of
from engine.facts.subjects import Subjects
from engine.text.lexicon import Cue

MIN_NEWS = 0.5
UNSOURCED_NEWS = 0.7  # anyone can call a thing fake
MAX_TRIED = 80
SOURCED = 3.0  # "police deny" outweighs "police say no", which outweighs a bare "fake"
OF_A_MAIN_POINT = 10.0
MIN_DENIAL_NEWS = 0.6


def find_denials(
    reports: Sequence[Report], claims: Sequence[Report], shown: Sequence[Report], subjects: Subjects
) -> list[Report]:
    """The reports that deny one of the `shown` points, and then those that deny another of the leading `claims`."""
    affirmed = {claim: claim_of(claim.post.words, claim.post.lang) for claim in [*shown, *claims]}
    possible = (
        report
        for report in reports
        if report.features.cues & Cue.CONTRARY
        and (may_deny(report.features.cues, report.news, len(report.wording.accounts)) or _is_strong(report))
    )
    weights = {}
    for report in sorted(possible, key=_weight, reverse=True)[:MAX_TRIED]:
        later = claim_of(report.text, report.post.lang)
        denied = [
            claim
            for claim, said in affirmed.items()
            if claim.post.at <= report.post.at
            and relate(said, later) is Relation.DENIES
            and subjects.of(report).matches(subjects.of(claim))
        ]
        of_a_main_point = any(claim in shown for claim in denied)
        if of_a_main_point or (denied and report.features.cues & Cue.DENIAL):  # most plain negations deny nothing
            weights[report] = _weight(report) * (OF_A_MAIN_POINT if of_a_main_point else 1)
    return sorted(weights, key=lambda report: (-weights[report], -report.post.at))


def may_deny(cues: int, news: float, accounts: int) -> bool:
    """Whether a text with these cues, this news score and so many accounts is fit to be shown as a denial."""
    if cues & (Cue.FEELING | Cue.SLANG | Cue.PROMO):
        return False
    if cues & Cue.SOURCE:
        return bool(cues & Cue.CONTRARY) and news >= MIN_NEWS
    return bool(cues & Cue.DENIAL) and news >= (MIN_DENIAL_NEWS if accounts > 1 else UNSOURCED_NEWS)


def _is_strong(report: Report) -> bool:
    return report.news >= UNSOURCED_NEWS and standing_of(report.post, report.features.cues) >= Standing.STRONG


def _weight(report: Report) -> float:
    cues = report.features.cues
    return report.weight * (SOURCED if cues & Cue.SOURCE else 1) * (SOURCED if cues & Cue.DENIAL else 1)

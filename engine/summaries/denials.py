"""Posts that deny what others have claimed. They are shared less than the claim, so they have to be looked for."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.summaries.counts import toll
from engine.summaries.reports import Report
from engine.summaries.subjects import Subjects
from engine.text.cues import Cue, figure_words, text_cues, word_cues
from engine.text.words import Word, words

LEAST_NEWS = 0.5
UNSOURCED_NEWS = 0.7  # anyone can call a thing fake
MOST_TRIED = 80
SCOPE = 4  # words of substance that a denial is taken to cover
DISPUTED_SHARE = 0.5  # a claim must hold more of them than this to be the one denied
SOURCED = 3.0  # "police deny" outweighs "police say no", which outweighs a bare "fake"
OF_A_MAIN_POINT = 10.0

_TOLL = "toll:"


def denials(
    reports: Sequence[Report], claims: Sequence[Report], shown: Sequence[Report], subjects: Subjects
) -> list[Report]:
    """The reports that deny one of the `shown` points, and then those that deny another of the leading `claims`."""
    affirmed = {claim: _said(claim) for claim in [*shown, *claims] if not claim.gist.cues & Cue.CONTRARY}
    weights = {}
    for report in sorted(filter(_may_deny, reports), key=_weight, reverse=True)[:MOST_TRIED]:
        scopes = list(_scopes(report))
        denied = [
            claim
            for claim, said in affirmed.items()
            if claim.post.at <= report.post.at
            and any(_covers(said, scope) for scope in scopes)
            and subjects.of(report).matches(subjects.of(claim))
        ]
        of_a_main_point = any(claim in shown for claim in denied)
        if of_a_main_point or (denied and report.gist.cues & Cue.DENIAL):  # most plain negations deny nothing
            weights[report] = _weight(report) * OF_A_MAIN_POINT**of_a_main_point
    return sorted(weights, key=lambda report: (-weights[report], -report.post.at))


def _may_deny(report: Report) -> bool:
    cues = report.gist.cues
    if cues & Cue.SOURCE:
        return bool(cues & Cue.CONTRARY) and report.news >= LEAST_NEWS
    return bool(cues & Cue.DENIAL) and report.news >= UNSOURCED_NEWS


def _weight(report: Report) -> float:
    cues = report.gist.cues
    return report.weight * SOURCED ** (bool(cues & Cue.SOURCE) + bool(cues & Cue.DENIAL))


def _scopes(report: Report) -> Iterator[list[str]]:
    """What each negation in the passage denies: the words after it or, as in `… is false`, those before."""
    lang = report.post.lang
    register = text_cues(report.text, lang)
    if "?" in report.text or register & (Cue.FEELING | Cue.SLANG | Cue.PROMO):
        return
    sourced = register & Cue.SOURCE
    row = words(report.text, lang)
    for at, word in enumerate(row):
        cues = word_cues(word.text, lang) if word else 0
        if cues & Cue.DENIAL or (cues & Cue.NEGATION and sourced and not _is_request(row[at + 1 : at + 2])):
            yield (after := _substance(list(takewhile(bool, row[at + 1 :])), lang))[:SCOPE]
            if cues & Cue.DENIAL and not after and (sourced or len(report.wording.accounts) > 1):
                yield _substance(row[:at][::-1], lang)[:SCOPE]


def _is_request(following: Sequence[Word | None]) -> bool:
    """`Police ask people not to share pictures` denies nothing."""
    return any(word and word.text.lower() == "to" for word in following)


def _covers(said: set[str], scope: list[str]) -> bool:
    """A toll or figure straight after the negation is enough, whatever follows: `deny any deaths at the depot`."""
    if any(key in said and (key.startswith(_TOLL) or key[0].isdigit()) for key in scope[:1]):
        return True
    return len(said.intersection(scope)) > DISPUTED_SHARE * len(scope)


def _said(claim: Report) -> set[str]:
    return {_key(word, claim.post.lang) for word in words(claim.post.words, claim.post.lang) if word}


def _substance(row: Sequence[Word | None], lang: str) -> list[str]:
    return [_key(word, lang) for word in row if word and _has_substance(word, lang)]


def _has_substance(word: Word, lang: str) -> bool:
    cues = word_cues(word.text, lang)
    return bool(word.text[0].isdigit() or cues & Cue.NUMBER or toll(word.text, lang) or not (word.is_stop or cues))


def _key(word: Word, lang: str) -> str:
    """One spelling for `three` and `3`, and for `deaths` and `killed`."""
    measure = toll(word.text, lang)
    return _TOLL + measure if measure else figure_words(lang).get(word.text.lower(), word.stem)

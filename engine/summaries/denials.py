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
    affirming = (claim for claim in [*shown, *claims] if not claim.gist.cues & Cue.CONTRARY)
    affirmed = {claim: said_in(claim.post.words, claim.post.lang) for claim in affirming}
    possible = (report for report in reports if may_deny(report.gist.cues, report.news))
    weights = {}
    for report in sorted(possible, key=_weight, reverse=True)[:MOST_TRIED]:
        scopes = list(scopes_in(report.text, report.post.lang, len(report.wording.accounts)))
        denied = [
            claim
            for claim, said in affirmed.items()
            if claim.post.at <= report.post.at
            and any(covers(said, scope) for scope in scopes)
            and subjects.of(report).matches(subjects.of(claim))
        ]
        of_a_main_point = any(claim in shown for claim in denied)
        if of_a_main_point or (denied and report.gist.cues & Cue.DENIAL):  # most plain negations deny nothing
            weights[report] = _weight(report) * OF_A_MAIN_POINT**of_a_main_point
    return sorted(weights, key=lambda report: (-weights[report], -report.post.at))


def may_deny(cues: int, news: float) -> bool:
    if cues & Cue.SOURCE:
        return bool(cues & Cue.CONTRARY) and news >= LEAST_NEWS
    return bool(cues & Cue.DENIAL) and news >= UNSOURCED_NEWS


def _weight(report: Report) -> float:
    cues = report.gist.cues
    return report.weight * SOURCED ** (bool(cues & Cue.SOURCE) + bool(cues & Cue.DENIAL))


def scopes_in(text: str, lang: str, accounts: int) -> Iterator[list[str]]:
    """What each negation in the passage denies: the words after it or, as in `… is false`, those before."""
    register = text_cues(text, lang)
    if "?" in text or register & (Cue.FEELING | Cue.SLANG | Cue.PROMO):
        return
    sourced = register & Cue.SOURCE
    row = words(text, lang)
    for at, word in enumerate(row):
        cues = word_cues(word.text, lang) if word else 0
        if cues & Cue.DENIAL or (cues & Cue.NEGATION and sourced and not _is_idle(row[at + 1 : at + 2], lang)):
            yield (after := _substance(list(takewhile(bool, row[at + 1 :])), lang))[:SCOPE]
            if cues & Cue.DENIAL and not after and (sourced or accounts > 1):
                yield _substance(row[:at][::-1], lang)[:SCOPE]


def _is_idle(following: Sequence[Word | None], lang: str) -> bool:
    """`Police ask people not to share it` and `police will not confirm it` deny nothing."""
    return any(word and (word.text == "to" or word_cues(word.text, lang) & Cue.SOURCE) for word in following)


def covers(said: set[str], scope: list[str]) -> bool:
    """A toll or figure straight after the negation is enough, whatever follows: `deny any deaths at the depot`."""
    if any(key in said and (key.startswith(_TOLL) or key[0].isdigit()) for key in scope[:1]):
        return True
    return len(said.intersection(scope)) > DISPUTED_SHARE * len(scope)


def said_in(text: str, lang: str) -> set[str]:
    return {_key(word, lang) for word in words(text, lang) if word}


def _substance(row: Sequence[Word | None], lang: str) -> list[str]:
    return [_key(word, lang) for word in row if word and _has_substance(word, lang)]


def _has_substance(word: Word, lang: str) -> bool:
    cues = word_cues(word.text, lang)
    return bool(word.text[0].isdigit() or cues & Cue.NUMBER or toll(word.text, lang) or not (word.is_stop or cues))


def _key(word: Word, lang: str) -> str:
    """One spelling for `three` and `3`, and for `deaths` and `killed`."""
    measure = toll(word.text, lang)
    return _TOLL + measure if measure else figure_words(lang).get(word.text.lower(), word.stem)

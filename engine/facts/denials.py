"""Posts that deny what others have claimed. They are shared less than the claim, so they have to be looked for."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.facts.analysis import text_features
from engine.facts.counts import toll
from engine.facts.reports import Report
from engine.facts.subjects import Subjects
from engine.post import Post
from engine.text.lexicon import Cue, figure_words, text_cues, word_cues
from engine.text.words import Word, words

MIN_NEWS = 0.5
UNSOURCED_NEWS = 0.7  # anyone can call a thing fake
MAX_TRIED = 80
SCOPE = 4  # words of substance that a denial is taken to cover
DISPUTED_SHARE = 0.5  # a claim must hold more of them than this to be the one denied
SOURCED = 3.0  # "police deny" outweighs "police say no", which outweighs a bare "fake"
OF_A_MAIN_POINT = 10.0
MIN_DENIAL_NEWS = 0.6
DENIED_SHARE = 0.4  # of a claim's terms, which a later denial must repeat

_TOLL = "toll:"


def find_denials(
    reports: Sequence[Report], claims: Sequence[Report], shown: Sequence[Report], subjects: Subjects
) -> list[Report]:
    """The reports that deny one of the `shown` points, and then those that deny another of the leading `claims`."""
    affirming = (claim for claim in [*shown, *claims] if not claim.features.cues & Cue.CONTRARY)
    affirmed = {claim: said_in(claim.post.words, claim.post.lang) for claim in affirming}
    possible = (report for report in reports if may_deny(report.features.cues, report.news))
    weights = {}
    for report in sorted(possible, key=_weight, reverse=True)[:MAX_TRIED]:
        scopes = list(scopes_in(report.text, report.post.lang, len(report.wording.accounts)))
        denied = [
            claim
            for claim, said in affirmed.items()
            if claim.post.at <= report.post.at
            and any(covers(said, scope) for scope in scopes)
            and subjects.of(report).matches(subjects.of(claim))
        ]
        of_a_main_point = any(claim in shown for claim in denied)
        if of_a_main_point or (denied and report.features.cues & Cue.DENIAL):  # most plain negations deny nothing
            weights[report] = _weight(report) * (OF_A_MAIN_POINT if of_a_main_point else 1)
    return sorted(weights, key=lambda report: (-weights[report], -report.post.at))


def denied_later(posts: Sequence[tuple[Post, float]]) -> Iterator[bool]:
    """For each of a story's leading posts, given with its news score, whether a later one of them denies it."""
    said = [text_features(post.words, post.lang) for post, _ in posts]
    denying = [
        (post.claimed_at, features.vector.keys())
        for (post, news), features in zip(posts, said, strict=True)
        if features.cues & Cue.DENIAL and news >= MIN_DENIAL_NEWS
    ]
    for (post, _), features in zip(posts, said, strict=True):
        shared = (len(terms & features.vector.keys()) for at, terms in denying if at > post.claimed_at)
        yield not features.cues & Cue.CONTRARY and max(shared, default=0) > DENIED_SHARE * len(features.vector)


def may_deny(cues: int, news: float) -> bool:
    if cues & Cue.SOURCE:
        return bool(cues & Cue.CONTRARY) and news >= MIN_NEWS
    return bool(cues & Cue.DENIAL) and news >= UNSOURCED_NEWS


def _weight(report: Report) -> float:
    cues = report.features.cues
    return report.weight * (SOURCED if cues & Cue.SOURCE else 1) * (SOURCED if cues & Cue.DENIAL else 1)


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
    """Whether a negation denies nothing.

    `Police ask people not to share it` and `police will not confirm it` deny nothing.
    """
    return any(word and (word.text == "to" or word_cues(word.text, lang) & Cue.SOURCE) for word in following)


def covers(said: set[str], scope: list[str]) -> bool:
    """Whether a negation's scope is what a claim said.

    A toll or figure straight after the negation is enough, whatever follows: `deny any deaths at the depot`.
    """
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

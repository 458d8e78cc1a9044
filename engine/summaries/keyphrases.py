"""The default method's keyphrases: TextRank over its shortlist, tempered by how much the posts use each word."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from engine.facts.counts import is_unit, toll
from engine.facts.reports import Report
from engine.query import Query
from engine.summaries.centrality import Phrase, PhraseCounts, runs, textrank
from engine.summaries.greedy_cover import Concept, Cover
from engine.summaries.models import PAPER, Keyword
from engine.text.cleaning import MAX_NAME_LETTERS
from engine.text.frequency import MIN_FREQUENCY, ORDINARY_FREQUENCY, STOP_WORD_FREQUENCY, is_stop_word, word_frequency
from engine.text.lexicon import Cue, word_cues
from engine.text.normalize import fold
from engine.text.tagger import NOUNS, tag_line
from engine.text.terms import is_keyword
from engine.text.tokens import TokenKind, spelled_words
from engine.text.words import Word, words

MAX_PHRASE_WORDS = 4  # words
FIXED_PHRASE = 0.3  # words merge when they stand together this often, against the geometric mean of their uses
NOUN_SHARE = 0.3  # a phrase ends in a word that is a noun in at least this share of its uses
MOSTLY = 0.6  # a word with this share of its uses inside one phrase is not listed alone
UNTAGGED_SHARE = 2e-4  # without a tagger, lower-case words commoner than this are taken for grammar
RARITY_POWER = 1.5  # "areas" and "events" are frequent under any hashtag
MIN_MERIT = 0.1  # added to a word's rarity and to its support, so that neither alone rules it out

_NOUN, _MODIFIER = "N", "A"
_IN_A_PHRASE = NOUNS | {_MODIFIER}
_WITH_ARTICLES = ("de", "es", "fr", "it", "nl", "pt")


def keyphrases(reports: Sequence[Report], values: Mapping[Concept, float], query: Query) -> list[Keyword]:
    """The keyphrases, best first, without the query's own words. The best scores 1."""
    tagged = [_tagged(report) for report in reports]
    as_noun: dict[str, float] = defaultdict(float)
    for word, tag in filter(None, chain.from_iterable(tagged)):
        as_noun[word.stem] += (tag in NOUNS) - NOUN_SHARE
    lines = [[pair[0] if pair and pair[1] in _IN_A_PHRASE else None for pair in row] for row in tagged]
    ranks = textrank(lines, PAPER)
    phrases, merits, sources = PhraseCounts(), {}, set()
    for report, line in zip(reports, lines, strict=True):
        for run in runs(line, ranks):
            for at, word in enumerate(run):
                rarity = math.log10(STOP_WORD_FREQUENCY / word_frequency(word.text, report.post.lang)) + MIN_MERIT
                merits[word.stem] = (
                    math.sqrt(ranks[word.stem]) * rarity**RARITY_POWER * (values.get(word.stem, 0) + MIN_MERIT)
                )
                if word_cues(word.text, report.post.lang) & Cue.SOURCE:  # "officials" or "confirm" says nothing alone
                    sources.add(word.stem)
                for start in range(max(at + 1 - MAX_PHRASE_WORDS, 0), at + 1):
                    phrases.add(run[start : at + 1])
    asked = _asked(query)
    fit = [p for p in _fixed(phrases.counts) if as_noun[p[-1]] >= 0 and not _is_asked(phrases.spelling(p), asked)]
    fit = [phrase for phrase in fit if len(phrase) > 1 or phrase[0] not in sources]
    found = list(_varied(fit, phrases, merits))
    return [Keyword(text, score / found[0].score) for text, score in found]


def _tagged(report: Report) -> list[tuple[Word, str] | None]:
    """The words of some substance, with their parts of speech. Tolls count as nouns, as does any word in doubt."""
    lang = report.post.lang
    row = words(report.text, lang)
    tags = _english_tags(report.text) if lang == "en" else _guessed_tags(row, lang)
    return [
        (word, _NOUN if toll(word.text, lang) else tags.get(word.text.lower(), _NOUN))
        if word and _is_topical(word, report)
        else None
        for word in row
    ]


def _english_tags(text: str) -> dict[str, str]:
    titled = text.istitle() or text.isupper()  # the tagger would see only names
    found = tag_line(text.lower() if titled else text)
    return {part.lower(): tag for word, tag in found for part in spelled_words(word)}


def _guessed_tags(row: Sequence[Word | None], lang: str) -> dict[str, str]:
    """Where a language has articles, a noun has a capital or follows one of them, or a preposition."""
    if lang not in _WITH_ARTICLES:
        return {}
    return {
        word.text.lower(): _MODIFIER
        for before, word in pairwise([None, *row])
        if word and not _is_noun(word, before, lang)
    }


def _is_noun(word: Word, before: Word | None, lang: str) -> bool:
    if before is None:  # a capital here shows nothing
        return word.text[0].isupper() and word_frequency(word.text, lang) < ORDINARY_FREQUENCY
    return word.text[0].isupper() or bool(word_cues(before.text, lang) & Cue.DANGLING)


def _is_topical(word: Word, report: Report) -> bool:
    text, lang = word.text, report.post.lang
    if word.is_stop or text[0].isdigit() or word.kind is TokenKind.HASHTAG or is_unit(text, lang):
        return False
    if not is_keyword(text, lang) or word_cues(text, lang) & (Cue.OUTLET | Cue.SHORT) or text in report.post.mentions:
        return False
    if len(text) == 2 and text.isascii() and not text.isupper():  # "St", "hr"
        return False
    if lang == "en":  # a hashtag that is no word belongs with the related hashtags
        return (
            text not in report.post.hashtags
            or word_frequency(text, lang) > MIN_FREQUENCY
            or len(text) <= MAX_NAME_LETTERS
        )
    common = word_frequency(text, lang) > UNTAGGED_SHARE and text.islower() and not toll(text, lang)
    elided = f"{text}'" in report.text.replace("’", "'")
    return not (common or elided or is_stop_word(text, "en") or word_cues(text, lang) & Cue.SOURCE)


def _fixed(uses: Counter[Phrase]) -> list[Phrase]:
    """The single words and the fixed phrases, without those that mostly occur inside a longer one."""
    fixed = [
        phrase
        for phrase, count in uses.items()
        if len(phrase) == 1 or (count > 1 and count >= FIXED_PHRASE * math.sqrt(uses[phrase[:1]] * uses[phrase[-1:]]))
    ]
    inside = {part for whole in fixed for part in (whole[1:], whole[:-1]) if uses[whole] >= MOSTLY * uses[part]}
    return [phrase for phrase in fixed if phrase not in inside]


def _varied(fit: Sequence[Phrase], phrases: PhraseCounts, merits: Mapping[str, float]) -> Iterator[Keyword]:
    """Yield phrases best first.

    A word is worth less each time, so that the list is not one name with twenty endings.
    """
    cover, used, spelled = Cover(dict(merits.items())), set[str](), set[str]()
    uses = phrases.counts
    priors = [math.sqrt(uses[phrase] / max(uses[(stem,)] for stem in phrase) / len(phrase)) for phrase in fit]
    for index in cover.offers(fit, priors):
        phrase, text = fit[index], phrases.spelling(fit[index])
        if not used.issuperset(phrase) and fold(text) not in spelled:
            yield Keyword(text, priors[index] * cover.gain(phrase))
            cover.take(phrase)
            used.update(phrase)
            spelled.add(fold(text))


def _asked(query: Query) -> set[str]:
    """The query's words, with each hashtag both whole and apart."""
    spelled = [spelled_words(term.text) for term in query.required]
    return {fold(word) for parts in spelled for word in [*parts, "".join(parts)]}


def _is_asked(phrase: str, asked: set[str]) -> bool:
    parts = fold(phrase).split()
    return "".join(parts) in asked or asked.issuperset(parts)

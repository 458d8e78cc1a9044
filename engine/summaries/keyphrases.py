"""The default method's keyphrases: TextRank over its shortlist, tempered by how much the posts use each word."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from engine.query import Query
from engine.summaries.counts import is_unit, toll
from engine.summaries.cover import Concept, Cover
from engine.summaries.reports import Report
from engine.summaries.summary import Keyword
from engine.summaries.textrank import Phrase, Phrases, runs, textrank
from engine.summaries.thresholds import PAPER
from engine.text.cues import Cue, word_cues
from engine.text.folding import fold
from engine.text.gist import is_keyword
from engine.text.rarity import RAREST_SHARE, STOP_WORD_SHARE, is_stop_word, share
from engine.text.tagger import NOUNS, tag_text
from engine.text.tags import LONGEST_NAME
from engine.text.tokens import Kind, spelled_words
from engine.text.words import Word, words

LONGEST_PHRASE = 3  # words
FIXED_PHRASE = 0.3  # words merge when they stand together this often, against the geometric mean of their uses
MOSTLY = 0.6  # a word with this share of its uses inside one phrase is not listed alone
UNTAGGED_SHARE = 2e-4  # without a tagger, lower-case words commoner than this are taken for grammar
LEAST_MERIT = 0.1  # added to a word's rarity and to its support, so that neither alone rules it out

_NOUN = "N"
_IN_A_PHRASE = NOUNS | {"A"}  # adjectives too, though not at its end


def keyphrases(reports: Sequence[Report], values: Mapping[Concept, float], query: Query) -> list[Keyword]:
    """Best first, without the query's own words. The best scores 1."""
    tagged = [_tagged(report) for report in reports]
    as_noun = Counter[str]()
    for word, tag in filter(None, chain.from_iterable(tagged)):
        as_noun[word.stem] += 1 if tag in NOUNS else -1
    lines = [[pair[0] if pair and pair[1] in _IN_A_PHRASE else None for pair in row] for row in tagged]
    ranks = textrank(lines, PAPER)
    phrases, merits = Phrases(), {}
    for report, line in zip(reports, lines, strict=True):
        for run in runs(line, ranks):
            for at, word in enumerate(run):
                rarity = math.log10(STOP_WORD_SHARE / share(word.text, report.post.lang)) + LEAST_MERIT
                merits[word.stem] = math.sqrt(ranks[word.stem] * rarity) * (values.get(word.stem, 0) + LEAST_MERIT)
                for start in range(max(at + 1 - LONGEST_PHRASE, 0), at + 1):
                    phrases.add(run[start : at + 1])
    asked = _asked(query)
    fit = [p for p in _fixed(phrases.counts) if as_noun[p[-1]] >= 0 and not _is_asked(phrases.spelling(p), asked)]
    found = list(_varied(fit, phrases, merits))
    return [Keyword(text, score / found[0].score) for text, score in found]


def _tagged(report: Report) -> list[tuple[Word, str] | None]:
    """The words of some substance, with their parts of speech. Outside English all count as nouns, as tolls do."""
    text, lang = report.text, report.post.lang
    titled = text.istitle() or text.isupper()  # the tagger would see only names
    found = tag_text(text.lower() if titled else text) if lang == "en" else []
    tags = {part.lower(): tag for word, tag in found for part in spelled_words(word) if not toll(part, lang)}
    return [
        (word, tags.get(word.text.lower(), _NOUN)) if word and _is_topical(word, report) else None
        for word in words(text, lang)
    ]


def _is_topical(word: Word, report: Report) -> bool:
    text, lang = word.text, report.post.lang
    if word.is_stop or text[0].isdigit() or word.kind is Kind.HASHTAG or is_unit(text, lang):
        return False
    if not is_keyword(text, lang) or word_cues(text, lang) & (Cue.OUTLET | Cue.SHORT) or text in report.post.mentions:
        return False
    if len(text) == 2 and text.isascii() and not text.isupper():  # "St", "hr"
        return False
    if lang == "en":  # a hashtag that is no word belongs with the related hashtags
        return text not in report.post.hashtags or share(text, lang) > RAREST_SHARE or len(text) <= LONGEST_NAME
    common = share(text, lang) > UNTAGGED_SHARE and text.islower() and not toll(text, lang)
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


def _varied(fit: Sequence[Phrase], phrases: Phrases, merits: Mapping[str, float]) -> Iterator[Keyword]:
    """Best first, where a word is worth less each time, so that the list is not one name with twenty endings."""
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

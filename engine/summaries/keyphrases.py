"""The default method's keyphrases: TextRank over its shortlist, tempered by how much the posts use each word."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from engine.query import Query
from engine.summaries.counts import is_unit, toll
from engine.summaries.cover import Concept, Cover
from engine.summaries.reports import Report
from engine.summaries.summary import Keyword
from engine.summaries.textrank import Line, Phrase, Phrases, runs, textrank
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
ADJECTIVE = "A"


def keyphrases(reports: Sequence[Report], values: Mapping[Concept, float], query: Query) -> list[Keyword]:
    """Best first, without the query's own words. The best scores 1."""
    tagged = [(report.post.lang, *_line(report)) for report in reports]
    ranks = textrank([line for _, line, _ in tagged], PAPER)
    phrases, merits, as_noun = Phrases(), {}, Counter[str]()
    for lang, line, nouns in tagged:
        for run in runs(line, ranks):
            for at, word in enumerate(run):
                rarity = math.log10(STOP_WORD_SHARE / share(word.text, lang)) + LEAST_MERIT
                merits[word.stem] = math.sqrt(ranks[word.stem] * rarity) * (values.get(word.stem, 0) + LEAST_MERIT)
                as_noun[word.stem] += 1 if word.text.lower() in nouns else -1
                for start in range(max(at + 1 - LONGEST_PHRASE, 0), at + 1):
                    phrases.add(run[start : at + 1])
    asked = _asked(query)
    fit = [p for p in _fixed(phrases.counts) if as_noun[p[-1]] >= 0 and not _is_asked(phrases.spelling(p), asked)]
    found = list(_varied(fit, phrases, merits))
    return [Keyword(text, score / found[0].score) for text, score in found]


def _line(report: Report) -> tuple[Line, set[str]]:
    """The words that may be in a keyphrase, and those of them that may end one."""
    text, lang = report.text, report.post.lang
    row = [word if word and _is_topical(word, report) else None for word in words(text, lang)]
    if lang != "en":
        return row, {word.text.lower() for word in row if word}
    titled = text.istitle() or text.isupper()  # the tagger would see only names
    tags = {word.lower(): tag for word, tag in tag_text(text.lower() if titled else text)}
    nouns = {part for word, tag in tags.items() if tag in NOUNS or toll(word, lang) for part in spelled_words(word)}
    kept = nouns | {word for word, tag in tags.items() if tag == ADJECTIVE}
    return [word if word and word.text.lower() in kept else None for word in row], nouns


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

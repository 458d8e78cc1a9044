"""The parts of a post that can stand alone: statements for a headline, and a passage for a summary."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from engine.post import Post
from engine.text.cleaning import (
    NO_USAGE,
    TagUsage,
    as_words,
    is_label,
    without_asides,
    without_labels,
    without_leading_tags,
    without_trailing_tags,
)
from engine.text.display import one_line
from engine.text.lexicon import Cue, text_cues, word_cues
from engine.text.readability import MAX_HEADLINE_LENGTH, MIN_WORDS, READABLE, has_verb, readability
from engine.text.sentences import SEPARATOR, Sentence, is_unbalanced, sentences, tidy
from engine.text.terms import terms
from engine.text.tokens import TokenKind, tokens

# What each of these leaves of a statement's quality.
_CUT_OFF = 0.03
_GAPPED = 0.45
_SHORTENED = 0.8
_LATER_SENTENCE = 0.7  # it may lean on the one before for its subject
_EXCLAIMED = 0.7
_AWKWARD_TAG = 0.6

_REMARK = 6  # words; a sentence this short is about its neighbour
_WHOLE_CLAUSE = 7  # words
_LONG_CLAUSE = 11  # words; by now a comma no longer parts a subject from its verb
_CLAUSE_END = re.compile(
    r"; |, (?=(?:which|who|where|with|\w+ing|alors|après|tandis) )|,? (?=(?:after|amid|while) )|(?P<comma>, )"
)
_TAG_SIGN = re.compile("[#＃@＠]")
_ENDING = re.compile(r"(?:,|:| -)(?: [^ ,:]+){1,6}$")

MAX_PASSAGE_LENGTH = 280  # characters, unless it is one sentence
WORTH_ADDING = 0.1  # the quality from which a sentence may stand beside a better one

_ENDINGS = tuple(".?!؟。？।")
_ASIDE = Cue.FEELING | Cue.SLANG | Cue.PROMO | Cue.POINTER


class Statement(NamedTuple):
    """A line that could be a headline."""

    text: str
    quality: float  # 1 reads like a wire headline


def statements_of(post: Post, usage: TagUsage = NO_USAGE) -> list[Statement]:
    """A post's possible headlines. An article has one, its own title, which is fit to print however it reads."""
    if title := post.title:
        quality = max((each.quality for each in statements(title, post.lang)), default=0)
        return [Statement(one_line(title), max(quality, READABLE))]
    return statements(post.text, post.lang, usage)


def statements(text: str, lang: str, usage: TagUsage = NO_USAGE) -> list[Statement]:
    """A text's possible headlines.

    Each has only its words, and keeps the negations, hedges and sources that bear on it.
    """
    if usage is not NO_USAGE and _TAG_SIGN.search(text):  # only tags are read in the light of other posts
        return list(chain.from_iterable(statements_by_sentence(text, lang, usage)))
    return list(_statements_alone(text, lang))


@lru_cache(maxsize=8192)  # one post is written up for every query that it matches
def _statements_alone(text: str, lang: str) -> tuple[Statement, ...]:
    return tuple(chain.from_iterable(statements_by_sentence(text, lang)))


def statements_by_sentence(text: str, lang: str, usage: TagUsage = NO_USAGE) -> Iterator[list[Statement]]:
    """For each sentence, the whole of it and then its shortenings."""
    later = False
    for sentence in with_remarks([part for part in sentences(text, lang) if not is_label(part.text, lang)], lang):
        words, awkward_tags = as_words(_trimmed(sentence.text, lang, usage), lang, usage)
        if not (line := tidy(words)):
            continue
        flaws = _AWKWARD_TAG**awkward_tags
        for left, applies in ((_GAPPED, sentence.gapped), (_LATER_SENTENCE, later), (_EXCLAIMED, "!" in sentence.text)):
            if applies:
                flaws *= left
        versions = [(line, _CUT_OFF if sentence.cut else 1.0), *_shortenings(line, lang, sentence.cut)]
        yield [Statement(version, readability(version, lang) * flaws * cost) for version, cost in versions]
        later = later or len(line.split()) >= MIN_WORDS


def last_resort(text: str, lang: str) -> str:
    """The best that can be shown of a post, even one of only tags, links or emoji."""
    if found := statements(text, lang):
        return max(found, key=lambda statement: statement.quality).text
    return " ".join(word for kind, word in tokens(text) if kind is not TokenKind.LINK) or one_line(text)


def _trimmed(text: str, lang: str, usage: TagUsage) -> str:
    text = without_asides(text, lang).strip()
    once = _peeled(text, lang, usage)
    return text if once == text else _peeled(once, lang, usage)  # labels hide behind tags, and tags behind labels


def _peeled(text: str, lang: str, usage: TagUsage) -> str:
    return without_leading_tags(without_labels(without_trailing_tags(text, lang, usage), lang), lang)


def with_remarks(parts: list[Sentence], lang: str) -> list[Sentence]:
    """Join `Unconfirmed.` or `This is false.` to the sentence that it is about."""
    joined: list[Sentence] = []
    waiting = False
    for sentence in parts:
        remark = _is_remark(sentence.text, lang)
        if joined and (waiting or remark):
            previous = joined.pop()
            text = (". " if previous.text[-1].isalnum() else " ").join([previous.text, sentence.text])
            sentence = Sentence(text, previous.cut or sentence.cut, previous.gapped or sentence.gapped)
            waiting = False
        else:
            waiting = remark and len(tokens(sentence.text)) <= _REMARK
        joined.append(sentence)
    return joined


def _is_remark(text: str, lang: str) -> bool:
    cues, subject = text_cues(text, lang), len(terms(text, lang))
    if cues & Cue.NEGATION and (not subject or (cues & (Cue.SOURCE | Cue.HEDGE) and subject <= 3)):
        return True
    return bool(cues & Cue.DENIAL or (cues & Cue.HEDGE and subject <= 2))


def _shortenings(text: str, lang: str, cut: bool) -> Iterator[tuple[str, float]]:
    """The title of `Title: first words of the article…`, or the main clause of a sentence that is too long."""
    must_shorten = cut or len(text) > MAX_HEADLINE_LENGTH
    for end in SEPARATOR.finditer(text):
        head, tail = text[: end.start()], text[end.end() :]
        repeats = {term.key for term in terms(head, lang)} & {term.key for term in terms(tail, lang)}
        # An article's first words only enlarge on its title. Any other tail may be what qualifies the head.
        is_article = len(tail.split()) > 3 and (cut or len(repeats) >= 2)
        if _stands_alone(head, lang, MIN_WORDS) and (is_article or must_shorten):
            if not text_cues(tail, lang) & (Cue.CONTRARY if is_article else Cue.QUALIFIER):
                yield tidy(head), 1.0 if is_article else _SHORTENED
            if is_article:
                return
    if must_shorten:
        attribution = "" if cut else _attribution(text, lang)
        body = text.removesuffix(attribution)
        for end in _CLAUSE_END.finditer(body):
            head, tail = body[: end.start()], body[end.end() :]
            whole = _stands_alone(head, lang, _LONG_CLAUSE if end["comma"] else _WHOLE_CLAUSE)
            if cut and end["comma"]:  # it may be in a list whose end is lost
                continue
            if whole and not text_cues(tail, lang) & Cue.QUALIFIER and (lang != "en" or has_verb(head)):
                yield tidy(head + attribution), _SHORTENED ** (2 if end["comma"] else 1)


def _attribution(text: str, lang: str) -> str:
    """The `, police say` that ends a sentence, if there is one."""
    ending = _ENDING.search(text)
    return ending[0] if ending and text_cues(ending[0], lang) & (Cue.SOURCE | Cue.HEDGE) else ""


def _stands_alone(head: str, lang: str, fewest_words: int) -> bool:
    words = tokens(head)
    return len(words) >= fewest_words and not word_cues(words[-1].text, lang) & Cue.SOURCE and not is_unbalanced(head)


class Passage(NamedTuple):
    """A run of a post's sentences that makes sense alone."""

    text: str
    quality: float  # that of its best sentence


def best_passage(post: Post, usage: TagUsage) -> Passage | None:
    """The post's best sentence and its readable neighbours, if they need nothing else to be understood."""
    lines = [_best_statement(versions) for versions in statements_by_sentence(post.text, post.lang, usage)]
    if not lines or (best := _best_statement(lines)).quality < READABLE:
        return None
    first = last = lines.index(best)
    while first > 0 and _belongs(lines[first - 1], lines[first : last + 1], post.lang):
        first -= 1
    while last + 1 < len(lines) and _belongs(lines[last + 1], lines[first : last + 1], post.lang):
        last += 1
    *opening, closing = (line.text for line in lines[first : last + 1])
    text = " ".join([*(line if line.endswith(_ENDINGS) else f"{line}." for line in opening), closing])
    if word_cues(tokens(text)[0].text, post.lang) & (Cue.LEANING | Cue.POINTER):
        return None
    return Passage(text, best.quality)


def _best_statement(statements: list[Statement]) -> Statement:
    return max(statements, key=lambda statement: statement.quality)


def _belongs(neighbour: Statement, run: list[Statement], lang: str) -> bool:
    fits = sum(len(line.text) for line in [neighbour, *run]) <= MAX_PASSAGE_LENGTH
    cues = text_cues(neighbour.text, lang)
    return fits and neighbour.quality >= WORTH_ADDING and bool(cues & Cue.QUALIFIER or not cues & _ASIDE)

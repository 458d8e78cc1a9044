"""The statements in a post that could stand alone as a headline, each with a mark for how well it reads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from engine.text.cues import Cue, text_cues, word_cues
from engine.text.gist import terms
from engine.text.sentences import Sentence, sentences
from engine.text.tagger import VERBS, tag_text
from engine.text.tokens import Kind, readable, tokens
from engine.text.trimming import SEPARATOR, Phrases, tidy, trim

FEWEST_WORDS = 4
AMPLE_WORDS = 10
LONGEST = {"en": 120}  # characters
LONGEST_ELSEWHERE = 150  # most languages need more letters than English to say the same
READABLE = 0.15  # below this quality a statement is a fragment or chatter

# What each flaw leaves of a statement's quality.
_CUT_OFF = 0.03
_DANGLING = 0.04
_FRAGMENT = 0.04
_TOO_LONG = 0.13
_SHORTENED = 0.85
_LEANS_ON_CONTEXT = 0.35
_NO_VERB = 0.55
_QUESTION = 0.4
_SHOUTED = 0.4
_EXCLAIMED = 0.7
_STRAY_MARKS = 0.4
_HANDLE = 0.6
_EACH_JOINT = 0.85
_REGISTER = ((Cue.PERSONAL, 0.45), (Cue.FEELING, 0.6), (Cue.SLANG, 0.25), (Cue.PROMO, 0.2))

_REMARK = 6  # words; a sentence this short is about its neighbour
_CLAUSE_END = re.compile(
    r"; |, (?=(?:which|who|where|while|as|with|after|\w+ing|qui|alors|dont|après|tandis) )| (?=(?:after|amid|as|while) )"
)
_STRAY = regex.compile(r"[#@]\w|https?:|\bRT\b|&\w+;|[<>*_=\\{}\[\]\ufffd]|\w\.(?:com|ly)\b|\bvia\b")
_QUOTE = re.compile(r'“[^”]*”|«[^»]*»|"[^"]*"')


class Statement(NamedTuple):
    text: str
    quality: float  # 1 reads like a wire headline


def statements(text: str, lang: str, phrases: Phrases = ()) -> list[Statement]:
    """Every word of each is the post's own, and each keeps the negations, hedges and sources that bear on it."""
    found = []
    for sentence in _with_remarks(sentences(text, lang), lang):
        trimmed = trim(sentence.text, lang, phrases)
        flaws = _EXCLAIMED ** ("!" in sentence.text) * _HANDLE ** sum(
            kind is Kind.MENTION and name.lower() in trimmed.lower() for kind, name in tokens(sentence.text)
        )
        if trimmed:
            found.append(Statement(trimmed, flaws * _quality(trimmed, lang) * _CUT_OFF**sentence.cut))
        for short, cost in _shortenings(trimmed, lang, sentence.cut):
            found.append(Statement(short, flaws * _quality(short, lang) * cost))
    return found


def last_resort(text: str, lang: str) -> str:
    """The best that can be shown of a post, even one of only tags, links or emoji."""
    if found := statements(text, lang):
        return max(found, key=lambda statement: statement.quality).text
    return " ".join(word for kind, word in tokens(text) if kind is not Kind.LINK) or " ".join(readable(text).split())


def _with_remarks(parts: list[Sentence], lang: str) -> list[Sentence]:
    """Join `Unconfirmed.` or `This is false.` to the sentence that it is about."""
    joined: list[Sentence] = []
    waiting = False
    for sentence in parts:
        cues, words = text_cues(sentence.text, lang), tokens(sentence.text)
        brief = len(words) <= _REMARK
        leans = bool(words and word_cues(words[0].text, lang) & Cue.LEANING)
        bare = len(terms(sentence.text, lang)) <= 2
        remark = (
            cues & Cue.DENIAL or (cues & Cue.HEDGE and (brief or (leans and bare))) or (cues & Cue.NEGATION and bare)
        )
        if joined and (waiting or (remark and not sentence.cut)) and not joined[-1].cut:
            previous = joined.pop().text
            sentence = sentence._replace(text=f"{previous}{'.' * previous[-1].isalnum()} {sentence.text}")
            waiting = False
        else:
            waiting = bool(remark and brief)
        joined.append(sentence)
    return joined


def _shortenings(text: str, lang: str, cut: bool) -> Iterator[tuple[str, float]]:
    """The title of `Title: first words of the article…`, or the main clause of a sentence that is too long."""
    too_long = len(text) > LONGEST.get(lang, LONGEST_ELSEWHERE)
    ends = [(end, 1.0) for end in SEPARATOR.finditer(text)]
    if too_long or cut:
        ends += [(end, _SHORTENED) for end in _CLAUSE_END.finditer(text)]
    for end, cost in ends:
        head, tail = text[: end.start()], text[end.end() :]
        words = tokens(head)
        if len(words) < FEWEST_WORDS or word_cues(words[-1].text, lang) & Cue.SOURCE or _is_unbalanced(head):
            continue
        repeats = {term.key for term in terms(head, lang)} & {term.key for term in terms(tail, lang)}
        is_article = cost == 1 and len(tail.split()) > 3 and (cut or len(repeats) >= 2)
        # An article's first words only enlarge on its title. Any other tail may be what qualifies the head.
        vital = Cue.CONTRARY if is_article else Cue.QUALIFIER
        if not text_cues(tail, lang) & vital and (is_article or too_long or cut):
            yield tidy(head), cost if is_article else _SHORTENED


def _is_unbalanced(text: str) -> bool:
    return (
        text.count('"') % 2 == 1
        or any(text.count(a) != text.count(b) for a, b in ("()", "«»"))
        or text.count("“") != text.count("”") + text.count("„")
    )


def _quality(text: str, lang: str) -> float:
    words = tokens(text)
    size = sum(max(len(word) // 2, 1) if kind is Kind.UNSPACED else 1 for kind, word in words)
    if size < FEWEST_WORDS:
        return _FRAGMENT * size / FEWEST_WORDS
    last = words[-1].text
    quality = min(size / AMPLE_WORDS, 1.0) ** 0.8
    unquoted = text_cues(_QUOTE.sub("", text) or text, lang)
    for cue, left in _REGISTER:
        quality *= left if unquoted & cue else 1
    return float(
        quality
        * _TOO_LONG ** (len(text) / longest if len(text) > (longest := LONGEST.get(lang, LONGEST_ELSEWHERE)) else 0)
        * _DANGLING ** bool(last.islower() and text.endswith(last) and word_cues(last, lang) & Cue.DANGLING)
        * _LEANS_ON_CONTEXT ** bool(word_cues(words[0].text, lang) & Cue.LEANING)
        * _QUESTION ** ("?" in text or "？" in text or "؟" in text)
        * _SHOUTED ** (sum(map(str.isupper, text)) > len(text) / 2)
        * _STRAY_MARKS ** bool(_STRAY.search(text) or _is_unbalanced(text))
        * _EACH_JOINT ** len(SEPARATOR.findall(text))
        * _NO_VERB ** (lang == "en" and not _has_verb(text))
    )


def _has_verb(text: str) -> bool:
    # The tagger takes every word of a Title In Capitals for a name.
    titled = sum(word[0].isupper() for word in text.split()) > 0.6 * len(text.split())
    return any(tag in VERBS for _, tag in tag_text(text.lower() if titled else text))

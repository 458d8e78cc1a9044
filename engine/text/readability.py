"""How well a line reads as a headline: 1 like a wire report, near 0 a fragment."""

import re
from functools import lru_cache

import regex

from engine.text.lexicon import Cue, text_cues, word_cues
from engine.text.sentences import SEPARATOR, is_unbalanced
from engine.text.tagger import VERBS, tag_line
from engine.text.tokens import TokenKind, tokens

READABLE = 0.15  # below this a line is a fragment or chatter
MIN_WORDS = 4
AMPLE_WORDS = 10
MAX_HEADLINE_LENGTH = 120  # characters

# What each flaw leaves of the mark.
_FRAGMENT = 0.04
_DANGLING = 0.04
_TOO_LONG = 0.27
_LEANS_ON_CONTEXT = 0.35
_POINTS_ELSEWHERE = 0.5
_NO_VERB = 0.55
_QUESTION = 0.35
_SHOUTED = 0.4
_STRAY_MARKS = 0.4
_EACH_JOINT = 0.85
_REGISTER = ((Cue.PERSONAL, 0.45), (Cue.FEELING, 0.6), (Cue.SLANG, 0.25), (Cue.PROMO, 0.2))

_STRAY = regex.compile(
    r"[#@]\w|https?:|\b[RM]T\b|&\w+;|[<>*_=\\{}\[\]\ufffd]|\w\.(?:com|ly)\b|\bvia\b|\p{Ll}[,.?]\p{Lu}\p{Ll}|(\p{L})\1\1\1"
)
_TRAILER = re.compile(
    r"(?i)stay (?:with|tuned)"
    r"|(?:[\w'’]+ ){0,2}(?:coverage|stream|blog|updates|photos?|pictures?|images?|map) (?:of|from|on)\b"
)
# The start of a list without the rest, and `X tells Y` without what was told.
_BROKEN_OFF = regex.compile(r": (?:1[.)]?$|[-•*] )|\b(?:tells|told) (?:the )?(?:reporters|\p{Lu}\S*(?: \p{Lu}\S*)*)$")
_SURE_VERBS = frozenset(
    """is are was were be been has have had will would can could should may must do does did says say said get gets got
    go goes went make makes made take takes took""".split()  # noqa: SIM905
)
_QUOTE = re.compile(r'“[^”]*”|«[^»]*»|"[^"]*"')


@lru_cache(maxsize=16_384)
def readability(text: str, lang: str) -> float:
    words = tokens(text)
    size = sum(max(len(word) // 2, 1) if kind is TokenKind.UNSPACED else 1 for kind, word in words)
    if size < MIN_WORDS:
        return _FRAGMENT * size / MIN_WORDS
    opening, last = word_cues(words[0].text, lang), words[-1].text
    register = text_cues(_QUOTE.sub("", text) or text, lang)  # people who are quoted may speak as they like
    flaws = [
        *((left, register & cue) for cue, left in _REGISTER),
        (_TOO_LONG, len(text) > MAX_HEADLINE_LENGTH),
        (_DANGLING, last.islower() and text.endswith(last) and word_cues(last, lang) & Cue.DANGLING),
        (_DANGLING, (end := _BROKEN_OFF.search(text)) and (end[0][0] == ":" or "," not in text[: end.start()])),
        (_LEANS_ON_CONTEXT, opening & Cue.LEANING or text[0] == "&"),
        (_POINTS_ELSEWHERE, opening & Cue.POINTER or _TRAILER.match(text)),
        (_QUESTION, any(mark in text for mark in "?？؟")),
        (_SHOUTED, sum(map(str.isupper, text)) > len(text) / 2),
        (_STRAY_MARKS, _STRAY.search(text) or is_unbalanced(text)),
        (_NO_VERB, lang == "en" and not has_verb(text)),
    ]
    mark: float = min(size / AMPLE_WORDS, 1.0) ** 0.8 * _EACH_JOINT ** len(SEPARATOR.findall(text))
    for left, found in flaws:
        if found:
            mark *= left
    return mark * min(MAX_HEADLINE_LENGTH / len(text), 1.0) ** 2


def has_verb(text: str) -> bool:
    words = text.split()
    if not _SURE_VERBS.isdisjoint(words):  # tagging takes longer than all else that is asked of a line
        return True
    titled = sum(word[0].isupper() for word in words) > 0.6 * len(words)  # the tagger would see only names
    return any(tag in VERBS for _, tag in tag_line(text.lower() if titled else text))

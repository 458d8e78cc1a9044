"""Take from a sentence what surrounds the news: `BREAKING:`, outlet names, credits and calls to click.

Nothing here removes a negation, a hedge or the word that says who claims something.
"""

import re

import regex

from engine.text.cues import Cue, text_cues, word_cues
from engine.text.punctuation import EDGE_MARKS, SEPARATOR
from engine.text.rarity import is_stop_word
from engine.text.readability import FEWEST_WORDS
from engine.text.tokens import spelled_words, tag_words

SHORT_PART = 5  # words; a longer part of a sentence is never taken for a name or a label
SHORT_POINTER = 8

_BRACKETED = re.compile(r" ?(?:\(([^()]{1,40})\)|\[([^\[\]]{1,40})\]|【([^【】]{1,20})】)")
_VIA = regex.compile(
    r"[ ,|-]{0,3}(?:\(?\b(?:[Vv]ia|VIA|vía)(?::? @\S+| \p{Lu}\S*(?: \p{Lu}\S*){0,2}$)\)?"
    r"|(?<=[.,|-] )(?:by|par|por|von) @\w+\W*$|(?i:(?:see|read) more)\W*$)"
)
_SHOUTED = regex.compile(r"(?:#?\p{Lu}{3,}\.? ){1,2}(?=[#\"“]?\p{Lu}\p{Ll}|\d)|(?:BREAKING|URGENT)(?: NEWS)? ")
_THREAD_NUMBER = re.compile(r"^\(?\d\d?(?:/\d?\d?[).:]? |\) |-(?=[A-Z][a-z]))| ?\(\d/\d\)\W*$|(?<=[a-z])/\d$")
_DOMAIN = re.compile(r"\w\.(?:com|org|net|info|tv|co\.[a-z]{2}|fr|de|es|it|ca|ru)\b")
_ONLY_TAGS = regex.compile(r"(?: ?[#＃@＠][\w.@-]+[,.!?]*)*")


def without_asides(text: str, lang: str) -> str:
    """Drop `(VIDEO)`, `via @name` and `(1/2)` wherever they are."""
    text = _VIA.sub("", _THREAD_NUMBER.sub("", text))
    return _BRACKETED.sub(lambda aside: "" if _is_clutter(aside, lang) else aside[0], text)


def without_labels(text: str, lang: str) -> str:
    """Drop `BREAKING:` and `Valley Post -` from the front, and `| Valley Post` from the end."""
    if (shouted := _SHOUTED.match(text)) and is_label(shouted[0], lang):
        text = text[shouted.end() :]
    parts = SEPARATOR.split(text)  # words and separators in turn
    while len(parts) > 1 and (not parts[0].strip() or is_label(parts[0], lang) or _is_outlet(parts[0], lang)):
        del parts[:2]
    while len(spelled_words("".join(parts[:-2]))) >= FEWEST_WORDS and _is_signature(parts[-1], parts[-2], lang):
        del parts[-2:]
    return "".join(": " if "|" in part and at % 2 else part for at, part in enumerate(parts))


def is_label(text: str, lang: str) -> bool:
    """`Live updates`, or `DRAMATIC VIDEO`."""
    words = spelled_words(text)
    if not 0 < len(words) <= SHORT_PART or text_cues(text, lang) & Cue.QUALIFIER:
        return False
    labels = [(word_cues(word, lang) | word_cues(word, "en")) & (Cue.LABEL | Cue.POINTER) for word in words]
    return all(labels) or (len(words) == 2 and text.isupper() and bool(labels[-1]))


def _is_outlet(text: str, lang: str) -> bool:
    words = spelled_words(text)
    if len(words) > SHORT_PART or text_cues(text, lang) & Cue.QUALIFIER:
        return False
    named = all(not word.islower() or is_stop_word(word, lang) for word in words)
    known = any(word_cues(part, lang) & Cue.OUTLET for word in words for part in tag_words(word))
    return bool(_DOMAIN.search(text)) or (named and known)


def _is_clutter(aside: re.Match[str], lang: str) -> bool:
    inside, rest = aside[aside.lastindex or 0], aside.string[aside.end() :]
    if text_cues(inside, lang) & Cue.QUALIFIER:
        return False
    heading = aside.start() == 0 and len(inside.split()) <= 2
    initials = len(inside) <= 3 and inside.islower() and not rest.strip(EDGE_MARKS)
    return heading or initials or inside.startswith("@") or is_label(inside, lang) or _is_outlet(inside, lang)


def _is_signature(part: str, separator: str, lang: str) -> bool:
    if text_cues(part, lang) & Cue.QUALIFIER:
        return False
    words = spelled_words(part)
    return bool(
        _ONLY_TAGS.fullmatch(part)
        or ("|" in separator and len(words) < SHORT_PART)
        or (0 < len(words) <= SHORT_POINTER and word_cues(words[0], lang) & Cue.POINTER)
        or (2 < len(words) <= SHORT_PART and is_label(" ".join(words[:2]), lang))
        or is_label(part, lang)
        or _is_outlet(part, lang)
    )

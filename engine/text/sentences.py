"""Cut a post into its sentences, tell the whole ones from those that were cut off, and tidy their punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from engine.text.lexicon import Cue, word_cues
from engine.text.tokens import LINK, MAX_PARSED_LENGTH, readable

# What joins a label, a title or a source to the rest. Between digits it is a time or a score.
SEPARATOR = regex.compile(
    r"( ?(?:(?<!\d):|:(?!\d)|[|｜：]) ?"
    r"|(?<!\d) (?:-+|[–—~/>]) | (?:-+|[–—~/>]) (?!\d)| -(?=\p{L})|(?<=\p{L})- (?!und|oder|and|or))"
)
EDGE_MARKS = " :|,;/–—-~>*=_+·."

_PAIRS = (("“", "”"), ("«", "»"), ("(", ")"), ("[", "]"))
_ENDS_IN_INITIALS = regex.compile(r"\b(?:\p{L}\.){2,}$")
_SIGNED_NUMBER = re.compile(r"[-+.]\d")

OLD_LIMIT = 140  # programs cut tweets to this length without any sign...
CUT_SLACK = 8  # ...and may stop this much short of it

_BREAK = "\n"
_GAP = "\ufffc"
_FEED_ITEM = re.compile(r"((?:\S+ ){3,}\S+: (?:\S+ ){3,}\S*\w)\.?( https?://\S+)")  # Title: the first wor <link>
_QUOTED_POST = re.compile(r"[\"“]@[\w.@-]+: ([^“”\"]*)[\"”]?")
_CREDIT = re.compile(r"[\"“]?\b(?:[RM]T|[Rr]t|[Hh]/?[Tt]|cc) ?:? ?@[\w.@-]+ ?:?|(?<=[.!?] )@\w+:|\bRT:|^RT ")
_EMOJI = r"[[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{So}\ufe0f\u200d\u20e3→⇒⟶]--[°©®™№]]"
_ORNAMENT = r"(?<!\S)(?:[:;]-?[()DP]+|<3|•)(?!\S)|[-=]{1,9}>+|>>+|\*\*+|(?<!C)\+\++"
_DIVIDER = regex.compile(rf"(?: ?(?:{LINK}|{_EMOJI}|{_ORNAMENT}|\n))++ ?", regex.V1)
_ELLIPSIS = re.compile(r" ?[(\[]?(?:\.{2,}|…|\. \. \.)[.…]*[)\]]?| ?\(cont\)")
_END = re.compile(r"[.!?؟।]++[\"”’')\]]*(?: ?»)?(?=\s)|[。！？]+[」』）]?")
_QUOTED = re.compile(r'“[^“”]*”|«[^«»]*»|„[^„“]*“|"[^"]*"')
_LAST_WORD = regex.compile(r"(?r)[\w.]*$")
_INITIALS_OR_CONSONANTS = regex.compile(r"\p{Lu}|(?:\p{L}\.)+\p{L}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|vs|v")


def is_unbalanced(text: str) -> bool:
    text = re.sub("„([^„“]*)“", r"\1", text)
    return text.count('"') % 2 == 1 or any(text.count(opening) != text.count(closing) for opening, closing in _PAIRS)


def tidy(text: str) -> str:
    """Even out a sentence's ends: no stray marks, no final full stop, a capital first."""
    text = re.sub(r"([!?])[!?]+", r"\1", " ".join(text.replace("''", '"').split()))
    if is_unbalanced(text):
        mended = (text.rstrip('"”»)]'), text.lstrip('"“«(['))
        text = next((version for version in mended if not is_unbalanced(version)), text)
    if not _SIGNED_NUMBER.match(text):
        text = text.lstrip(EDGE_MARKS + ")!?")
    if not _ENDS_IN_INITIALS.search(text):
        text = re.sub(r"\.(?=[\"”’']$)", "", text.rstrip(EDGE_MARKS + "(!。！"))
    first, space, rest = text.partition(" ")
    return first[:1].upper() + first[1:] + space + rest if first.islower() and first[0] not in "ıß" else text


class Sentence(NamedTuple):
    """One sentence of a post."""

    text: str
    cut: bool = False  # it breaks off at an ellipsis
    gapped: bool = False  # a link, emoji or pause may stand for some of its words


def sentences(text: str, lang: str) -> list[Sentence]:
    """The sentences in order, without links, emoji or `RT @name:`. Hashtags and mentions stay as written."""
    text = unicodedata.normalize("NFC", readable(text[:MAX_PARSED_LENGTH])) + (
        "…" if len(text) > MAX_PARSED_LENGTH else ""
    )
    if len(text) == OLD_LIMIT and text[-1].isalpha():
        text += _GAP
    elif OLD_LIMIT - CUT_SLACK <= len(text) <= OLD_LIMIT and (item := _FEED_ITEM.fullmatch(text)):
        text = f"{item[1]}…{item[2]}"
    text = _BREAK.join(" ".join(line.split()) for line in text.splitlines())
    text = _CREDIT.sub(_BREAK, _QUOTED_POST.sub(r"\n\1\n", _DIVIDER.sub(partial(_divide, lang), text)))
    found = []
    for line in text.split(_BREAK):
        *parts, last_part = _ELLIPSIS.split(line)
        for part, following in pairwise([*parts, last_part]):
            *whole, trailing = _split(part, lang)
            paused = following.lstrip()[:1].isupper()  # a new sentence follows, so this one may well be complete
            found += [*map(_sentence, whole), _sentence(trailing, cut=not paused, gapped=paused)]
        found += map(_sentence, _split(last_part, lang))
    return [sentence for sentence in found if any(map(str.isalnum, sentence.text))]


def _sentence(text: str, *, cut: bool = False, gapped: bool = False) -> Sentence:
    return Sentence(text.replace(_GAP, ""), cut, gapped or _GAP in text)


def _divide(lang: str, divider: regex.Match[str]) -> str:
    """Replace a divider. A link, emoji or line end divides sentences, unless the words run on across it."""
    before, after = divider.string[: divider.start()], divider.string[divider.end() :][:1]
    has_link = "/" in divider[0]
    if not before or before[-1] in ".!?…":
        return _BREAK
    if after.islower():
        return " " if divider[0].isspace() else f" {_GAP}"
    unfinished = before[-1] in ":,-–" or word_cues(_LAST_WORD.search(before)[0], lang) & (Cue.SOURCE | Cue.DANGLING)
    return " " if unfinished and not has_link and after not in "#@" else _BREAK


def _split(line: str, lang: str) -> Iterator[str]:
    quotes = [quote.span() for quote in _QUOTED.finditer(line)]
    start = 0
    for end in _END.finditer(line):
        inside_quote = any(opens < end.end() < closes for opens, closes in quotes)
        if not inside_quote and _ends_sentence(line[start : end.start()], end[0], line[end.end() :].lstrip(), lang):
            yield line[start : end.end()].strip()
            start = end.end()
    yield line[start:].strip()


def _ends_sentence(before: str, mark: str, after: str, lang: str) -> bool:
    if after[:1] in ("-", "–", "—", ":", ",") or (len(mark) > 1 and mark[-1] in '"”’»' and after[:1].islower()):
        return False  # its attribution follows
    if mark != ".":
        return True
    word = _LAST_WORD.search(before)[0]
    ordinal = lang == "de" and word.isdigit() and len(word) <= 2
    short = word_cues(word, lang) & Cue.SHORT and (word[0].isupper() or lang != "en")
    return not (ordinal or short or _INITIALS_OR_CONSONANTS.fullmatch(word) or (after[:1].islower() and len(word) <= 4))

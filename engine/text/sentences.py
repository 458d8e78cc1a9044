"""Cut a post into its sentences, and tell the whole ones from those that were cut off."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from engine.text.cues import Cue, word_cues
from engine.text.tokens import LINK, LONGEST_READ, readable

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


class Sentence(NamedTuple):
    text: str
    cut: bool = False  # it breaks off at an ellipsis
    gapped: bool = False  # a link, emoji or pause may stand for some of its words


def sentences(text: str, lang: str) -> list[Sentence]:
    """The sentences in order, without links, emoji or `RT @name:`. Hashtags and mentions stay as written."""
    text = unicodedata.normalize("NFC", readable(text[:LONGEST_READ])) + "…" * (len(text) > LONGEST_READ)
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
    """A link, emoji or line end divides sentences, unless the words run on across it."""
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

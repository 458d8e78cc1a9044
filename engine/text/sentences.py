"""Cut a post into its sentences, and tell the whole ones from those that were cut off."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from engine.text.cues import Cue, word_cues
from engine.text.tokens import LINK, readable

_BREAK = "\n"
_CREDIT = regex.compile(r"[\"“]?\b(?:[RM]T|[Rr]t|[Hh]/?[Tt]|cc) ?:? ?@[\w.@-]+ ?:?|[\"“]@[\w.@-]+:|(?<=[.!?] )@\w+:")
_EMOJI = r"[[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{So}\ufe0f\u200d\u20e3→⇒⟶]--[°©®™№]]+"
_ORNAMENT = r"(?<!\S)(?:[:;]-?[()DP]+|<3|•)(?!\S)|[-=]+>+|>>+|\*\*+|(?<!C)\+\++"
# A link, emoji or line end divides sentences, unless the words run on across it.
_DIVIDER = regex.compile(rf"(?: ?(?:{LINK}|{_EMOJI}|{_ORNAMENT}|\n))+ ?", regex.V1)
_ELLIPSIS = re.compile(r"\s*[(\[]?(?:\.{3,}|…|\. \. \.|(?<!\.)\.\.(?!\.))[.…]*[)\]]?|\s*\(cont\)")
_END = regex.compile(r"[.!?؟।]+[\"”’')\]]*(?: ?»)?(?=\s)|[。！？]+[」』）]?")
_QUOTED = re.compile(r'“[^“”]*”|«[^«»]*»|„[^„“]*“|"[^"]*"')
_LAST_WORD = regex.compile(r"[\w.]*$")
_INITIALS_OR_CONSONANTS = regex.compile(r"\p{Lu}|(?:\p{L}\.)+\p{L}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|vs|v")


class Sentence(NamedTuple):
    text: str
    cut: bool = False  # it ends in an ellipsis


def sentences(text: str, lang: str) -> list[Sentence]:
    """The sentences in order, without links, emoji or `RT @name:`. Hashtags and mentions stay as written."""
    text = _BREAK.join(" ".join(line.split()) for line in unicodedata.normalize("NFC", readable(text)).splitlines())
    found = []
    for line in _CREDIT.sub(_BREAK, _DIVIDER.sub(_divide, text)).split(_BREAK):
        *cut_parts, last_part = _ELLIPSIS.split(" ".join(line.split()))
        for part in cut_parts:
            *whole, cut = _split(part, lang)
            found += [*map(Sentence, whole), Sentence(cut, cut=True)]
        found += map(Sentence, _split(last_part, lang))
    return [sentence for sentence in found if any(map(str.isalnum, sentence.text))]


def _divide(divider: regex.Match[str]) -> str:
    before, after = divider.string[: divider.start()][-1:], divider.string[divider.end() :][:1]
    runs_on = (after.islower() and before not in ".!?") or (before in ":,-–" and "/" not in divider[0])
    return " " if runs_on else _BREAK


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

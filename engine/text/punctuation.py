"""The marks inside and around a sentence."""

import re

import regex

# What joins a label, a title or a source to the rest. Between digits it is a time or a score.
SEPARATOR = regex.compile(
    r"( ?(?:(?<!\d):|:(?!\d)|[|｜：]) ?"
    r"|(?<!\d) (?:-+|[–—~/>]) | (?:-+|[–—~/>]) (?!\d)| -(?=\p{L})|(?<=\p{L})- (?!und|oder|and|or))"
)
EDGE_MARKS = " :|,;/–—-~>*=_+·."

_PAIRS = (("“", "”"), ("«", "»"), ("(", ")"), ("[", "]"))
_ENDS_IN_INITIALS = regex.compile(r"\b(?:\p{L}\.){2,}$")
_SIGNED_NUMBER = re.compile(r"[-+.]\d")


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

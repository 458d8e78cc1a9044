"""Take from a sentence what is not part of it: labels, outlet names, credits and the tags around it.

Nothing here removes a negation, a hedge or the word that says who claims something.
"""

import re
from collections.abc import Container

import regex

from engine.text.cues import Cue, text_cues, word_cues
from engine.text.folding import fold
from engine.text.rarity import RAREST_SHARE, is_stop_word, share
from engine.text.tagger import VERBS, tag_text
from engine.text.tokens import HASHTAG, MENTION, Kind, tag_words, tokens

# Pairs of folded words that other posts write side by side, without a #.
Phrases = Container[tuple[str, str]]

SEPARATOR = regex.compile(
    r"( ?(?:(?<!\d):|:(?!\d)|[|｜：]) ?|(?<!\d) (?:-+|[–—~/>]) | (?:-+|[–—~/>]) (?!\d)| -(?=\p{L})|(?<=\p{L})- )"
)
SHORT_PART = 5  # words; a longer part of a sentence is never taken for a name or a label

_TAG = regex.compile(f"{HASHTAG}|{MENTION}", regex.V1)
_LONE_TAG = regex.compile(r"[#＃@＠][\w.@-]+[,.!?]*")
_BRACKETED = re.compile(r" ?(?:\(([^()]{1,40})\)|\[([^\[\]]{1,40})\]|【([^【】]{1,20})】)")
_VIA = regex.compile(
    r"[\s,|-]*(?:\(?\b(?:[Vv]ia|VIA|vía)(?::? @\S+| \p{Lu}\S*(?: \p{Lu}\S*){0,2}$)\)?|\b(?:by|par|por|von) @\w+\W*$)"
)
_SHOUTED_LABEL = regex.compile(r"(?:#?\p{Lu}{3,} ){1,2}(?=[#\"“]?\p{Lu}\p{Ll}|\d)")
_THREAD_NUMBER = re.compile(
    r"^\(?\d\d?(?:/\d?\d?[).:]?|\)) |[ .]?\(?\d?/\d\)?$(?<=[ .(/]\d\))|(?<=[a-z])/\d$|(?<=[.!?] )\d/\d$"
)
_DOMAIN = re.compile(r"\w\.(?:com|org|net|co|info|tv|[a-z]{2})\b")
_EDGE_MARKS = " :|,;/–—-~>*=_+·."
_PAIRS = {'"': '"', "“": "”", "«": "»", "(": ")", "[": "]"}


def trim(sentence: str, lang: str, phrases: Phrases = ()) -> str:
    """The sentence's own words, with its tags turned into words. May be empty."""
    text = _VIA.sub("", _THREAD_NUMBER.sub("", sentence))
    text = _BRACKETED.sub(lambda aside: "" if _is_clutter(aside, lang) else aside[0], text).strip(_EDGE_MARKS[:-1])
    text = _without_trailing_tags(text.removeprefix("."), lang, phrases)
    text = _without_leading_tags(_without_labels(text, lang), lang)
    text = _without_trailing_tags(_without_labels(text, lang), lang, phrases)
    return tidy(_TAG.sub(lambda tag: _as_words(tag["hashtag"], lang) if tag["hashtag"] else tag["mention"], text))


def tidy(text: str) -> str:
    """Even out a sentence's ends: no stray marks, no final full stop, a capital first."""
    for opening, closing in _PAIRS.items():
        if opening == closing and text.count(opening) == 1:
            text = text.replace(opening, "") if text[0] == opening or text[-1] == opening else text
        elif text.count(opening) != text.count(closing) and "„" not in text:
            text = text.removeprefix(opening).removesuffix(closing)
    text = re.sub(r"([!?])[!?]+", r"\1", " ".join(text.split())).lstrip(_EDGE_MARKS + ")!?")
    if not regex.search(r"\b(?:\p{L}\.){2,}$", text):
        text = text.rstrip(_EDGE_MARKS + "(!。！")
    first, space, rest = text.partition(" ")
    return first[:1].upper() + first[1:] + space + rest if first.islower() and first[0] not in "ıß" else text


def _as_words(tag: str, lang: str) -> str:
    parts = tag_words(tag)
    if any(map(str.isdigit, tag)) or share(tag, lang) > RAREST_SHARE or regex.match(r"Ma?c\p{Lu}|\p{Ll}\p{Lu}", tag):
        return tag.replace("_", " ")
    small = (
        part.lower() if at and len(part) < 4 and part.istitle() and is_stop_word(part, lang) else part
        for at, part in enumerate(parts)
    )
    return " ".join(small) or tag


def _words(text: str) -> list[str]:
    return [word for kind, token in tokens(text) for word in (tag_words(token) if kind is Kind.HASHTAG else [token])]


def _is_label(text: str, lang: str) -> bool:
    words = _words(text)
    return 0 < len(words) <= SHORT_PART and all(
        (word_cues(word, lang) | word_cues(word, "en")) & Cue.LABEL for word in words
    )


def _is_outlet(text: str, lang: str) -> bool:
    words = _words(text)
    if len(words) > SHORT_PART or text_cues(text, lang) & Cue.QUALIFIER:
        return False
    if _DOMAIN.search(text):
        return True
    named = all(not word.islower() or is_stop_word(word, lang) for word in words)
    return named and any(word_cues(part, lang) & Cue.OUTLET for word in words for part in tag_words(word))


def _is_clutter(aside: re.Match[str], lang: str) -> bool:
    inside = aside[aside.lastindex or 0]
    if text_cues(inside, lang) & Cue.QUALIFIER:
        return False
    at_edge = aside.start() == 0 or not aside.string[aside.end() :].strip(_EDGE_MARKS)
    initials = at_edge and len(inside) <= 3 and inside.islower()
    return (
        initials or inside.startswith("@") or _is_label(inside, lang) or _is_outlet(inside, lang) or not _words(inside)
    )


def _without_labels(text: str, lang: str) -> str:
    """Drop `BREAKING:` and `Valley Post -` from the front, and `| Valley Post` from the end."""
    if (shouted := _SHOUTED_LABEL.match(text)) and _is_label(shouted[0], lang):
        text = text[shouted.end() :]
    parts = SEPARATOR.split(text)  # words and separators in turn
    while len(parts) > 1 and (not parts[0].strip() or _is_label(parts[0], lang) or _is_outlet(parts[0], lang)):
        del parts[:2]
    while len(parts) > 1 and _is_signature(parts[-1], parts[-2], lang):
        del parts[-2:]
    return "".join(": " if "|" in part and at % 2 else part for at, part in enumerate(parts))


def _is_signature(part: str, separator: str, lang: str) -> bool:
    if text_cues(part, lang) & Cue.QUALIFIER:
        return False
    only_tags = all(_LONE_TAG.fullmatch(chunk) for chunk in part.split())
    after_bar = "|" in separator and len(_words(part)) < SHORT_PART
    return only_tags or after_bar or _is_label(part, lang) or _is_outlet(part, lang)


def _without_leading_tags(text: str, lang: str) -> str:
    chunks = text.split()
    count = next((at for at, chunk in enumerate(chunks) if not _LONE_TAG.fullmatch(chunk)), len(chunks))
    if count in (0, len(chunks)):
        return text if count == 0 else ""
    tags, rest = [tag for tag in chunks[:count] if not _is_label(tag, lang)], chunks[count:]
    qualifiers = [f"{tag}:" for tag in tags if text_cues(tag, lang) & (Cue.CONTRARY | Cue.HEDGE)]
    if qualifiers or not tags:
        return " ".join(qualifiers + rest)
    if rest[0][0].islower() or _starts_with_verb(tags[-1], rest, lang):  # the tags are its subject
        return " ".join([*tags[-2 if tags[-1][0] == "#" else -1 :], *rest])
    is_topic = tags[-1][0] == "#" and tags[-1][1:].istitle() and fold(tags[-1][1:]) not in fold(" ".join(rest))
    if is_topic and rest[0][0].isalnum() and not SEPARATOR.search(" ".join(rest)):
        return " ".join([f"{tags[-1].rstrip(',.')}:", *rest])
    return " ".join(rest)


def _starts_with_verb(subject: str, rest: list[str], lang: str) -> bool:
    if lang != "en" or not rest[0].istitle() or word_cues(rest[0], lang) & (Cue.PERSONAL | Cue.LEANING | Cue.FEELING):
        return False
    return rest[0].endswith(("s", "ed", "ld", "ll")) and tag_text(f"He {' '.join(rest[:4]).lower()}")[1].tag in VERBS


def _without_trailing_tags(text: str, lang: str, phrases: Phrases) -> str:
    chunks = text.split()
    end = len(chunks)
    while end and _LONE_TAG.fullmatch(chunks[end - 1]):
        end -= 1
    while 0 < end < len(chunks) and _belongs(chunks[:end], chunks[end], lang, phrases):
        end += 1
    qualifiers = [tag.strip("#,.!?") for tag in chunks[end:] if text_cues(tag, lang) & (Cue.DENIAL | Cue.HEDGE)]
    kept = " ".join(chunks[:end])
    return f"{kept.rstrip('.')} ({qualifiers[0]})" if kept and qualifiers else kept


def _belongs(before: list[str], tag: str, lang: str, phrases: Phrases) -> bool:
    """Whether a tag at the end is a word of the sentence, as in `Floods reach #Kesh`."""
    last = before[-1]
    if last == "&" or last.endswith(("'s", "’s")):
        return True
    if not last[-1].isalnum() or not (words := _words(last)) or not (tag_parts := _words(tag)):
        return False
    if word_cues(words[-1], lang) & Cue.DANGLING or (fold(words[-1]), fold(tag_parts[0])) in phrases:
        return True
    if lang != "en" or last[0] in "#@":
        return False
    *_, previous, own = tag_text(" ".join([*before, tag.rstrip(",.!?")]))
    wants_object = previous.tag == "V" and not last.lower().endswith(("ed", "ing")) and tag[1:2].isupper()
    return own.tag not in "#@" or previous.tag in "PD&" or wants_object

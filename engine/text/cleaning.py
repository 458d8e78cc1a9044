"""Clean a sentence of what surrounds the news: labels, outlet names, credits and tags.

A tag that is a word of the sentence becomes that word. Nothing here removes a negation, a hedge or a claim's source.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import regex

from engine.text.frequency import MIN_FREQUENCY, ORDINARY_FREQUENCY, STOP_WORD_FREQUENCY, is_stop_word, word_frequency
from engine.text.lexicon import Cue, text_cues, word_cues
from engine.text.normalize import fold
from engine.text.readability import MIN_WORDS
from engine.text.sentences import EDGE_MARKS, SEPARATOR
from engine.text.tagger import VERBS, tag_line
from engine.text.tokens import HASHTAG, MENTION, TokenKind, spelled_words, tag_words, tokens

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

MAX_NAME_LETTERS = 9  # letters; a longer unknown word in one case is probably several run together

_TAG = regex.compile(f"{HASHTAG}|{MENTION}", regex.V1)
_LONE_TAG = regex.compile(r"[#＃@＠][\w.@-]+[,.!?]*")
_RUN_ON_INITIALS = regex.compile(r"(\p{Lu}{2,})(\p{Ll}{3,})$")
_ONE_NAME = regex.compile(r"Ma?c\p{Lu}\p{Ll}+$|\p{Ll}\p{Lu}|\p{Lu}*\d[\p{Lu}\d]*$")


class TagUsage:
    """How a group of posts writes its words, which is evidence for reading the hashtags in any one of them."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self._texts = texts

    def side_by_side(self, first: str, second: str) -> bool:
        """Whether some post writes these two as plain words, one after the other."""
        return (fold(first), fold(second)) in self._pairs

    def spelling(self, tag: str) -> str | None:
        """A tag's words: `Kesh ferry` for `keshferry`, if some post writes it so or as `#KeshFerry`."""
        return self._spellings.get(fold(tag))

    @cached_property
    def _pairs(self) -> dict[tuple[str, str], str]:
        return {
            (fold(first.text), fold(second.text)): f"{first.text} {second.text}"
            for text in reversed(self._texts)
            for first, second in pairwise(tokens(text))
            if first.kind is second.kind is TokenKind.WORD
        }

    @cached_property
    def _spellings(self) -> dict[str, str]:
        found = {"".join(pair): written for pair, written in self._pairs.items() if not written.isupper()}
        tags = [word for text in self._texts for kind, word in tokens(text) if kind is TokenKind.HASHTAG]
        cased = [tag_words(tag) for tag in tags if tag[0].isupper() and not tag.isupper()]
        for words in sorted(cased, key=len, reverse=True):
            found.setdefault(fold("".join(words)), " ".join(words))
        return found


NO_USAGE = TagUsage()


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
    while len(spelled_words("".join(parts[:-2]))) >= MIN_WORDS and _is_signature(parts[-1], parts[-2], lang):
        del parts[-2:]
    return "".join(": " if "|" in part and at % 2 else part for at, part in enumerate(parts))


def is_label(text: str, lang: str) -> bool:
    """Whether a text is only a heading, such as `Live updates` or `DRAMATIC VIDEO`."""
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


def as_words(text: str, lang: str, usage: TagUsage) -> tuple[str, int]:
    """The text without its # and @ signs, and how many of its tags still do not read as words."""
    awkward = 0

    def spell(tag: regex.Match[str]) -> str:
        nonlocal awkward
        name = tag["hashtag"] or tag["mention"]
        words = _spelled(name, lang, usage) if tag["hashtag"] else name
        run_together = (
            words.isalpha() and len(words) > MAX_NAME_LETTERS and word_frequency(words, lang) == MIN_FREQUENCY
        )
        awkward += bool(tag["mention"] or (run_together and not words.istitle()))
        return str(words)

    return _TAG.sub(spell, text), awkward


def _spelled(tag: str, lang: str, usage: TagUsage) -> str:
    if _ONE_NAME.match(tag) or word_frequency(tag, lang) > MIN_FREQUENCY:
        return (tag.islower() and (known := usage.spelling(tag)) and " " not in known and known) or tag
    parts = tag_words(tag)
    if (run_on := _RUN_ON_INITIALS.match(tag)) and word_frequency(run_on[2], lang) > word_frequency(parts[1], lang):
        parts = list(run_on.groups())  # KEflood is no "K Eflood"
    if all(is_stop_word(part, lang) for part in parts):  # a slogan, which reads as nonsense once taken apart
        return tag
    if len(parts) == 1:
        parts = (usage.spelling(tag) or tag).split()
    small = [part.lower() if len(part) < 4 and part.istitle() and is_stop_word(part, lang) else part for part in parts]
    return " ".join(parts[:1] + small[1:]) or tag


def without_leading_tags(text: str, lang: str) -> str:
    addressed = text.startswith("@")
    chunks = text.removeprefix(".").split()  # ".@name" is a way to begin with a name and address no one
    count = next((at for at, chunk in enumerate(chunks) if not _LONE_TAG.fullmatch(chunk)), len(chunks))
    tags, rest = [tag for tag in chunks[:count] if not is_label(tag, lang)], chunks[count:]
    qualifiers = [f"{tag}:" for tag in tags if text_cues(tag, lang) & (Cue.CONTRARY | Cue.HEDGE)]
    if qualifiers or not tags or not rest:
        return " ".join(qualifiers + rest)
    last, sentence = tags[-1], " ".join(rest)
    if _starts_with_verb(rest, lang) or (rest[0][0].islower() and not (addressed and lang == "en")):
        return " ".join([*tags[-2 if last[0] == "#" else -1 :], sentence])  # they are its subject
    if last[0] != "#" or not (last[1:].istitle() or last[1:].isupper()) or fold(last[1:]) in fold(sentence):
        return sentence
    if lang == "en" and len(tags) == 1 and ORDINARY_FREQUENCY < word_frequency(rest[0], lang) <= STOP_WORD_FREQUENCY:
        return f"{last} {sentence}"  # "#Kesh Mayor resigns"
    return sentence if SEPARATOR.search(sentence) else f"{last.rstrip(',.')}: {sentence}"


def _starts_with_verb(words: list[str], lang: str) -> bool:
    first = words[0].lower()
    if lang != "en" or not first.endswith(("s", "ed", "ould", "will")) or word_cues(first, lang) & Cue.FEELING:
        return False
    # After a pronoun the tagger would see a verb in any plural, so the word must also take verb endings.
    root = first.removesuffix("s").removesuffix("ed").removesuffix("e")
    conjugates = is_stop_word(first, lang) or word_frequency(f"{root}ing", lang) > word_frequency(first, lang) / 5
    return conjugates and tag_line(f"He {' '.join(words[:4]).lower()}")[1].tag in VERBS


def without_trailing_tags(text: str, lang: str, usage: TagUsage) -> str:
    chunks = text.split()
    end = len(chunks)
    while end and _LONE_TAG.fullmatch(chunks[end - 1]):
        end -= 1
    while 0 < end < len(chunks) and _belongs(chunks[:end], chunks[end], lang, usage):
        end += 1
    qualifiers = [tag.strip("#,.!?") for tag in chunks[end:] if text_cues(tag, lang) & (Cue.DENIAL | Cue.HEDGE)]
    kept = " ".join(chunks[:end])
    return f"{kept.rstrip('.')} ({qualifiers[0]})" if kept and qualifiers else kept


def _belongs(before: list[str], tag: str, lang: str, usage: TagUsage) -> bool:
    """Whether a tag at the end is a word of the sentence, as in `Floods reach #Kesh`."""
    last = before[-1]
    if last == "&" or last.endswith(("'s", "’s")):
        return True
    if not last[-1].isalnum() or not (words := spelled_words(last)) or not (tag_parts := spelled_words(tag)):
        return False
    names_source = tag[0] == "@" and word_cues(words[-1], lang) & Cue.SOURCE
    if names_source or word_cues(words[-1], lang) & Cue.DANGLING or usage.side_by_side(words[-1], tag_parts[0]):
        return True
    if last[0] in "#@":
        return False
    is_name = tag[1:].istitle()
    if lang != "en":
        return is_name and tag.endswith(".")
    *_, previous, _ = tag_line(" ".join([*before, tag[1:].rstrip(",.!?")]))
    wants_object = previous.tag == "V" and not last.lower().endswith(("ed", "ing"))
    return previous.tag in "D&" or (is_name and (wants_object or tag.endswith(".")))

"""Hashtags and mentions in a sentence: those that are its words become words, and those around it go."""

import regex

from engine.text.cues import Cue, text_cues, word_cues
from engine.text.folding import fold
from engine.text.labels import is_label
from engine.text.punctuation import SEPARATOR
from engine.text.rarity import ORDINARY_SHARE, RAREST_SHARE, STOP_WORD_SHARE, is_stop_word, share
from engine.text.tagger import VERBS, tag_text
from engine.text.tokens import HASHTAG, MENTION, spelled_words, tag_words
from engine.text.usage import Usage

LONGEST_NAME = 9  # letters; a longer unknown word in one case is probably several run together

_TAG = regex.compile(f"{HASHTAG}|{MENTION}", regex.V1)
_LONE_TAG = regex.compile(r"[#＃@＠][\w.@-]+[,.!?]*")
_RUN_ON_INITIALS = regex.compile(r"(\p{Lu}{2,})(\p{Ll}{3,})$")
_ONE_NAME = regex.compile(r"Ma?c\p{Lu}\p{Ll}+$|\p{Ll}\p{Lu}|\p{Lu}*\d[\p{Lu}\d]*$")


def as_words(text: str, lang: str, usage: Usage) -> tuple[str, int]:
    """The text without its # and @ signs, and how many of its tags still do not read as words."""
    awkward = 0

    def spell(tag: regex.Match[str]) -> str:
        nonlocal awkward
        name = tag["hashtag"] or tag["mention"]
        words = _spelled(name, lang, usage) if tag["hashtag"] else name
        run_together = words.isalpha() and len(words) > LONGEST_NAME and share(words, lang) == RAREST_SHARE
        awkward += bool(tag["mention"] or (run_together and not words.istitle()))
        return str(words)

    return _TAG.sub(spell, text), awkward


def _spelled(tag: str, lang: str, usage: Usage) -> str:
    if _ONE_NAME.match(tag) or share(tag, lang) > RAREST_SHARE:
        return (tag.islower() and (known := usage.spelling(tag)) and " " not in known and known) or tag
    parts = tag_words(tag)
    if (run_on := _RUN_ON_INITIALS.match(tag)) and share(run_on[2], lang) > share(parts[1], lang):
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
    if lang == "en" and len(tags) == 1 and ORDINARY_SHARE < share(rest[0], lang) <= STOP_WORD_SHARE:
        return f"{last} {sentence}"  # "#Kesh Mayor resigns"
    return sentence if SEPARATOR.search(sentence) else f"{last.rstrip(',.')}: {sentence}"


def _starts_with_verb(words: list[str], lang: str) -> bool:
    first = words[0].lower()
    if lang != "en" or not first.endswith(("s", "ed", "ould", "will")) or word_cues(first, lang) & Cue.FEELING:
        return False
    # After a pronoun the tagger would see a verb in any plural, so the word must also take verb endings.
    root = first.removesuffix("s").removesuffix("ed").removesuffix("e")
    conjugates = is_stop_word(first, lang) or share(f"{root}ing", lang) > share(first, lang) / 5
    return conjugates and tag_text(f"He {' '.join(words[:4]).lower()}")[1].tag in VERBS


def without_trailing_tags(text: str, lang: str, usage: Usage) -> str:
    chunks = text.split()
    end = len(chunks)
    while end and _LONE_TAG.fullmatch(chunks[end - 1]):
        end -= 1
    while 0 < end < len(chunks) and _belongs(chunks[:end], chunks[end], lang, usage):
        end += 1
    qualifiers = [tag.strip("#,.!?") for tag in chunks[end:] if text_cues(tag, lang) & (Cue.DENIAL | Cue.HEDGE)]
    kept = " ".join(chunks[:end])
    return f"{kept.rstrip('.')} ({qualifiers[0]})" if kept and qualifiers else kept


def _belongs(before: list[str], tag: str, lang: str, usage: Usage) -> bool:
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
    *_, previous, _ = tag_text(" ".join([*before, tag[1:].rstrip(",.!?")]))
    wants_object = previous.tag == "V" and not last.lower().endswith(("ed", "ing"))
    return previous.tag in "D&" or (is_name and (wants_object or tag.endswith(".")))

"""The form and register of a text, which tell a report from chatter whatever the subject or language."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from engine.text.frequency import ORDINARY_FREQUENCY, word_frequency
from engine.text.lexicon import Cue, word_cues
from engine.text.tokens import tag_words

_USUAL_TERMS = 5
_AMPLE_TERMS = 8
_USUAL_TAGS = 3
_CHATTY = Cue.PERSONAL | Cue.FEELING | Cue.SLANG | Cue.PROMO

_FACE = re.compile(r"[\U0001F600-\U0001F64F\U0001F910-\U0001F92F\U0001F493-\U0001F49F\U0001F44D-\U0001F44F❤♥☺]")
_FIRST_WORD = re.compile(r"(?:@\w+ )*[\"“]?(\w+)")
_NAME = regex.compile(r"[^.!?:\s] [\"“#]?\p{Lu}\w|\p{Lo}|^#|^\p{Lu}\w+:")
_PLAIN_NAME = re.compile(r" (?<=[^.!?:\s] )#?[A-Z]\w")  # the usual case of _NAME, found faster
_SMILEY = re.compile(r"[:;<&](?<!\S.)(?:(?<=[:;])-?[()DPp]+|(?<=<)3|(?<=&)lt;3)(?!\S)")
_TAG = re.compile(r"#(\w+)")
_HEADLINE = re.compile(r"[^\n.!?#@:]{15,}+(?:$|\n|(?<=http):|(?<=https):)")
_PITCH = re.compile(
    r"\b(?:(?P<advert>(?:rt|enter|follow|chance|want) to win|win a free|enter (?:now|here)|\d+% off|free shipping"
    r"|use code|(?:buy|order|shop|book|join|apply) now)"
    r"|sign up|follow (?:me|us|back)|(?:please|pls|plz) (?:follow|rt|vote)"
    r"|^follow (?!live|our|the)\w+|check (?:it )?out|dm (?:me|us)|link in bio|get your|make money)\b"
)
# Every pitch has one of these words. Few texts do, and the rest are spared the slow search.
_PITCH_WORDS = frozenset(
    "win enter off shipping code now sign follow please pls plz check dm bio your money".split()  # noqa: SIM905
)


class Form(NamedTuple):
    """The signs that a text shows. The same record holds their weights, in log odds."""

    start: float = 0  # every text shows it
    terms: float = 0  # how many more than usual
    source: float = 0
    caution: float = 0  # hedges or denies
    personal: float = 0
    feeling: float = 0
    slang: float = 0
    promo: float = 0
    link: float = 0
    figure: float = 0
    addressed: float = 0  # begins by addressing someone
    conversational: float = 0  # begins with "I", "You", "It" or "But"
    nameless: float = 0  # names no one and nowhere
    lower_case: float = 0
    shouted: float = 0
    exclamations: float = 0
    question: float = 0
    emoji: float = 0
    tag_pile: float = 0  # how many more hashtags and mentions than usual
    sales_pitch: float = 0
    advert: float = 0  # the pitch is for goods or a prize, and not for attention
    slogan: float = 0  # a hashtag is made of a feeling or personal word, as in #PrayForKesh
    headline: float = 0  # opens with a bare statement, as a title does


def read_form(text: str, lang: str, words: list[str], terms: int, has_figure: bool, cues: int) -> Form:
    """The signs of a text, given its words in lower case, its number of terms and its kinds of cue word."""
    opening = first[1] if (first := _FIRST_WORD.match(text)) else ""
    pitch = None if _PITCH_WORDS.isdisjoint(words) else _PITCH.search(text.lower())
    return Form(
        1,
        min(terms, _AMPLE_TERMS) - _USUAL_TERMS,
        cues & Cue.SOURCE > 0,
        cues & (Cue.HEDGE | Cue.DENIAL) > 0,
        cues & Cue.PERSONAL > 0,
        cues & Cue.FEELING > 0,
        cues & Cue.SLANG > 0,
        cues & Cue.PROMO > 0,
        "://" in text,
        has_figure,
        text.startswith("@"),
        word_cues(opening, lang) & (Cue.PERSONAL | Cue.LEANING) > 0,
        not (
            has_figure
            or _PLAIN_NAME.search(text)
            or _NAME.search(text)
            or (opening.istitle() and word_frequency(opening, lang) < ORDINARY_FREQUENCY)
        ),
        text[:1].islower(),
        text[:40].isupper(),
        min(text.count("!") + text.count("！"), 2),
        "? " in text or text.endswith(("?", "？", "؟")),
        bool(_SMILEY.search(text) or (not text.isascii() and _FACE.search(text))),
        min(max(text.count("#") + text.count("@") - _USUAL_TAGS, 0), 10),
        bool(pitch),
        bool(pitch and pitch["advert"]),
        "#" in text and any(_is_slogan(tag, lang) for tag in _TAG.findall(text)),
        not cues & _CHATTY and text[:1].isupper() and bool(_HEADLINE.match(text)),
    )


@lru_cache(maxsize=20_000)
def _is_slogan(tag: str, lang: str) -> bool:
    return any(word_cues(word, lang) & (Cue.FEELING | Cue.PERSONAL) for word in tag_words(tag))

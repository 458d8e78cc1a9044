"""Analyse a text: its terms, figures and cue words, and how much it reads as a report and not as chatter or selling."""

import math
import re
from typing import NamedTuple

import regex

from engine.text.frequency import ORDINARY_FREQUENCY, word_frequency
from engine.text.lexicon import Cue, word_cues
from engine.text.terms import Vector, chunk_terms
from engine.text.tokens import prose_chunks

# Evidence in log odds. It is all form and register, so it holds for any subject.
_START = 0.3
_CUES = (
    (Cue.SOURCE, 0.9),
    (Cue.HEDGE | Cue.DENIAL, 0.2),
    (Cue.PERSONAL, -1.3),
    (Cue.FEELING, -1.1),
    (Cue.SLANG, -1.8),
    (Cue.PROMO, -2.8),
)
_LINK = 0.5
_FIGURE = 0.3
_EACH_TERM = 0.3  # counted from _USUAL_TERMS down, and up to _AMPLE_TERMS
_USUAL_TERMS = 5
_AMPLE_TERMS = 8
_ADDRESSED = -1.5  # begins by addressing someone
_CONVERSATIONAL = -0.9  # begins with "I", "You", "It" or "But"
_NAMELESS = -0.7  # names no one and nowhere
_LOWER_CASE = -0.6
_SHOUTED = -0.7
_EXCLAMATION = -0.8  # for each of the first two
_QUESTION = -0.7
_EMOJI = -0.8
_TAG_PILE = -0.4  # for each hashtag or mention beyond _USUAL_TAGS
_USUAL_TAGS = 3
_SALES_PITCH = -2.8

_FACE = re.compile(r"[\U0001F600-\U0001F64F\U0001F910-\U0001F92F\U0001F493-\U0001F49F\U0001F44D-\U0001F44F❤♥☺]")
_FIRST_WORD = re.compile(r"(?:@\w+ )*[\"“]?(\w+)")
_NAME = regex.compile(r"[^.!?:\s] [\"“#]?\p{Lu}\w|\p{Lo}|^#|^\p{Lu}\w+:")
_SMILEY = re.compile(r"(?:^|\s)(?:[:;]-?[()DPp]+|<3|&lt;3)(?:\s|$)")
_PITCH = re.compile(
    r"\b(?:(?:rt|enter|follow|chance|want) to win|win a free|enter (?:now|here)|\d+% off|free shipping|use code"
    r"|(?:buy|order|shop|book|join|apply) now|sign up|follow (?:me|us|back)|(?:please|pls|plz) (?:follow|rt|vote)"
    r"|^follow (?!live|our|the)\w+|check (?:it )?out|dm (?:me|us)|link in bio|get your|make money)\b"
)


class TextFeatures(NamedTuple):
    """A text's weighted terms, its figures and its kinds of cue word."""

    vector: Vector  # of unit length, or empty
    figures: frozenset[str]
    cues: int


def text_features(text: str, lang: str) -> TextFeatures:
    weights: Vector = {}
    figures: list[str] = []
    cues = 0
    for found, chunk_figures, chunk_cues in map(chunk_terms(lang).__getitem__, prose_chunks(text)):
        for key, weight, _ in found:
            weights[key] = weight
        figures += chunk_figures
        cues |= chunk_cues
    length = math.hypot(*weights.values())
    return TextFeatures({key: weight / length for key, weight in weights.items()}, frozenset(figures), cues)


class Analysis(NamedTuple):
    """A text's features and its news score."""

    features: TextFeatures
    news: float  # see `news_score`


def analyze(text: str, lang: str) -> Analysis:
    said = text_features(text, lang)
    return Analysis(said, news_score(text, lang, said))


def news_score(text: str, lang: str, said: TextFeatures) -> float:
    """Score a text from 0 for plain chatter or spam to 1 for a wire report."""
    opening = first[1] if (first := _FIRST_WORD.match(text)) else ""
    odds = _START + _EACH_TERM * (min(len(said.vector), _AMPLE_TERMS) - _USUAL_TERMS)
    for cue, weight in _CUES:
        if said.cues & cue:
            odds += weight
    odds += (
        _LINK * ("://" in text)
        + _FIGURE * bool(said.figures)
        + _ADDRESSED * text.startswith("@")
        + _CONVERSATIONAL * bool(word_cues(opening, lang) & (Cue.PERSONAL | Cue.LEANING))
        + _NAMELESS
        * (
            not (
                _NAME.search(text)
                or said.figures
                or (opening.istitle() and word_frequency(opening, lang) < ORDINARY_FREQUENCY)
            )
        )
        + _LOWER_CASE * text[:1].islower()
        + _SHOUTED * text[:40].isupper()
        + _EXCLAMATION * min(text.count("!") + text.count("！"), 2)
        + _QUESTION * ("? " in text or text.endswith(("?", "？", "؟")))
        + _EMOJI * bool(_SMILEY.search(text) or (not text.isascii() and _FACE.search(text)))
        + _TAG_PILE * min(max(text.count("#") + text.count("@") - _USUAL_TAGS, 0), 10)
        + _SALES_PITCH * bool(_PITCH.search(text.lower()))
    )
    return round(1 / (1 + math.exp(-odds)), 3)

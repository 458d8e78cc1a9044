"""Analyse a text: its terms, figures and cue words, and how much it reads as a report and not as chatter or selling."""

import math
from typing import NamedTuple

from engine.facts.form import Form, read_form
from engine.facts.report_model import shipped_model, split_words
from engine.post import HAND_REPOST, Post
from engine.text.language import language_of
from engine.text.terms import Vector, chunk_terms
from engine.text.tokens import prose_chunks

REPORT = 0.5  # the news score from which a text counts as a report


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


def analyze(text: str, lang: str | None = None) -> Analysis:
    """Read a text's features and its news score. Without a language, it is guessed from the text."""
    lang = lang or language_of(text)
    said = text_features(text, lang)
    return Analysis(said, news_score(text, lang, said))


def is_report(post: Post, news: float | None = None) -> bool:
    """Whether a post states news, given its score if that is known. Any other is talk: shown, but not pushed."""
    return post.original.author.trusted or (analyze(post.words, post.lang).news if news is None else news) >= REPORT


def news_score(text: str, lang: str, said: TextFeatures) -> float:
    """Score a text from 0 for plain chatter or spam to 1 for a wire report."""
    return shipped_model().score(*evidence(text, lang, said), lang)


def evidence(text: str, lang: str, said: TextFeatures) -> tuple[Form, list[str]]:
    """What the news score is learned from and worked out from: a text's form, and its words in lower case."""
    if by_hand := HAND_REPOST.match(text):
        text = text[by_hand.end() :]
    words = split_words(text.lower())
    return read_form(text, lang, words, len(said.vector), bool(said.figures), said.cues), words

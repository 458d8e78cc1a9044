"""Analyse a text: its terms, figures and cue words, and how much it reads as a report and not as chatter or selling."""

import math

from msgspec import Struct

from engine.facts.form import Form, read_form
from engine.facts.report_model import shipped_model, split_words
from engine.post import HAND_REPOST, Post
from engine.text.language import language_of
from engine.text.terms import Vector, chunk_terms
from engine.text.tokens import prose_chunks

REPORT = 0.5  # the news score from which a text counts as a report
SUMMARY_WEIGHT = 1.3  # of an article's summary, beside its title

_NO_FIGURES = frozenset[str]()


class TextFeatures(Struct, array_like=True, gc=False):
    """A text's weighted terms, its figures and its kinds of cue word."""

    vector: Vector  # of unit length, or empty
    figures: frozenset[str]
    cues: int
    lang: str
    sketch: int  # the bits of its terms; texts with few bits in common have few terms in common


def text_features(text: str, lang: str) -> TextFeatures:
    weights: Vector = {}
    figures = _NO_FIGURES
    cues = sketch = 0
    for chunk in map(chunk_terms(lang).__getitem__, prose_chunks(text)):
        for term in chunk.terms:
            weights[term.key] = term.weight
            sketch |= term.bit
        cues |= chunk.cues
        if chunk.figures:
            figures = figures.union(chunk.figures)
    length = math.hypot(*weights.values())
    return TextFeatures({key: weight / length for key, weight in weights.items()}, figures, cues, lang, sketch)


class Analysis(Struct, array_like=True, gc=False):
    """A text's features and its news score."""

    features: TextFeatures
    news: float  # see `news_score`
    article: Vector | None = None  # an article's terms, with those of its summary


def analyze(text: str, lang: str | None = None) -> Analysis:
    """Read a text's features and its news score. Without a language, it is guessed from the text."""
    lang = lang or language_of(text)
    said = text_features(text, lang)
    return Analysis(said, news_score(text, lang, said))


def analyze_post(gist: str, summary: str | None, lang: str) -> Analysis:
    """Analyse what a post states. An article's summary only helps to group it."""
    said = text_features(gist, lang)
    return Analysis(said, news_score(gist, lang, said), None if summary is None else _with_summary(said, summary))


def texts_of(post: Post) -> tuple[str, str | None, str]:
    """The arguments of `analyze_post`, which cost less than a post to send to another process."""
    gist = post.gist
    return gist, post.text[len(gist) :] if post.is_article else None, post.lang


def _with_summary(title: TextFeatures, summary: str) -> Vector:
    both = {term: SUMMARY_WEIGHT * weight for term, weight in text_features(summary, title.lang).vector.items()}
    for term, weight in title.vector.items():
        both[term] = both.get(term, 0.0) + weight
    return both


def is_report(post: Post, news: float | None = None) -> bool:
    """Whether a post states news, given its score if that is known. Any other is talk: shown, but not pushed."""
    return post.original.author.trusted or (analyze(post.gist, post.lang).news if news is None else news) >= REPORT


def news_score(text: str, lang: str, said: TextFeatures) -> float:
    """Score a text from 0 for plain chatter or spam to 1 for a wire report."""
    return shipped_model().score(*evidence(text, lang, said), lang)


def evidence(text: str, lang: str, said: TextFeatures) -> tuple[Form, list[str]]:
    """What the news score is learned from and worked out from: a text's form, and its words in lower case."""
    if by_hand := HAND_REPOST.match(text):
        text = text[by_hand.end() :]
    words = split_words(text.lower())
    return read_form(text, lang, words, len(said.vector), bool(said.figures), said.cues), words

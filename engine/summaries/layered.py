"""The layered method of Abulaish, Showrov and Fazil (iiWAS 2018). docs/methods.md lists our departures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.facts.reports import SharedWording, wordings_of
from engine.post import Post
from engine.summaries.centrality import PhraseCounts, WordRow, lexrank, runs, textrank, top_words
from engine.summaries.models import Keyword, LayeredThresholds, Point
from engine.summaries.walk import walk_scores
from engine.text.sentences import sentences
from engine.text.statements import with_remarks
from engine.text.words import words

MAX_RANKED = 3000  # sentences; LexRank compares every pair, and a long post can have hundreds
MAX_SENTENCE_WORDS = 60  # words of a sentence that TextRank reads, since it links every pair of them


class _Ranked(NamedTuple):
    point: Point
    words: WordRow

    @property
    def stems(self) -> tuple[str, ...]:
        return tuple(word.stem for word in self.words if word)


def summarize(posts: Sequence[Post], size: int, thresholds: LayeredThresholds) -> tuple[list[Point], list[Keyword]]:
    """The `size` most central sentences, and all the keyphrases, best first."""
    kept = [post for post in posts if post.lang == "en" or not thresholds.english_only]
    walked = sorted(
        wordings_of(kept, walk_scores(kept, thresholds)), key=lambda wording: (-wording.walk, -len(wording.accounts))
    )
    found = [sentence for wording in walked[: thresholds.posts] for sentence in _sentences(wording)][:MAX_RANKED]
    scores = lexrank([sentence.stems for sentence in found], thresholds)
    ranked: dict[tuple[str, ...], _Ranked] = {}
    for _, sentence in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0]):
        ranked.setdefault(sentence.stems, sentence)
    best = list(ranked.values())
    lines = [_without_stop_words(sentence.words) for sentence in best[: thresholds.keyword_sentences]]
    return [sentence.point for sentence in best[:size]], keyphrases(lines, thresholds)


def keyphrases(lines: Sequence[WordRow], thresholds: LayeredThresholds) -> list[Keyword]:
    """The top words, merged wherever they stand side by side. A phrase scores the mean of its words."""
    scores = textrank(lines, thresholds)
    top, phrases = top_words(scores, thresholds), PhraseCounts()
    for line in lines:
        for run in runs(line, top):
            phrases.add(run)
    found = [
        Keyword(phrases.spelling(phrase), sum(map(scores.__getitem__, phrase)) / len(phrase))
        for phrase in phrases.counts
    ]
    return sorted(found, key=lambda keyword: -keyword.score)


def _sentences(wording: SharedWording) -> Iterator[_Ranked]:
    post = wording.post
    for sentence in with_remarks(sentences(post.text, post.lang), post.lang):
        point = Point(sentence.text.strip() + ("…" if sentence.cut else ""), post, len(wording.accounts))
        if any(line := words(sentence.text, post.lang)):
            yield _Ranked(point, line)


def _without_stop_words(line: WordRow) -> WordRow:
    return [None if not word or word.is_stop or word.text[0].isdigit() else word for word in line[:MAX_SENTENCE_WORDS]]

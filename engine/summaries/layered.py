"""The layered method of Abulaish, Showrov and Fazil (iiWAS 2018). docs/summaries.md lists our departures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.post import Post
from engine.summaries.lexrank import lexrank
from engine.summaries.summary import Keyword, Point
from engine.summaries.textrank import Line, Phrases, runs, textrank, top_words
from engine.summaries.thresholds import Thresholds
from engine.summaries.wordings import Wording, wordings_of
from engine.text.sentences import sentences
from engine.text.statements import with_remarks
from engine.text.words import words

LONGEST_LINE = 60  # words of a sentence that TextRank reads, since it links every pair of them


class _Sentence(NamedTuple):
    point: Point
    words: Line

    @property
    def stems(self) -> tuple[str, ...]:
        return tuple(word.stem for word in self.words if word)


def summarize(posts: Sequence[Post], size: int, thresholds: Thresholds) -> tuple[list[Point], list[Keyword]]:
    """The `size` most central sentences, and all the keyphrases, best first."""
    kept = [post for post in posts if post.lang == "en" or not thresholds.english_only]
    walked = sorted(wordings_of(kept, thresholds), key=lambda wording: (-wording.walk, -len(wording.accounts)))
    found = [sentence for wording in walked[: thresholds.posts] for sentence in _sentences(wording)]
    scores = lexrank([sentence.stems for sentence in found], thresholds)
    ranked: dict[tuple[str, ...], _Sentence] = {}
    for _, sentence in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0]):
        ranked.setdefault(sentence.stems, sentence)
    best = list(ranked.values())
    lines = [_without_stop_words(sentence.words) for sentence in best[: thresholds.keyword_sentences]]
    return [sentence.point for sentence in best[:size]], keyphrases(lines, thresholds)


def keyphrases(lines: Sequence[Line], thresholds: Thresholds) -> list[Keyword]:
    """The top words, merged wherever they stand side by side. A phrase scores the mean of its words."""
    scores = textrank(lines, thresholds)
    top, phrases = top_words(scores, thresholds), Phrases()
    for line in lines:
        for run in runs(line, top):
            phrases.add(run)
    found = [
        Keyword(phrases.spelling(phrase), sum(map(scores.__getitem__, phrase)) / len(phrase))
        for phrase in phrases.counts
    ]
    return sorted(found, key=lambda keyword: -keyword.score)


def _sentences(wording: Wording) -> Iterator[_Sentence]:
    post = wording.post
    for sentence in with_remarks(sentences(post.text, post.lang), post.lang):
        point = Point(sentence.text.strip() + "…" * sentence.cut, post, len(wording.accounts))
        if any(line := words(sentence.text, post.lang)):
            yield _Sentence(point, line)


def _without_stop_words(line: Line) -> Line:
    return [None if not word or word.is_stop or word.text[0].isdigit() else word for word in line[:LONGEST_LINE]]

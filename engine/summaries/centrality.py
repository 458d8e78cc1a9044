"""The paper's centralities: LexRank for sentences (equations 6 to 8) and TextRank for words (9 and 10)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, groupby

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from engine.summaries.models import LayeredThresholds
from engine.text.words import Word

Floats = NDArray[np.float64]

SIGNIFICANT_BITS = 30  # scores that agree this far are tied, whatever order their sums were taken in

WordRow = Sequence[Word | None]  # a sentence, with None for each stop word or mark that parts its words
Phrase = tuple[str, ...]  # stems


def iterate(step: Callable[[Floats], Floats], start: Floats, tolerance: float) -> Floats:
    """Repeat a contracting `step` until the scores change by less than `tolerance` in all."""
    scores = start
    while np.abs((following := step(scores)) - scores).sum() >= tolerance:
        scores = following
    fraction, exponent = np.frexp(following)
    rounded: Floats = np.ldexp(np.round(fraction * 2**SIGNIFICANT_BITS), exponent - SIGNIFICANT_BITS)
    return rounded


def pagerank(edges: Floats, thresholds: LayeredThresholds) -> list[float]:
    """Score each node as `(1 − d)/N + d · Σ score(j)/degree(j)` over each node's neighbours: equations 8 and 10."""
    if not (size := len(edges)):
        return []
    damping, degrees = thresholds.damping, np.maximum(edges.sum(axis=1), 1)

    def step(scores: Floats) -> Floats:
        received: Floats = np.einsum("i,ij", scores / degrees, edges)  # `@` would wake a thread for each core
        return (1 - damping) / size + damping * received

    return list(map(float, iterate(step, np.full(size, 1 / size), thresholds.tolerance)))


def lexrank(sentences: Sequence[Sequence[str]], thresholds: LayeredThresholds) -> list[float]:
    """The score of each sentence, given as its stems. They add up to 1."""
    edges = (similarities(sentences) > thresholds.similarity).astype(float)
    np.fill_diagonal(edges, 1)  # also for a sentence whose words are in every other, and so weigh nothing
    return pagerank(edges, thresholds)


def similarities(sentences: Sequence[Sequence[str]]) -> Floats:
    """The idf-modified cosine of every pair, with idf taken over these sentences."""
    holders: dict[str, Counter[int]] = defaultdict(Counter)
    for row, sentence in enumerate(sentences):
        for word in sentence:
            holders[word][row] += 1
    products = np.zeros((len(sentences), len(sentences)))
    for counts in holders.values():
        rows = np.array(list(counts))
        weights = np.array(list(counts.values())) * math.log(len(sentences) / len(counts))
        products[rows[:, None], rows] += weights[:, None] * weights
    lengths = np.sqrt(products.diagonal())
    cosines: Floats = products / np.maximum(np.outer(lengths, lengths), np.finfo(float).tiny)
    return cosines


def word_graph(lines: Sequence[WordRow]) -> nx.Graph:
    graph = nx.Graph()
    for line in lines:
        stems = dict.fromkeys(word.stem for word in line if word)
        graph.add_nodes_from(stems)
        graph.add_edges_from(combinations(stems, 2))
    return graph


def textrank(lines: Sequence[WordRow], thresholds: LayeredThresholds) -> dict[str, float]:
    """Each stem's score, best first. Of equals, the one that comes first in the lines is first."""
    graph = word_graph(lines)
    scores = zip(graph, pagerank(nx.to_numpy_array(graph), thresholds), strict=True)
    return dict(sorted(scores, key=lambda pair: -pair[1]))


def top_words(scores: dict[str, float], thresholds: LayeredThresholds) -> set[str]:
    return set(list(scores)[: math.ceil(len(scores) * thresholds.keyword_share)])


def runs(line: WordRow, stems: Collection[str]) -> Iterator[list[Word]]:
    """Each unbroken run of these stems."""
    for wanted, run in groupby(line, lambda word: word is not None and word.stem in stems):
        if wanted:
            yield [word for word in run if word]


class PhraseCounts:
    """Counts phrases, and the ways in which each is written."""

    def __init__(self) -> None:
        self.counts: Counter[Phrase] = Counter()
        self._spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)

    def add(self, words: Sequence[Word]) -> None:
        phrase = tuple(word.stem for word in words)
        self.counts[phrase] += 1
        self._spellings[phrase][words[0].text + "".join(word.joint + word.text for word in words[1:])] += 1

    def spelling(self, phrase: Phrase) -> str:
        """A phrase's commonest spelling. Of equals, `flood` is better than `Flood` or `FLOOD`."""
        spellings = self._spellings[phrase]
        return max(spellings, key=lambda text: (spellings[text], -sum(map(str.isupper, text))))

"""LexRank: a sentence is central when it resembles other central sentences (equations 6 to 8)."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from engine.summaries.iteration import Floats, pagerank
from engine.summaries.thresholds import Thresholds


def lexrank(sentences: Sequence[Sequence[str]], thresholds: Thresholds) -> list[float]:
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

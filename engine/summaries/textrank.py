"""TextRank on words that share a sentence, and the merging of neighbours into phrases (equations 9 and 10)."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, groupby

import networkx as nx

from engine.summaries.iteration import pagerank
from engine.summaries.thresholds import Thresholds
from engine.text.words import Word

Line = Sequence[Word | None]  # a sentence, with None for each stop word or mark that parts its words
Phrase = tuple[str, ...]  # stems


def word_graph(lines: Sequence[Line]) -> nx.Graph:
    graph = nx.Graph()
    for line in lines:
        stems = dict.fromkeys(word.stem for word in line if word)
        graph.add_nodes_from(stems)
        graph.add_edges_from(combinations(stems, 2))
    return graph


def textrank(lines: Sequence[Line], thresholds: Thresholds) -> dict[str, float]:
    """Each stem's score, best first. Of equals, the one that comes first in the lines is first."""
    graph = word_graph(lines)
    scores = zip(graph, pagerank(nx.to_numpy_array(graph), thresholds), strict=True)
    return dict(sorted(scores, key=lambda pair: -pair[1]))


def top_words(scores: dict[str, float], thresholds: Thresholds) -> set[str]:
    return set(list(scores)[: math.ceil(len(scores) * thresholds.keyword_share)])


def runs(line: Line, stems: Collection[str]) -> Iterator[list[Word]]:
    """Each unbroken run of these stems."""
    for wanted, run in groupby(line, lambda word: word is not None and word.stem in stems):
        if wanted:
            yield [word for word in run if word]


class Phrases:
    """Counts phrases, and the ways in which each is written."""

    def __init__(self) -> None:
        self.counts: Counter[Phrase] = Counter()
        self._spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)

    def add(self, words: Sequence[Word]) -> None:
        phrase = tuple(word.stem for word in words)
        self.counts[phrase] += 1
        self._spellings[phrase][words[0].text + "".join(word.joint + word.text for word in words[1:])] += 1

    def spelling(self, phrase: Phrase) -> str:
        """The commonest. Of equals, `flood` is better than `Flood` or `FLOOD`."""
        spellings = self._spellings[phrase]
        return max(spellings, key=lambda text: (spellings[text], -sum(map(str.isupper, text))))

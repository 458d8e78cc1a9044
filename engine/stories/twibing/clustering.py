"""Steps 5 and 6 (section 3.2): cluster on the bipartite graph, then drop duplicates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import networkx as nx
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from engine.post import Post
from engine.stories.twibing.preparation import phrases_of
from engine.stories.twibing.thresholds import TwibingThresholds
from engine.text.normalize import fold
from engine.text.tokens import TokenKind, pairs, prose_chunks, tokens


class PhraseCluster(NamedTuple):
    """Phrases that have merged, and their posts."""

    phrases: list[str]
    posts: list[Post]  # oldest first


def bipartite_clusters(
    posts: Sequence[Post], trends: Mapping[str, float], thresholds: TwibingThresholds
) -> list[PhraseCluster]:
    """Step 5 (Algorithm 1). Merge phrases whose sets of posts are alike, until none are."""
    graph = nx.Graph()  # phrases are strings, and posts are their positions
    graph.add_edges_from(
        (phrase, at) for at, post in enumerate(posts) for phrase in phrases_of(post) if phrase in trends
    )
    members = {phrase: [phrase] for phrase in sorted(filter(graph.has_node, trends), key=lambda p: (-trends[p], p))}
    # One pass is enough: a pair can only become alike when one of the two grows, and that one is then checked again.
    for phrase in list(members):
        while phrase in members and (other := _most_alike(graph, phrase, thresholds.merge)):
            nx.contracted_nodes(graph, phrase, other, copy=False, store_contraction_as=None)
            members[phrase] += members.pop(other)
    return [
        PhraseCluster(names, [posts[at] for at in sorted(graph.neighbors(phrase))]) for phrase, names in members.items()
    ]


def _most_alike(graph: nx.Graph, phrase: str, threshold: float) -> str | None:
    shared: Counter[str] = Counter(chain.from_iterable(map(graph.neighbors, graph.neighbors(phrase))))
    size = shared.pop(phrase)
    jaccard = {
        other: both / (size + len(graph[other]) - both) for other, both in shared.items() if both > threshold * size
    }
    return min((other for other in jaccard if jaccard[other] > threshold), key=lambda o: (-jaccard[o], o), default=None)


def fold_duplicates(posts: Sequence[Post], thresholds: TwibingThresholds) -> list[list[Post]]:
    """Step 6 (Algorithm 2). Each group is a post that stays, followed by the later ones that repeat it."""
    words = {text: _words(text) for text in dict.fromkeys(post.text for post in posts)}
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(word, len(numbers)) for word in row] for row in words.values()]
    common = process.cdist(rows, rows, scorer=LCSseq.similarity, dtype="int16")
    lengths = common.diagonal()
    keeper = list(range(len(rows)))
    for at in range(len(rows)):
        if keeper[at] == at:
            repeats = common[at] > thresholds.duplicate * lengths.clip(max=lengths[at])
            for later in repeats.nonzero()[0].tolist():
                if later > at and keeper[later] == later:
                    keeper[later] = at
    keeper_of = dict(zip(words, keeper, strict=True))
    groups: dict[int, list[Post]] = {}
    for post in posts:
        groups.setdefault(keeper_of[post.text], []).append(post)
    return list(groups.values())


@lru_cache(maxsize=20_000)  # a post is in a cluster for each of its phrases
def _words(text: str) -> list[str]:
    found = [token for token in tokens(" ".join(prose_chunks(text))) if token.kind is not TokenKind.LINK]
    return [word for kind, text in found for word in (pairs(text) if kind is TokenKind.UNSPACED else [fold(text)])]

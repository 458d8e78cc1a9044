import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.summaries.models import LayeredThresholds
from engine.summaries.walk import MAX_TAGS, walk_scores
from tests.builders import post

EXACT = LayeredThresholds(tolerance=1e-12)


def scores(*texts, thresholds=EXACT):
    return walk_scores([post(text) for text in texts], thresholds)


def plain_scores(posts, alpha):
    """Equations 1 to 5 as printed, on a graph built pair by pair and solved as a linear system."""

    def jaccard(one, other):
        return len({*one} & {*other}) / (len({*one, *other}) or 1)

    graph = nx.empty_graph(len(posts))
    for i, j in nx.complete_graph(len(posts)).edges:
        one, other = posts[i], posts[j]
        weight = alpha * jaccard(one.hashtags, other.hashtags) + (1 - alpha) * jaccard(one.mentions, other.mentions)
        if weight:
            graph.add_edge(i, j, weight=weight)
    weights = nx.to_numpy_array(graph)
    degrees = np.array([max(degree, 1) for _, degree in graph.degree])
    votes = 0.95 * weights / (weights.max() or 1) / degrees
    return np.linalg.solve(np.eye(len(posts)) - votes, np.full(len(posts), 0.15 / len(posts)))


def test_a_post_without_neighbours_keeps_only_the_restart():
    assert scores("#kesh", "#orlu", "no tags") == pytest.approx([0.05] * 3)


def test_two_neighbours_share_the_heaviest_edge():
    # S = 0.15/2 + 0.95 · S, whatever the one edge weighs.
    assert scores("#kesh #ferry", "#kesh") == pytest.approx([1.5, 1.5])


def test_each_edge_is_damped_by_its_weight():
    # w(0,1) = 0.5 · 1/2 from hashtags and w(1,2) = 0.5 · 1 from mentions, so the dampings are 1/2 and 1.
    middle = (0.05 + 0.95 * 1.5 * 0.05) / (1 - 0.95**2 * (0.5**2 + 1) / 2)
    expected = [0.05 + 0.95 * 0.5 * middle / 2, middle, 0.05 + 0.95 * middle / 2]
    assert scores("#kesh", "#kesh #ferry @port", "@port") == pytest.approx(expected)


def test_letter_case_does_not_part_hashtags():
    assert scores("#Kesh", "#KESH") == scores("#kesh", "#kesh")


@given(
    st.lists(st.sets(st.sampled_from(["#a", "#b", "#c", "#d", "#e", "@x", "@y", "@z"])), min_size=1, max_size=14),
    st.sampled_from([0, 0.3, 0.5, 1]),
)
def test_the_fast_form_agrees_with_a_plain_graph(marks, alpha):
    posts = [post(" ".join(sorted(own))) for own in marks]
    fast = walk_scores(posts, LayeredThresholds(hashtag_weight=alpha, tolerance=1e-12))
    assert fast == pytest.approx(plain_scores(posts, alpha), rel=1e-6)


def test_a_pile_of_hashtags_links_by_its_most_widespread():
    pile = " ".join(f"#tag{number}" for number in range(5 * MAX_TAGS))
    spam, _, plain, alone = scores(f"#kesh {pile}", f"#kesh {pile}", "#kesh", "#orlu")
    assert spam > plain > alone

import math

import networkx as nx
import numpy as np
import pytest

from engine.summaries.centrality import lexrank, similarities, textrank, word_graph
from engine.summaries.layered import keyphrases
from engine.summaries.models import LayeredThresholds
from engine.text.words import words
from tests.builders import desk_of, post, reposts

EXACT = LayeredThresholds(tolerance=1e-12)


def lines(*texts):
    return [[None if word and word.is_stop else word for word in words(text, "en")] for text in texts]


def stationary(graph):
    values, vectors = np.linalg.eig(nx.google_matrix(graph, alpha=0.85).T)
    vector = vectors[:, values.real.argmax()].real
    return list(vector / vector.sum())


def layered(posts, /, **thresholds):
    return desk_of(posts, layered=LayeredThresholds(**thresholds)).summarize(method="layered")


def test_cosine_weighs_words_by_frequency_and_idf():
    shared, own = math.log(3 / 2), math.log(3)
    cosines = similarities([["ferry", "ferry", "sinks"], ["ferry", "late"], ["vote"]])
    assert cosines[0, 1] == pytest.approx(2 * shared**2 / (math.hypot(2 * shared, own) * math.hypot(shared, own)))
    assert cosines[0, 2] == 0


def test_lexrank_on_a_chain_of_three():
    # The degrees are 2, 3 and 2, counting each sentence itself: end = 0.05 + 0.85 · (end/2 + (1 − 2·end)/3).
    end = (0.05 + 0.85 / 3) / (1 - 0.85 / 2 + 0.85 * 2 / 3)
    assert lexrank([["a"], ["a", "b"], ["b"]], EXACT) == pytest.approx([end, 1 - 2 * end, end])


def test_no_edge_is_made_below_the_similarity_threshold():
    assert lexrank([["a"], ["a", "b"], ["b"]], LayeredThresholds(similarity=0.8)) == pytest.approx([1 / 3] * 3)


def test_lexrank_agrees_with_networkx():
    sentences = [list(letters) for letters in ("abc", "abd", "de", "efg", "xy", "ag", "cca")]
    graph = nx.from_numpy_array((similarities(sentences) > 0.1).astype(int))
    assert lexrank(sentences, EXACT) == pytest.approx(stationary(graph))


def test_words_are_linked_once_when_they_share_a_sentence():
    graph = word_graph(lines("storm hits the port", "storms hit", "vote"))
    assert sorted(map(sorted, graph.edges)) == [["hit", "port"], ["hit", "storm"], ["port", "storm"]]
    assert "vote" in graph


def test_textrank_on_a_star():
    hub = (0.05 + 0.85 * 2 * 0.05) / (1 - 0.85**2)
    ranks = textrank(lines("storm port", "storm vote"), EXACT)
    assert ranks == pytest.approx({"storm": hub, "port": (1 - hub) / 2, "vote": (1 - hub) / 2})


def test_textrank_agrees_with_networkx():
    text = lines("storm shuts the port", "port workers strike", "storm floods farms", "strike ends")
    graph, ranks = word_graph(text), textrank(text, EXACT)
    assert [ranks[word] for word in graph] == pytest.approx(stationary(graph))


def test_top_words_merge_only_where_they_are_adjacent():
    text = lines("badminton players vanish", "coach blames badminton players", "players of badminton protest")
    assert {keyword.text for keyword in keyphrases(text, EXACT)} == {"badminton players", "players", "badminton"}


def test_the_most_central_sentence_leads_in_its_original_wording():
    texts = ["Ferry delayed #kesh", "Storm stops the FERRY at #Kesh port.", "Port closed #kesh", "Storm coming #kesh"]
    summary = layered([post(text) for text in [*texts, "Lunch was fine #kesh"]])
    assert summary.sentences[0].text == "Storm stops the FERRY at #Kesh port."


def test_only_the_walks_top_posts_are_read():
    posts = [post("Ferry delayed #kesh @port"), post("Bridge shut #kesh @port"), post("Lunch was fine #kesh #food")]
    assert {point.post for point in layered(posts, posts=2).sentences} == set(posts[:2])


def test_ties_go_to_the_more_repeated_wording_and_it_is_shown_once():
    first, shared = post("Ferry delayed #kesh"), post("Bridge shut #kesh", 5)
    posts = [first, shared, *reposts(shared, 3)]
    assert [point.post for point in layered(posts, posts=1).sentences] == [shared]
    assert len(layered(posts).sentences) == 2


def test_a_denial_stays_with_its_claim():
    [point] = layered([post("The dam at Kesh has burst. This is false.")]).sentences
    assert point.text == "The dam at Kesh has burst. This is false."


def test_other_languages_are_left_out_unless_asked_for():
    posts = [post("Le pont de Kesh est fermé", lang="fr")]
    assert not layered(posts).sentences
    assert "english_only = false" in layered(posts).note
    assert layered(posts, english_only=False).sentences[0].text == "Le pont de Kesh est fermé"

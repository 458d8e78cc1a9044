"""Each of the paper's ten steps against an example worked by hand."""

import math

import pytest

from engine import Author, Query
from engine.stories.trends import PostCount, trend_score
from engine.stories.twibing import clustering, preparation, scoring
from engine.stories.twibing.scoring import write_headline
from engine.stories.twibing.thresholds import TwibingThresholds
from tests.builders import desk_of, post, reposts

PAPER = TwibingThresholds()


def tagged(*phrase_sets):
    """Posts of hashtags alone, whose key phrases need no tagger."""
    return [post(" ".join(f"#{name}" for name in names.split())) for names in phrase_sets]


def test_1_key_phrases_are_nouns_hashtags_and_mentions():
    phrases = preparation.key_phrases("The mayor closed a bridge in Kesh #Fire @ann https://a.example", "en")
    assert phrases == {"mayor", "bridge", "kesh", "#fire", "@ann"}


def test_1_other_languages_take_all_but_stop_words():
    assert preparation.key_phrases("Le pont est fermé #Kesh", "fr") == {"pont", "ferme", "#kesh"}


@pytest.mark.parametrize(
    ("now", "before", "score"),
    [
        (PostCount(10, 6), PostCount(4, 2), 10 * math.log(1 + (4 / 6 + 1) / 5)),
        (PostCount(3, 0), PostCount(0, 0), 3 * math.log(2)),
        (PostCount(5, 0), PostCount(9, 4), 0),
    ],
)
def test_2_trend_score(now, before, score):
    assert trend_score(now, before) == pytest.approx(score)


def test_2_volumes_count_reposts_as_posts_too():
    first, second = tagged("a b", "a")
    assert preparation.volumes([first, second, *reposts(first, 2)]) == {"#a": PostCount(4, 2), "#b": PostCount(3, 2)}


def test_2_scores_are_normalized_and_cut():
    now = {
        "top": PostCount(201),
        "half": PostCount(101),
        "above": PostCount(3),
        "below": PostCount(2),
        "least": PostCount(1),
    }
    assert preparation.trending(now, {}, PAPER) == pytest.approx({"top": 1, "half": 0.5, "above": 0.01})
    assert preparation.trending({"a": PostCount(2), "b": PostCount(2)}, {}, PAPER) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("followers", "posts", "passes"),
    [(601, 6001, True), (600, 6001, False), (601, 6000, False), (None, None, True), (0, None, False)],
)
def test_3_authors(followers, posts, passes):
    assert preparation.is_authentic(Author("ann", followers, posts), PAPER) is passes


@pytest.mark.parametrize(
    ("query", "chosen"),
    [
        ("terror", [0, 1]),
        ("terror -#map", [1]),
        ("terror map", [0]),
        ("map, storm", [0, 2]),
        ("cold", []),
        ("", [0, 1, 2]),
    ],
)
def test_4_keywords_select_by_subsequence(query, chosen):
    posts = tagged("territory map", "terror", "storm cold")
    trends = ["#territory", "#map", "#terror", "#storm"]
    assert preparation.user_posts(posts, trends, Query.parse(query)) == [posts[at] for at in chosen]


def test_5_phrases_merge_until_none_are_alike():
    # a={0,1,2} and b={0,1,2,3} have Jaccard 3/4. c={1,2,3,4} has 2/5 with a, but 3/5 with the two merged.
    # d={5,6} and e={6} have exactly 1/2, which is not above the threshold.
    posts = tagged("a b", "a b c", "a b c", "b c", "c", "d", "d e")
    trends = {"#a": 1, "#b": 0.9, "#c": 0.8, "#d": 0.7, "#e": 0.6}
    assert clustering.bipartite_clusters(posts, trends, PAPER) == [
        (["#a", "#b", "#c"], posts[:5]),
        (["#d"], posts[5:]),
        (["#e"], posts[6:]),
    ]


def test_6_duplicates_by_common_words():
    first = post("fire shuts the old bridge")
    near = post("Fire shuts a bridge")  # 3 of 4 words in order: 0.75
    far = post("bridge fire shuts two roads")  # 2 of 5
    assert clustering.fold_duplicates([first, near, far], PAPER) == [[first, near], [far]]


def test_7_cluster_rank():
    # "terror" matches one of two phrases, and "kesh" none: 1 / (2 + 2 - 1).
    assert scoring.relevance({"terror", "kesh"}, tagged("territory map", "territory a b c")) == pytest.approx(1 / 3)
    assert scoring.relevance(set(), tagged("a")) == 1
    assert scoring.trend_factor(["a", "b"], {"a": 0.2, "b": 0.5, "c": 1}) == pytest.approx(math.exp(0.5))


def test_8_posts_rank_by_jaccard_with_the_expanded_keywords():
    posts = tagged("a b w", "a b c", "a c", "a x y z")
    keywords = scoring.expanded_keywords(["#a"], posts, PAPER)
    assert keywords == ["#a", "#b", "#c"]
    assert scoring.ranked_posts(posts, keywords, PAPER) == [posts[1], posts[2], posts[0]]  # 1, 2/3, 2/4; not 1/6


@pytest.mark.parametrize(
    ("keywords", "posts", "chosen"),
    [
        ("a b c #d", 3, True),
        ("a b #d", 3, False),
        ("a b c d", 3, False),
        ("a b #c #d", 3, False),
        ("a b c #d", 2, False),
    ],
)
def test_9_selection(keywords, posts, chosen):
    assert scoring.is_story(keywords.split(), tagged(*["a"] * posts), PAPER) is chosen


def test_10_headline_is_the_keywords_in_the_top_posts_order_with_their_connections():
    top = post("So sad. Wow the mayor will not reopen the bridge in #Kesh lol https://a.example")
    headline = write_headline([top, post("Bridge stays shut, says the mayor of Kesh")], ["bridge", "#kesh", "mayor"])
    assert (headline.text, headline.lead) == ("The mayor will not reopen the bridge in Kesh", top)


def test_10_a_cut_off_top_post_gives_way():
    whole = post("The bridge in Kesh stays shut")
    assert write_headline([post("The bridge in Kesh will be sh…"), whole], ["bridge"]).lead == whole


def test_all_steps_together():
    big = {"followers": 5000, "posts": 9000}
    told = [
        post("A fire has closed the bridge over the river #Kesh", 1, pictures=("https://a.example/p.jpg",), **big),
        post("#Kesh river is full of smoke as the bridge fire spreads", 2, **big),
        post("Crews fight the fire from the river under the bridge in #Kesh", 3, **big),
    ]
    small = post("Such a fire on the bridge by the river in #Kesh", 4, followers=20)
    echo = reposts(told[0], 1)
    [story] = desk_of([*told, small, *echo, post("My cat is asleep", 5)]).stories(method="twibing")
    assert story.headline.text == "A fire has closed the bridge over the river"
    assert set(story.keywords) == {"fire", "bridge", "river", "#kesh"}
    assert story.posts == (told[0], echo[0], *told[1:])
    assert (story.authors, story.reposts, story.image) == (3, 1, "https://a.example/p.jpg")
    assert not list(desk_of(told, twibing=TwibingThresholds(posts=4)).stories(method="twibing"))

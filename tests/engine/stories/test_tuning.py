"""Each tuned part of tracking and ranking decides some case, so that none can be switched off unnoticed."""

import math

import pytest

from engine.stories.clusters import JOIN, Clusters, Profile
from tests.builders import desk_of, post, reposts


def vector(*groups):
    """Equal terms of unit length. `("a", 3)` stands for a0, a1 and a2."""
    terms = [f"{name}{number}" for name, count in groups for number in range(count)]
    return dict.fromkeys(terms, 1 / math.sqrt(len(terms)))


def story(clusters, number, terms, posts=1, at=0.0):
    cluster = clusters.found(number, at, 0)
    clusters.add(cluster, Profile(terms))
    for _ in range(posts):
        cluster.touch(at)
    return cluster


def crowd(stories):
    return Clusters(founded=stories)


def joined(clusters, terms):
    return clusters.assign(Profile(terms), 0, 99, 0).id


def test_of_two_stories_equally_like_a_post_the_busier_gets_it():
    for busier in (1, 2):
        clusters = Clusters()
        for number in (1, 2):
            story(clusters, number, vector(("shared", 4), (f"own{number}", 4)), 30 if number == busier else 1)
        assert joined(clusters, vector(("shared", 4))) == busier


def test_a_story_idle_for_hours_loses_a_post_to_a_fresh_one():
    clusters = Clusters()
    story(clusters, 1, vector(("shared", 4), ("old", 3)), at=-6 * 3600)
    story(clusters, 2, vector(("shared", 4), ("new", 4)))
    assert joined(clusters, vector(("shared", 4))) == 2


def test_one_shared_name_is_not_enough_to_join():
    clusters = Clusters()
    story(clusters, 1, vector(("name", 1), ("old", 4)))
    assert JOIN < 1 / 5
    assert joined(clusters, vector(("name", 1), ("new", 4))) == 99


@pytest.mark.parametrize(("shared", "own"), [(15, 85), (2, 6)], ids=["the bar rises", "the top term counts less"])
def test_in_a_crowd_it_takes_more_to_join(shared, own):
    outcomes = []
    for clusters in (Clusters(), crowd(200)):
        story(clusters, 1, vector(("shared", shared), ("old", own)))
        outcomes.append(joined(clusters, vector(("shared", shared), ("new", own))))
    assert outcomes == [1, 99]


def merges(shared, own, *, posts=2, settled=0, clusters=None):
    clusters = clusters or Clusters()
    first, second = (story(clusters, n, vector(("shared", shared), (f"own{n}", own)), posts) for n in (1, 2))
    first.settled = second.settled = settled
    return clusters.find_duplicate(second) is first


def test_stories_that_have_grown_alike_merge_and_others_do_not():
    assert (merges(4, 6), merges(2, 8)) == (True, False)


def test_two_stories_that_are_busy_at_once_merge_more_readily():
    assert (merges(7, 18), merges(7, 18, posts=50)) == (False, True)


def test_two_stories_with_lives_of_their_own_merge_less_readily():
    assert (merges(4, 6), merges(4, 6, settled=40)) == (True, False)


def test_in_a_crowd_one_strong_shared_term_does_not_merge_two_stories():
    assert (merges(1, 1, posts=6), merges(1, 1, posts=6, clusters=crowd(200))) == (True, False)


def test_one_shared_term_does_not_merge_two_quiet_stories():
    assert not merges(1, 1)


RAIL = "Tolven rail drivers will strike on Friday, the union says"
MILL = "Firefighters tackle a blaze at the Orsk paper mill, police say"


def leader(posts, **options):
    stories = list(desk_of(posts).stories(**options))
    return next(story.headline.lead.text for story in stories if story.slot == stories[-1].slot)


def shared(text, accounts, minute=0):
    first = post(text, minute)
    return [first, *reposts(first, accounts - 1)]


def test_a_rising_story_outranks_a_slightly_larger_steady_one():
    assert leader(shared(RAIL, 21) + shared(RAIL, 21, 15) + shared(MILL, 20, 16)) == MILL


def test_a_report_outranks_slightly_more_widely_shared_chatter():
    chatter = "I love my new Glimmer boots so much, they are comfortable on Tolven cobbles"
    assert leader(shared(chatter, 24) + shared(MILL, 20, 1), top=None) == MILL


def test_independent_authors_outrank_a_few_more_reposts():
    assert leader(shared(RAIL, 22) + [post("Orsk mill ablaze", 1) for _ in range(20)], top=None) != RAIL


def test_reposts_of_something_stale_count_for_little():
    assert leader(reposts(post(RAIL, -600), 12, 0) + shared(MILL, 6, 1), top=None) == MILL

"""Which figure stands. Each post is given as its minute, its words and its author's followers."""

import pytest

from engine.facts.counts import extract_counts
from engine.facts.known import what_we_know
from engine.facts.qualifiers import qualifier_of
from tests.builders import post, reposts
from tests.engine.summaries.scenes import fire

WIRE, LOCAL, NOBODY = 500_000, 8_000, 40
PLACES = ("depot", "silo", "harbour", "warehouse")


def dead(*told, besides=()):
    posts = [post(text, minute, followers=followers) for minute, text, followers in told]
    return [figure for figure in what_we_know([*fire(), *posts, *besides]).figures if figure.measure == "dead"]


def toll(minute, number, followers, place="depot"):
    return minute, f"{number} dead in the Kesh {place} fire", followers


def values(figures):
    return [figure.value for figure in figures]


@pytest.mark.parametrize(("first", "second"), [(10, 14), (14, 10)])
def test_the_latest_credible_figure_stands_whether_higher_or_lower(first, second):
    [stands] = dead(toll(0, first, WIRE), toll(300, second, WIRE))
    assert (stands.figure.value, values(stands.earlier), stands.disputed) == (second, [first], ())


def test_late_posts_of_an_old_figure_change_nothing():
    late = [toll(40 + n, 10, WIRE, place) for n, place in enumerate(PLACES[1:])]
    [stands] = dead(toll(0, 10, WIRE), toll(30, 14, WIRE), *late)
    assert (stands.figure.value, stands.disputed) == (14, ())


def test_late_posts_of_a_corrected_figure_change_nothing():
    late = [toll(400 + n, 14, WIRE, place) for n, place in enumerate(PLACES[1:])]
    [stands] = dead(toll(0, 14, WIRE), (30, "Kesh fire death toll revised down to 9", WIRE), *late)
    assert (stands.figure.value, stands.disputed) == (9, ())


def test_an_overtaken_figure_stands_again_when_everyone_returns_to_it():
    later = [toll(400 + n, 10, NOBODY, place) for n, place in enumerate(PLACES[1:])]
    [stands] = dead(toll(0, 10, WIRE), toll(30, 14, WIRE), *later)
    assert stands.figure.value == 10


def test_no_figure_is_given_on_one_small_accounts_word_however_often_it_is_reposted():
    rumour = post("60 dead in the Kesh depot fire", 10, followers=NOBODY)
    assert dead(besides=[rumour, *reposts(rumour, 80)]) == []


def test_reposts_by_hand_of_one_account_are_one_source():
    assert dead(*((n, f"RT @tattle: 60 dead in the Kesh {place} fire", WIRE) for n, place in enumerate(PLACES))) == []


def test_witnesses_make_a_figure_credible():
    [stands] = dead(*(toll(n, 4, NOBODY, place) for n, place in enumerate(PLACES)))
    assert stands.figure.value == 4


def test_a_weaker_source_disputes_a_stronger_one_and_does_not_overturn_it():
    [stands] = dead(toll(0, 14, WIRE), toll(20, 60, LOCAL))
    assert (stands.figure.value, values(stands.disputed)) == (14, [60])


def test_equal_sources_that_conflict_are_both_shown():
    [stands] = dead(toll(0, 14, WIRE), toll(5, 11, WIRE))
    assert (stands.figure.value, values(stands.disputed), stands.earlier) == (11, [14], ())


def test_a_weaker_source_carries_on_a_toll_that_the_wires_have_left():
    [stands] = dead(toll(0, 14, WIRE), (2000, "Kesh depot fire death toll rises to 17", NOBODY))
    assert stands.figure.value == 17


def test_a_guess_does_not_overtake_a_count():
    [stands] = dead(toll(0, 14, WIRE), (30, "30 feared dead in the Kesh depot fire", WIRE))
    assert (stands.figure.value, values(stands.disputed)) == (14, [30])


@pytest.mark.parametrize("text", ["Two nurses killed in the Kesh depot fire", "More than 10 dead in the Kesh fire"])
def test_a_part_of_the_toll_does_not_lower_it(text):
    [stands] = dead(toll(0, 14, WIRE), (300, text, WIRE))
    assert stands.figure.value == 14


def test_another_events_toll_under_the_same_hashtag_is_not_the_figure():
    other = (30, "Earthquake in Tamsk kills 60, officials say #KeshFire", WIRE)
    assert [stands.figure.value for stands in dead(toll(0, 14, WIRE), other)] == [14]
    assert dead(other) == []


def test_naming_the_speaker_does_not_make_another_event():
    [stands] = dead(toll(0, 14, WIRE), (30, "Death toll rises to 19, Ilsa Verrand says #KeshFire", WIRE))
    assert stands.figure.value == 19


def test_two_disasters_in_one_country_have_their_own_tolls():
    texts = (
        "Six dead as a bus overturns on a mountain road in Tarnia",
        "Strong earthquake flattens villages in northern Tarnia, 27 dead",
    )
    known = what_we_know([post(text, 3000 * n, followers=WIRE) for n, text in enumerate(texts)])
    assert sorted((stands.figure.value, stands.earlier) for stands in known.figures) == [(6, ()), (27, ())]


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("At least twelve dead in Kesh", "en", "at least"),
        ("Floods kill over 1,200 people", "en", "more than"),
        ("Au moins 1 200 morts à Kesh", "fr", "at least"),
        ("Cerca de 40 muertos en Kesh", "es", "about"),
        ("40 people feared dead", "en", "possibly"),
        ("12 dead, and the toll may rise", "en", None),
    ],
)
def test_qualifiers(text, lang, expected):
    assert qualifier_of(extract_counts(text, lang)[0], text, lang) == expected

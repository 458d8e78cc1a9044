"""Laws that hold for every query."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Query, QueryError
from tests.builders import post

pytestmark = pytest.mark.slow

WORDS = ["flood", "bridge", "Kesh", "café", "#storm", "@radio", "мост", "地震"]
PIECES = [*WORDS, " ", " ", ",", '"', "“", "-", "*", "#", "@", "(", "OR", "AND", "from:", "lang:", "fr", "1,000"]

typed = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
words = st.sampled_from(WORDS)
posts = st.lists(words, min_size=1, max_size=5).map(lambda chosen: post(" ".join(chosen)))


def matches(text, one):
    return Query.parse(text).matches(one)


@settings(max_examples=500)
@given(typed, posts)
def test_anything_typed_is_refused_in_a_sentence_or_means_the_same_when_shown(text, one):
    try:
        query = Query.parse(text)
    except QueryError as error:
        assert str(error).endswith(".")
    else:
        assert matches(str(query), one) == query.matches(one)


@given(words, words, posts)
def test_operators_follow_logic(first, second, one):
    a, b = matches(first, one), matches(second, one)
    assert matches(f"{first} {second}", one) == (a and b)
    assert matches(f"{first}, {second}", one) == matches(f"{first} OR {second}", one) == (a or b)
    assert matches(f"{first} -{second}", one) == (a and not b)


@given(posts)
def test_a_post_is_found_by_each_of_its_words_in_any_case(one):
    assert all(matches(word, one) and matches(word.upper(), one) for word in one.text.split())

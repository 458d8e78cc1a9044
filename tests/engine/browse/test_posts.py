import pytest

from engine.browse.posts import Order
from engine.browse.scope import Scope
from engine.post import is_backdated
from tests.builders import at, post, reposts
from tests.engine.browse.news import FIRE, store


def record(minute):
    """The address of a Bluesky post whose key was made at this time."""
    number = int(at(minute).timestamp() * 1e6) << 10
    key = "".join("234567abcdefghijklmnopqrstuvwxyz"[number >> 5 * place & 31] for place in reversed(range(13)))
    return f"at://did:plc:invented/app.bsky.feed.post/{key}"


def test_copies_fold_under_the_first_in_every_order(browser, path):
    first, second, third = (post(text, n) for n, text in enumerate(FIRE))
    copies = [post(f"RT @{second.author.handle}: {FIRE[1]}", 4), post(f"{FIRE[1]} https://short.example/1", 5)]
    store(path, [first, second, third, *reposts(second, 20), *copies])
    groups = browser.matches(Scope()).groups
    assert groups[Order.OLDEST] == [(first, 0), (second, 22), (third, 0)]
    assert groups[Order.NEWEST] == groups[Order.OLDEST][::-1]
    assert groups[Order.RANK][0].post == second


def test_the_earliest_may_be_known_only_from_a_repost(browser, path):
    unseen = post(FIRE[0], -5)
    store(path, [post(FIRE[1], 1), *reposts(unseen, 2, minute=3), post(FIRE[2], created_at=None)])
    assert browser.matches(Scope()).earliest == (unseen, 2)


def test_a_backdated_post_is_not_the_earliest_even_with_the_same_words(browser, path):
    honest = post(FIRE[0], 0, source="bluesky", id=record(0), observed_at=at(0))
    forged = [post(FIRE[n], -300, source="bluesky", id=record(5 + n), observed_at=at(6)) for n in (0, 1)]
    store(path, [honest, *forged])
    assert browser.matches(Scope()).earliest.post == honest


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"source": "bluesky", "id": record(300), "observed_at": at(300)}, True),
        ({"source": "bluesky", "id": "at://did:plc:invented/app.bsky.feed.post/x", "observed_at": at(300)}, True),
        ({"source": "bluesky", "id": record(0), "observed_at": at(300)}, False),
        ({"source": "bluesky", "id": record(5), "observed_at": at(5)}, False),
        ({"source": "x", "observed_at": at(300)}, False),
        ({"source": "replay", "observed_at": at(300)}, False),
        ({}, False),
    ],
)
def test_backdated_is_told_from_fetched_late(fields, expected):
    assert is_backdated(post("Fog", 0, **fields)) is expected

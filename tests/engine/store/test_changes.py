"""Which version of an article is kept."""

from contextlib import closing

import pytest

from engine.placements import HISTORY
from engine.post import RSS
from engine.store import changes, posts
from engine.store.database import transaction
from engine.store.store import Store
from tests.builders import at, post
from tests.engine.alerts.day import Day

CENTURY = 100 * 365 * 24 * 60  # minutes


def version(dead, minute, **fields):
    return post(f"Kesh fire kills {dead}", minute, "kesh.example", id="kesh.example/17", source=RSS, **fields)


@pytest.fixture
def after(tmp_path):
    """The article as it is stored after its first version and some batches of edits."""

    def revised(*batches):
        with closing(Store(tmp_path / "desk.db")) as store:
            posts.add_posts(store.db, [first := version(3, 0)], HISTORY)
            for batch in batches:
                with transaction(store.db):
                    changes.revise(store.db, batch)
            return posts.by_key(store.db, [first.key])[first.key][1]

    return revised


def test_latest_version_of_a_batch_wins_and_keeps_the_first_ones_time(after):
    stored = after([version(9, 20), version(5, 10)])
    assert (stored.text, stored.created_at) == ("Kesh fire kills 9", at(0))


def test_search_that_gives_an_earlier_version_finds_the_latest(after):
    stored = after([version(9, 20)], [version(5, 10, found_by=("abc",))], [version(5, 10)])
    assert (stored.text, stored.found_by) == ("Kesh fire kills 9", ("abc",))


def test_undated_version_does_not_let_an_earlier_one_back(after):
    assert after([version(9, 20)], [version(10, 0, created_at=None)], [version(5, 10)]).text == "Kesh fire kills 10"


def test_version_dated_in_the_future_does_not_shut_out_the_next(after):
    assert after([version(5, CENTURY)], [version(9, 20)]).text == "Kesh fire kills 9"


def test_collecting_an_earlier_version_keeps_the_one_that_a_look_up_found(tmp_path):
    with Day(tmp_path / "desk.db", at(25)) as day:
        posts.add_posts(day.db, [found := version(9, 20)], HISTORY)
        for _ in range(2):
            day.collect(earlier := version(5, 10), edits=[earlier])
            stored = posts.by_key(day.db, [found.key])[found.key][1]
            assert (stored.text, stored.by_arrival) == (found.text, True)

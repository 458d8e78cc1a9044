import time
from contextlib import closing

import pytest

from engine.status import ProblemKind
from engine.store import problems
from engine.store.store import Store

FEEDS = {f"rss:{number}": f"Feed {number}" for number in range(problems.MAX_SHOWN + 1)}


@pytest.fixture
def store(tmp_path):
    """An import that was cut short, and since then a problem in each feed of a long list."""
    with closing(Store(tmp_path / "desk.db")) as store:
        problems.note(store.db, ProblemKind.IMPORT, "posts.csv", "it is unfinished", time.time() - 60)
        for source in FEEDS:
            problems.note(store.db, ProblemKind.RECORD, "", "1 record could not be read", time.time(), source=source)
        yield store


def test_problems_of_many_feeds_do_not_hide_an_unfinished_import(store):
    assert [problem.subject for problem in store.unfinished_imports()] == ["posts.csv"]


def test_only_so_many_problems_are_shown(store):
    assert len(problems.current(store.db, time.time(), FEEDS)) == problems.MAX_SHOWN

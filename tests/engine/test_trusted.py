from contextlib import closing

import pytest

from engine import InputError, Query
from engine.store.store import Store
from engine.trusted import Trusted
from tests.builders import post, reposts
from tests.engine.browse.news import arrive


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "desk.db")) as store:
        yield store


def marked(store):
    return {each.text for each in store.posts(Query.parse(""), 0, 1e12) if each.original.author.trusted}


def test_a_command_outweighs_the_file(store, tmp_path):
    (path := tmp_path / "trusted.txt").write_text("ann\nbob\n")
    trusted = Trusted(str(path))
    assert trusted.change(store.db, "https://town.example/@Clerk", is_trusted=True)
    assert trusted.change(store.db, "@Ann", is_trusted=False)
    assert not trusted.change(store.db, "bob", is_trusted=True)
    assert list(trusted.with_stored(store.db).handles) == ["bob", "clerk@town.example"]
    assert trusted.change(store.db, "ann", is_trusted=True)
    assert "ann" in trusted.with_stored(store.db).handles


def test_stored_and_later_posts_gain_and_lose_the_mark(store):
    only_reposted = post("The ferry is late", by="Änn_b")
    arrive(store.path, [post("The bridge is shut", by="änn_B"), post("Lunch", by="ännxb"), *reposts(only_reposted, 1)])
    Trusted(None).change(store.db, "änn_b", is_trusted=True)
    arrive(store.path, [post("The bridge is open", by="änn_b")])
    assert marked(store) == {"The ferry is late", "The bridge is shut", "The bridge is open"}
    Trusted(None).change(store.db, "änn_b", is_trusted=False)
    assert marked(store) == set()


def test_what_is_no_handle_is_refused(store):
    with pytest.raises(InputError, match="'Bob Smith' is not a handle"):
        Trusted(None).change(store.db, "Bob Smith", is_trusted=True)

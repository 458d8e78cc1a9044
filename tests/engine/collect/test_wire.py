from contextlib import closing

import pytest

from engine import Query, QueryError, Settings, Wire
from engine.collect.wire import USER
from engine.store import sources
from engine.store.store import Store


def test_a_stored_watch_that_no_longer_parses_can_be_removed(tmp_path):
    broken = ["from:", "lang:"]
    with closing(Store(path := tmp_path / "desk.db")) as store:
        for text in broken:
            with pytest.raises(QueryError):
                Query.parse(text)
            sources.add_watch(store.db, USER, text)
    with Wire(path, Settings(sources=())) as wire:
        assert str(wire.unwatch(f" {broken[0]}")) == broken[0]
        assert wire.watching() == broken[1:]
        with pytest.raises(QueryError):
            wire.unwatch(broken[0])

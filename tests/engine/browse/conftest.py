from contextlib import closing

import pytest

from engine import Settings
from engine.browse.browser import Browser
from engine.store.store import Store
from tests.engine.browse.news import store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


@pytest.fixture
def browser(path):
    store(path, [])
    with closing(Browser(Store(path), Settings(sources=()))) as browser:
        yield browser

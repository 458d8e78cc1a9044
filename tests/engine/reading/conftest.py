from contextlib import closing

import pytest

from engine import Reader, Settings
from tests.engine.reading.news import store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


@pytest.fixture
def reader(path):
    store(path, [])
    with closing(Reader(path, Settings(sources=()))) as reader:
        yield reader

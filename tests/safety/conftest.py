import pytest

from tests.engine.alerts.day import Day


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


@pytest.fixture
def day(path):
    with Day(path) as day:
        yield day

import pytest

from tests.engine.alerts.day import Day


@pytest.fixture
def day(tmp_path):
    with Day(tmp_path / "desk.db") as day:
        yield day

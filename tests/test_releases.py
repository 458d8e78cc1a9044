"""A database written by any release opens whole, and its work goes on."""

import gzip
from datetime import timedelta
from pathlib import Path

import pytest

from engine import SAMPLE_DAY, Desk, Period, Wire
from engine.browse.marks import Marks
from engine.ids import format_id
from engine.store.marks import Mark
from engine.store.migrations import FORMAT_VERSION
from tests.builders import NOON
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_LATER

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("format-*.db.gz"))
MORNING = Period(NOON - timedelta(days=1), NOON)


@pytest.fixture(params=FIXTURES, ids=lambda fixture: fixture.name)
def path(request, tmp_path):
    (tmp_path / "desk.db").write_bytes(gzip.decompress(request.param.read_bytes()))
    return tmp_path / "desk.db"


def test_this_version_has_a_fixture():
    assert f"format-{FORMAT_VERSION}.db.gz" in [fixture.name for fixture in FIXTURES]


def test_posts_stories_and_watches_are_all_there(path):
    with Desk.open(path) as desk, Wire(path) as wire:
        assert sorted(int(post.id) for post in desk.search("", MORNING)) == list(range(1, 121))
        assert [post.text for post in desk.search("ferry", Period(NOON))][::12] == [FERRY_LATER, FERRY]
        assert list(desk.search("tram")) == []
        assert {story.id for story in desk.stories("", MORNING)} == {"vh8rqwf4yb", "8e47wckzvd", "ntkrw9eece"}
        assert wire.watching() == ["#rail"]


def test_import_carries_its_stories_on(path):
    with Desk.open(path) as desk:
        assert desk.import_files([SAMPLE_DAY]).duplicates == 120
        assert any("Police deny" in line.text for line in desk.story("ntkrw9eece").timeline)


def test_bot_and_reader_carry_on(path):
    with Day(path, NOON + timedelta(minutes=17)) as day:
        assert list(map(format_id, Marks(day.db).stories(Mark.STAR))) == ["8e47wckzvd"]
        assert day.destination().preferences.zone == "Europe/Berlin"
        [waiting] = day.delivered()[ME]
        [update] = day.slot(13)
    assert (lines([waiting])[0], lines([update])) == (FERRY, [FERRY_LATER])
    assert update.items[0].story == waiting.items[0].story

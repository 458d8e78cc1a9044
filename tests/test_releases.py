"""A database written by any release opens whole, and its work goes on."""

import gzip
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from engine import SAMPLE_DAY, Desk, Period, Wire
from engine.browse.marks import Marks
from engine.ids import format_id
from engine.store import changes, posts, search
from engine.store.database import transaction
from engine.store.marks import Mark
from engine.store.migrations import FORMAT_VERSION
from engine.store.store import Store
from engine.text.search_terms import search_terms
from tests.builders import NOON, post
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


def test_tag_that_an_earlier_index_missed_is_found_and_can_be_erased(path):
    tagged = post("Stay in #floodwatch", hashtags=("floodwatch", "flood"))
    with closing(sqlite3.connect(path)) as db, db:
        sql = "INSERT INTO posts (id, key, at, timeline, body) VALUES (9000, ?, ?, 'history', ?)"
        db.execute(sql, (tagged.key, tagged.at, posts.body_of(tagged)))
        entry = search_terms(tagged.text, tagged.lang, tagged.author.handle)
        db.execute("INSERT INTO post_index (rowid, words, keys) VALUES (9000, ?, ?)", entry)
    with Desk.open(path) as desk:
        assert list(desk.search("#flood")) == [tagged]
    with closing(Store(path)) as store:
        with transaction(store.db):
            changes.erase(store.db, [tagged.key], tagged.at)
        search.compact_index(store.db)
        store.db.execute("CREATE VIRTUAL TABLE temp.tokens USING fts5vocab(main, post_index, instance)")
        assert store.db.execute("SELECT term FROM tokens WHERE doc = 9000").fetchall() == []

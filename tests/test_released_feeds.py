"""Reading again the feeds that version 0.1.0 stored adds nothing and sends nothing twice.

That version wrote `fixtures/feeds/format-5.db.gz`: it polled the feeds beside it, sent a chat that follows "kesh" three
headlines, and starred the libraries' story. Of the two entries that share a guid it kept only the storm.
"""

import gzip
from datetime import timedelta
from pathlib import Path

import pytest

from engine import Desk
from engine.browse.marks import Marks
from engine.formats.networks.feeds import parse_feed
from engine.ids import format_id
from engine.store.marks import Mark
from tests.builders import NOON
from tests.engine.alerts.day import Day, lines

FOLDER = Path(__file__).with_name("fixtures") / "feeds"
FEEDS = sorted(FOLDER.glob("*.xml"))
LOST = "Kesh police arrest two men after a bank robbery"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "desk.db").write_bytes(gzip.decompress((FOLDER / "format-5.db.gz").read_bytes()))
    return tmp_path / "desk.db"


def texts(path):
    with Desk.open(path) as desk:
        return {post.key: post.text for post in desk.search("")}


def added(path, before):
    after = texts(path)
    assert after.keys() >= before.keys()
    return [text for key, text in after.items() if key not in before]


def poll(day, change=lambda data: data):
    for feed in FEEDS:
        posts = parse_feed(change(feed.read_bytes()))
        day.collect(*posts, edits=posts)


def test_polling_again_brings_only_the_entry_that_was_lost(path):
    before = texts(path)
    with Day(path, NOON + timedelta(minutes=16)) as day:
        sent = day.db.execute("SELECT * FROM told").fetchall()
        poll(day)
        assert set(lines(day.breaking() + day.slot(14))) <= {LOST}
        poll(day)
        assert day.breaking() + day.slot(29) == []
        assert set(day.db.execute("SELECT * FROM told")) >= set(sent) > set()
        (starred,) = Marks(day.db).stories(Mark.STAR)
    assert added(path, before) == [LOST]
    with Desk.open(path) as desk:
        assert any("three libraries" in each.post.text for each in desk.story(format_id(starred)).placements)


def test_importing_again_brings_only_the_entry_that_was_lost(path):
    before = texts(path)
    with Desk.open(path) as desk:
        assert [desk.import_files(FEEDS).imported for _ in range(2)] == [1, 0]
    assert added(path, before) == [LOST]


def test_a_later_version_edits_the_post_that_was_stored(path):
    before = texts(path)
    with Day(path, NOON + timedelta(minutes=16)) as day:
        poll(day, lambda data: data.replace(b"fire#1", b"fire#2").replace(b"Five dead", b"Nine dead"))
    assert added(path, before) == [LOST]
    assert texts(path)["rss:https://herald.example/fire#1"].startswith("Nine dead")

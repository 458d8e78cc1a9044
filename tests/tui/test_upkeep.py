import sqlite3
import stat
from contextlib import closing

import pytest

from engine import SAMPLE_DAY, Desk, Settings
from engine.browse.browser import Browser
from engine.store.marks import Mark
from engine.store.store import Store


@pytest.fixture
def stored(tmp_path):
    with Desk.open() as desk:
        desk.import_files([SAMPLE_DAY])
        return list(desk.search())


def test_backup_is_whole_private_and_never_overwrites(wiredesk, stored, tmp_path):
    copy = tmp_path / "copy.db"
    assert wiredesk("backup", copy).code == 0
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "already exists" in wiredesk("backup", copy).err
    assert "no folder" in wiredesk("backup", tmp_path / "gone" / "copy.db").err
    with Desk.open(copy) as restored, Desk.open() as desk:
        assert list(restored.search()) == stored
        assert list(restored.stories("ferry")) == list(desk.stories("ferry")) != []


def test_backup_of_a_database_that_is_not_there_is_an_error(wiredesk, tmp_path):
    assert "no database" in wiredesk("backup", tmp_path / "copy.db").err


def test_prune_asks_first(wiredesk, stored):
    assert "--yes" in wiredesk("prune", "--before", "1d").err
    assert wiredesk("status", "--json").json[0]["posts"] == len(stored)


def test_prune_takes_only_the_old_and_gives_space_back(wiredesk, stored, tmp_path):
    size = wiredesk("status", "--json").json[0]["size"]
    assert wiredesk("prune", "--before", "2026-03-09T09:04Z", "--yes").code == 0
    kept = [post for post in stored if post.created_at.isoformat() >= "2026-03-09T09:04"]
    assert any(post.repost_of and post.repost_of not in kept for post in kept)
    with Desk.open() as desk:
        assert list(desk.search()) == kept
        assert list(desk.search('"reportedly dead"')) == []
        assert "radar" in " ".join(story.headline.text for story in desk.stories())
        assert wiredesk("status", "--json").json[0]["size"] < size
        assert desk.import_files([SAMPLE_DAY]).imported == len(stored) - len(kept)
        assert list(desk.search("ferry")) == list(Desk.from_files([SAMPLE_DAY]).search("ferry"))
    with closing(sqlite3.connect(tmp_path / "desk.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_prune_keeps_a_starred_story_whole(wiredesk, stored, tmp_path):
    with Desk.open() as desk, closing(Browser(Store(tmp_path / "desk.db"), Settings())) as browser:
        starred = desk.story(next(desk.stories("ferry")).id)
        browser.marks.set_story(Mark.STAR, starred.number, True)
        pruned = wiredesk("prune", "--before", "2026-03-11T00:00Z", "--yes")
        assert pruned.out == f"Deleted {len(stored) - len(starred.posts)} posts.\n"
        assert desk.story(starred.id).posts == starred.posts == list(desk.search())[::-1]

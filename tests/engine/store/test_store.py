import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine import SAMPLE_DAY, Desk, ImportReport, InputError, Period, StoreError
from engine.ids import format_id
from engine.store import database, search
from engine.store.migrations import FORMAT_VERSION, migrations
from tests.builders import at, post, reposts, write_lines

LINES = SAMPLE_DAY.read_text("utf-8").splitlines()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


@pytest.fixture
def load(path, tmp_path):
    """Import some posts with a desk of their own, as a new process would."""

    def load(records, **options):
        with Desk.open(path, **options) as desk:
            return desk.import_files([write_lines(tmp_path / "posts.jsonl", records)])

    return load


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def dump(path):
    tables = sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'post_index'")
    return {name: sql(path, f"SELECT * FROM {name}") for (name,) in tables}


def assert_same_as_the_file(path):
    with Desk.open(path) as stored, Desk.from_files([SAMPLE_DAY]) as direct:
        assert list(stored.search()) == list(direct.search())
        for options in ({}, {"top": None}, {"slot": "1h"}, {"query": "ferry -radar"}, {"method": "twibing"}):
            assert list(stored.stories(**options)) == list(direct.stories(**options))
        assert all(stored.story(story.id) == direct.story(story.id) for story in direct.stories(slot="all"))


def test_importing_twice_changes_nothing(path, load):
    assert load(LINES) == ImportReport(len(LINES), 0, 0)
    before = dump(path)
    assert load(LINES) == ImportReport(0, len(LINES), 0)
    assert dump(path) == before


@pytest.mark.parametrize(
    "parts",
    [
        [LINES],
        [LINES[:200], LINES[200:330], LINES[330:]],
        [LINES[300:], LINES[:300]],
        [LINES[::2], LINES[1::2]],
        [LINES[:400], LINES[100:]],
    ],
    ids=["whole", "in order", "backwards", "interleaved", "overlapping"],
)
@pytest.mark.slow
def test_database_gives_the_same_stories_as_the_file_however_it_was_imported(path, load, parts):
    for part in parts:
        load(part)
    assert_same_as_the_file(path)


def test_interrupted_import_is_finished_by_running_it_again(path, load):
    def interrupt(task, done, total):
        if task == "Finding stories" and done > 200:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(LINES, progress=interrupt)
    load(LINES)
    assert_same_as_the_file(path)


def test_imports_at_the_same_time_lose_nothing(path, tmp_path):
    def run(number):
        with Desk.open(path) as desk:
            return desk.import_files(
                [write_lines(tmp_path / f"{number}.jsonl", LINES[number::2] + LINES[:50])]
            ).imported

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(run, range(2))) == len(LINES)
    assert_same_as_the_file(path)


def test_bad_second_file_leaves_the_first_whole(path, tmp_path):
    with Desk.open(path) as desk, pytest.raises(InputError, match=r"gone\.jsonl"):
        desk.import_files([SAMPLE_DAY, tmp_path / "gone.jsonl"])
    assert_same_as_the_file(path)


def test_report_counts_duplicates_and_rejections(load):
    one = post("The bridge is shut")
    assert load([one, one, "{broken", post("The bridge is open")]) == ImportReport(2, 1, 1)


def test_ids_that_restart_in_each_file_are_different_posts(path, load):
    load([{"id": 1, "text": "The bridge is shut"}])
    load([{"id": 1, "text": "The ferry is late"}])
    with Desk.open(path) as desk:
        assert {found.text for found in desk.search()} == {"The bridge is shut", "The ferry is late"}


def test_original_inside_a_repost_counts_only_when_it_comes_itself(path, load):
    original = post("The bridge is shut", source="x")
    echoes = [echo.reposting(original) for echo in (post("", 1, source="x"), post("", 2, source="x"))]
    assert load(echoes).imported == 2
    with Desk.open(path) as desk:
        assert [found.id for found in desk.search("bridge")] == [echoes[1].id, echoes[0].id]
        assert load([original]).imported == 1
        assert [found.original.id for found in desk.search("bridge")] == [original.id] * 3


def test_period_includes_its_start_and_not_its_end(path, load):
    posts = [post("The bridge is shut", minute) for minute in range(4)]
    load([*posts, post("The bridge is old", created_at=None)])
    with Desk.open(path) as desk:
        assert list(desk.search("bridge", Period(at(1), at(3)))) == [posts[2], posts[1]]
        assert list(desk.search("bridge", Period(until=at(1)))) == [posts[0]]
        assert list(desk.search(limit=2)) == [posts[3], posts[2]]


def test_stories_cover_the_day_up_to_the_newest_match_and_nothing_is_deleted(path, load):
    old = post("Police say a fire has closed the Kesh bridge", -3000)
    load([old, *reposts(old, 3), post("Tolven rail drivers will strike on Friday, the union says")])
    with Desk.open(path) as desk:
        assert [story.slot for story in desk.stories()] == [at(0)]
        assert [story.headline.lead for story in desk.stories("bridge")] == [old]
        assert len(list(desk.search())) == 5


def test_story_is_found_under_any_id_that_it_has_had(path, load):
    load([post(text) for text in ("The bridge is shut", "Ferry runs late", "Council closes libraries")])
    first, second, third = (story for (story,) in sql(path, "SELECT story FROM placements"))
    sql(path, f"INSERT INTO merges VALUES ({first}, 0, {second}, 'archive'), ({second}, 900, {third}, 'archive')")
    with Desk.open(path) as desk:
        assert desk.story(format_id(first)) == desk.story(format_id(third))
        assert (desk.story(format_id(first)).id, len(desk.story(format_id(first)).posts)) == (format_id(third), 3)


def test_new_database_is_private_numbered_and_in_wal_mode(path):
    Desk.open(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert sql(path, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    numbers = [int(name[1:4]) for (name,) in sql(path, f"SELECT name FROM {migrations.migrations_table} ORDER BY id")]
    assert numbers == list(range(1, FORMAT_VERSION + 1))


def test_index_of_another_version_is_rebuilt(path, load):
    load([post("The bridge is shut")])
    sql(path, "INSERT INTO post_index (post_index) VALUES ('delete-all')")
    sql(path, "UPDATE meta SET value = '0' WHERE name = 'index_version'")
    with Desk.open(path) as desk:
        assert len(list(desk.search("bridge"))) == 1


def test_those_who_open_during_a_long_rebuild_wait_for_it_and_do_not_repeat_it(path, load, monkeypatch):
    def slowly_clear(db, clear=search.clear_index):
        rebuilds.append(clear(db))
        time.sleep(0.5)

    def found(_):
        with Desk.open(path) as desk:
            return len(list(desk.search("bridge")))

    rebuilds = []
    load([post("The bridge is shut")])
    sql(path, "UPDATE meta SET value = '0' WHERE name = 'index_version'")
    monkeypatch.setattr(search, "clear_index", slowly_clear)
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.2)
    with ThreadPoolExecutor(3) as pool:
        assert (list(pool.map(found, range(3))), len(rebuilds)) == ([1, 1, 1], 1)


def test_newer_database_is_refused(path):
    Desk.open(path).close()
    sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="newer Wiredesk"):
        Desk.open(path)


@pytest.mark.parametrize(
    "make", [lambda path: sql(path, "CREATE TABLE recipes (name)"), lambda path: path.write_text("notes " * 99)]
)
def test_someone_elses_file_is_refused_and_left_alone(path, make):
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match="WIREDESK_DB"):
        Desk.open(path)
    assert path.read_bytes() == before


def test_sqlite_that_is_too_old_gets_a_sentence_before_any_file_is_made(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35 or later; install"):
        Desk.open(path)
    assert not path.exists()

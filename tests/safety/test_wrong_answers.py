"""No answer is wrong in silence, and bad input gets one sentence in good time."""

import os
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import pytest

from engine import SAMPLE_DAY, Desk, Period, Query, QueryError, Settings, StoreError, Upkeep
from engine.browse.browser import Browser
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.store.store import Store
from engine.text.tagger import tag_text
from engine.text.tokens import MAX_PARSED_LENGTH, readable
from engine.text.words import words
from tests.builders import at, desk_of, post, write_lines
from tests.engine.alerts.day import lines
from tests.engine.alerts.news import FERRY, REPORTS, crowd

SAMPLE = SAMPLE_DAY.read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fire NOT wildfire", "fire -wildfire"),
        ('fire AND NOT "wild fire" OR smoke NOT #bbq', 'fire -"wild fire", smoke -#bbq'),
        ("NOT lang:fr fire", "fire -lang:fr"),
        ('"fire\n\tdrill"', '"fire drill"'),
    ],
)
def test_not_excludes(typed, meant):
    assert str(Query.parse(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["fire near:kesh", "fire near: kesh", "-Filter:links", "fire NOT", "a NOT -b", "a NOT, b", "from:\udcff"]
)
def test_an_unknown_operator_or_a_stray_byte_is_refused(typed):
    with pytest.raises(QueryError):
        Query.parse(typed)


@pytest.mark.parametrize("typed", ["12:30", "BREAKING: fire", '"near:kesh"', "from:did:plc:ann"])
def test_a_colon_that_is_no_operator_is_accepted(typed):
    assert str(Query.parse(typed)) == typed


@pytest.mark.parametrize(
    ("typed", "caution"),
    [("the", "large share"), ("fire, a*", "large share"), ("fire or flood", "OR"), ("the fire", None), ("fir*", None)],
)
def test_a_query_that_is_far_wider_than_it_looks_gets_a_word(typed, caution):
    assert [caution in each for each in Query.parse(typed).cautions] == ([True] if caution else [])


def test_a_post_dated_in_the_future_sets_no_default_period(path, tmp_path):
    posts = [*(post(text) for text in REPORTS[:4]), post(FERRY, created_at=datetime(2262, 3, 9, tzinfo=UTC))]
    with Desk.open(path) as desk:
        desk.import_files([write_lines(tmp_path / "posts.jsonl", posts)])
        assert {story.slot for story in desk.stories("kesh")} == {at(0)}
        assert desk.summarize().posts == 4
    with closing(Browser(Store(path), Settings(sources=()), archive=True)) as browser:
        assert browser.calendar.extent() == Period(at(0), at(15))
        assert browser.wire.status().newest == at(0)


@pytest.mark.parametrize("setting", ["5s", "7m", "15m"])
@pytest.mark.parametrize("slot", [None, "5m", "1h"])
@pytest.mark.slow
def test_files_and_the_database_give_the_same_stories_at_any_slot_length(path, setting, slot):
    with Desk.open(path) as desk:
        desk.import_files([SAMPLE_DAY])
    settings = Settings(slot=setting)
    with Desk.open(path, settings) as stored, Desk.from_files([SAMPLE_DAY], settings) as direct:
        assert list(stored.stories(slot=slot)) == list(direct.stories(slot=slot)) != []


@pytest.mark.parametrize("task", ["Reading", "Finding stories"])
def test_an_unfinished_import_is_said_to_be_so(path, tmp_path, wiredesk, monkeypatch, task):
    def interrupt(doing, done, total):
        if doing.startswith(task) and (task != "Reading" or next(reports) > 6):
            raise KeyboardInterrupt

    reports = count()
    monkeypatch.setattr("engine.formats.files.unpacking._POSTS_BETWEEN_REPORTS", 50)
    monkeypatch.setattr("engine.formats.read.BATCH", 10)
    monkeypatch.setattr("engine.store.posts.PAGE", 10)
    with Desk.open(path, progress=interrupt) as desk, pytest.raises(KeyboardInterrupt):
        desk.import_files([SAMPLE_DAY])
    run = wiredesk("stories")
    assert "import is unfinished" in run.err and "add up to news" not in run.err
    assert [problem["kind"] for problem in wiredesk("status", "--json").json[0]["problems"]] == ["import"]
    with Desk.open(path) as desk:
        desk.import_files([write_lines(tmp_path / "other.jsonl", [post(FERRY)])])
        assert [each.subject for each in desk.unfinished_imports()] == ([str(SAMPLE_DAY)] if task == "Reading" else [])
        desk.import_files([SAMPLE_DAY])
        assert desk.unfinished_imports() == []


def test_posts_of_the_last_hour_that_arrive_together_are_no_surge(day):
    day.subscribe("ferry")
    day.close_slots(58)
    day.collect(*(post(f"{FERRY} at pier {chr(97 + n) * 5}", 5 * n) for n in range(12)))
    assert day.breaking() == []
    assert len(lines(day.slot(60))) >= 1


def test_a_surge_that_a_poll_brings_a_few_minutes_late_is_still_one(day):
    day.subscribe("ferry")
    day.close_slots(4)
    day.collect(*crowd(0))
    assert lines(day.breaking()) == [FERRY]


def test_a_zip_with_a_folder_for_each_post_is_listed_once(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "posts.zip", "w") as archive:
        for number in range(300):
            archive.writestr(f"export/{number:03}/post.json", f'{{"id": {number}, "text": "Ferry", "lang": "en"}}')
        archive.writestr("deep/" * 1200 + "post.json", '{"id": 300, "text": "Ferry", "lang": "en"}')
    monkeypatch.delattr(zipfile.Path, "iterdir")  # each call of it goes through every name
    assert [int(each.id) for each in read_posts(tmp_path / "posts.zip", Rejections())] == [300, *range(300)]


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0301\u200b\u0316", "&#769;&#790;", "\uff9e\u0316"])
def test_a_pile_of_combining_marks_is_cut_before_any_work_on_it(marks):
    assert len(readable(f"Ferry a{marks * 5000} late")) == len("Ferry a late") + 30


@pytest.mark.parametrize("unit", ["_", "1,", "1/", "A.", "\u0301\u0316"])
@pytest.mark.slow
def test_a_post_of_one_thing_repeated_is_read_to_a_bounded_length(unit):
    """Each of these is quadratic in some step, and takes a minute if that step is given all of it."""
    text = f"Police say ferry a{unit * (99_000 // len(unit))}x late"
    desk = desk_of([post(text)])
    assert [len(list(desk.stories(top=None, method=method))) for method in ("tracker", "twibing")] >= [1, 0]
    assert desk.summarize().posts == 1
    assert max(len(words(text, "en")), len(tag_text(text))) <= MAX_PARSED_LENGTH


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("command", [["demo"], ["demo", "--json"], ["status"], ["watch"], ["--help"]], ids=" ".join)
@pytest.mark.slow
def test_a_full_standard_output_is_one_sentence(command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = subprocess.run(
            [sys.executable, "-m", "tui.cli", *command], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].endswith("No space left on device. Free some space and run the command again.")
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    "command",
    [("search", "from:\udcff"), ("watch", "\udcff"), ("summarize", "--story", "\udcff"), ("import", "\udcff.csv")],
    ids=lambda command: command[0],
)
def test_a_byte_that_is_not_text_is_one_sentence(wiredesk, command):
    run = wiredesk(*command)
    assert (run.code, run.err.count("\n")) == (1, 1)


def test_the_backup_of_a_corrupt_database_blames_the_database(path, tmp_path):
    with Desk.open(path) as desk:
        desk.import_files([SAMPLE_DAY])
    with closing(Store(path)) as store:
        [page] = store.db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'placements'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(StoreError, match=r"database \S+desk\.db: .*malformed"):
        Upkeep(path).back_up(tmp_path / "copy.db")
    assert [file.name for file in tmp_path.iterdir() if "copy" in file.name or "part" in file.name] == []

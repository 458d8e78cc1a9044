"""Files through the command line."""

import gzip

import pytest

from engine import SAMPLE_DAY, Desk
from engine.store import posts
from tests.engine.formats.samples import TEXTS, WRITERS, items, write_text


@pytest.mark.parametrize("name", ["4cat.csv", "sheet.xlsx", "archive.zip"])
def test_standard_input(wiredesk, tmp_path, name):
    data = gzip.compress(WRITERS[name](tmp_path / name, items()).read_bytes())
    assert [post["text"] for post in wiredesk("search", "--json", "--from", "-", stdin=data).json] == TEXTS[::-1]


def test_the_same_posts_in_three_formats_are_stored_once(wiredesk, tmp_path):
    (folder := tmp_path / "dump").mkdir()
    for name in ("v1.jsonl", "twarc.csv", "zeeschuimer.ndjson"):
        WRITERS[name](folder / name, items())
    assert wiredesk("import", "--json", folder).json == [{"imported": 3, "duplicates": 6, "rejected": 0}]


def test_each_error_names_the_option_that_settles_it(wiredesk, tmp_path):
    path = write_text(tmp_path / "notes.csv", "Remark;Date;Followers\nQuay floods;03/04/2024 12:00;lots\n")
    refused = wiredesk("import", path)
    assert (refused.code, "--column text=NAME" in refused.err) == (1, True)
    refused = wiredesk("import", path, "--column", "text=Remark")
    assert (refused.code, "--dates day-first" in refused.err) == (1, True)
    done = wiredesk("import", path, "--column", "text=Remark", "--dates", "day-first", "--timezone", "Europe/Paris")
    assert "'followers' is missing or unreadable in 1 of 1 posts" in done.err
    assert [post["created_at"] for post in wiredesk("search", "--json").json] == ["2024-04-03T10:00:00+00:00"]


@pytest.mark.parametrize(
    ("option", "value", "remedy"),
    [
        ("--column", "Remark", "text=Message"),
        ("--timezone", "Mars", "name a large city"),
        ("--encoding", "hex", "cp1252"),
    ],
)
def test_wrong_option_gets_a_remedy(wiredesk, option, value, remedy):
    run = wiredesk("search", "--from", SAMPLE_DAY, option, value)
    assert (run.code, remedy in run.err) == (1, True)


@pytest.mark.slow
def test_interrupted_import_ends_the_same_when_run_again(tmp_path, monkeypatch):
    monkeypatch.setattr(posts, "PAGE", 100)
    monkeypatch.setattr("engine.formats.read.BATCH", 10)
    monkeypatch.setattr("engine.parallel.MAX_JOBS_AHEAD", 2)
    monkeypatch.setattr("engine.formats.files.unpacking._POSTS_BETWEEN_REPORTS", 250)

    def interrupt(task, done, total):
        if task.startswith("Reading") and next(reports):
            raise KeyboardInterrupt

    reports = iter([False, True])
    with pytest.raises(KeyboardInterrupt), Desk.open(tmp_path / "twice.db", progress=interrupt) as desk:
        desk.import_files([SAMPLE_DAY])
    with Desk.open(tmp_path / "twice.db") as twice, Desk.open(tmp_path / "once.db") as once:
        assert twice.import_files([SAMPLE_DAY]).duplicates == 200
        once.import_files([SAMPLE_DAY])
        assert list(twice.stories()) == list(once.stories()) != []


def test_posts_without_authors_are_not_shown_as_so_many_authors(wiredesk, tmp_path):
    path = write_text(tmp_path / "a.csv", "text,who\n" + "".join(f"Quay floods in Kesh {n},ann\n" for n in "abc"))
    for command in ("stories", "summarize"):
        run = wiredesk(command, "--from", path)
        assert ("--column author=NAME" in run.err, "3 authors" in run.out) == (True, False)
    assert "1 author" in wiredesk("summarize", "--from", path, "--column", "author=who").out

"""Importing again what the first release imported, and read differently.

`early-import.db.gz` is the database of format 5 that the release made of the folder beside it. Change neither.
"""

import gzip
from pathlib import Path

import pytest

from engine import Desk
from engine.browse.marks import Marks
from engine.ids import format_id, parse_id
from engine.store.database import open_database
from engine.store.marks import Mark
from tests.engine.formats.samples import write_text

FILES = Path(__file__).parents[2] / "fixtures/early-import"
STORED = 18


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "desk.db").write_bytes(gzip.decompress(FILES.with_suffix(".db.gz").read_bytes()))
    with Desk.open(tmp_path / "desk.db") as desk:
        yield desk


def test_the_same_files_add_no_duplicates_and_mend_what_was_misread(desk, tmp_path):
    assert len(list(desk.search())) == STORED
    report = desk.import_files([FILES])
    assert (report.imported, report.duplicates) == (1, STORED)  # the release refused a title without a body
    assert desk.import_files([FILES]).imported == 0
    with Desk.open(tmp_path / "new.db") as new:
        new.import_files([FILES])
        assert list(desk.search()) == list(new.search())
        assert list(desk.search("from:mira_quill, harbour wall")) == list(new.search("from:mira_quill, harbour wall"))
        assert list(desk.stories()) == list(new.stories()) != []
    assert list(desk.search('"post.example"')) == []


def test_star_stays_with_its_post(desk, tmp_path):
    db = open_database(tmp_path / "desk.db")
    Marks(db).set_story(Mark.STAR, parse_id(next(desk.stories("Norhaven")).id), True)
    desk.import_files([FILES])
    assert list(map(format_id, Marks(db).stories(Mark.STAR))) == [next(desk.stories("Norhaven")).id]
    db.close()


@pytest.mark.parametrize(
    "row",
    [
        "1,Good morning,2026-05-14,tom",
        "1,Good morning,2026-05-15,anna",
        "3,Good morning,2026-05-14,anna",
        "1,Good evening,2026-05-14,anna",
        "1,Good morning to you all,2026-05-14,anna",
        "7,Bridge shut,,",
        "7,Bridge shut,2026-05-14,tom",
    ],
)
def test_another_post_that_looks_alike_replaces_none(desk, tmp_path, row):
    assert desk.import_files([write_text(tmp_path / "a.csv", f"id,text,created_at,author\n{row}\n")]).imported == 1
    assert len(list(desk.search())) == STORED + 1

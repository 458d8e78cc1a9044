from contextlib import closing

import pytest

from engine import Settings
from engine.language_choice import desk_edition, desk_language, store_edition
from engine.sources.edition import Edition
from engine.store.database import open_database


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path / "desk.db")) as db:
        yield db


def test_there_is_no_language_until_one_is_chosen(db):
    assert desk_language(Settings(), db) is None
    store_edition(db, Edition("fr", "CA"))
    assert desk_edition(Settings(), db) == ("fr", "CA")
    assert desk_language(Settings(), db) == "fr"
    assert desk_language(Settings(), None) is None


@pytest.mark.parametrize(("written", "code"), [("de", "de"), ("DE", "de"), ("pt_br", "pt"), ("nb-NO", "no")])
def test_settings_file_comes_first_and_gives_the_code_that_posts_have(db, written, code):
    store_edition(db, Edition("fr"))
    assert desk_language(Settings(language=written), db) == desk_language(Settings(language=written), None) == code

from contextlib import closing

import pytest

from engine import SAMPLE_DAY, Desk, Settings, Upkeep, export_briefing, ids
from engine.browse.browser import Browser
from engine.placements import ARCHIVE, Merge
from engine.store import stories
from engine.store.database import transaction
from engine.store.marks import Mark
from tests.builders import at, write_lines
from tests.engine.browse.news import FIRE, STRIKE, store, story, withdraw


@pytest.fixture
def path(tmp_path):
    return tmp_path / "desk.db"


@pytest.fixture
def browser(path):
    with closing(Browser.open(path, Settings(sources=()))) as browser:
        yield browser


def star(browser, query):
    found = next(browser.desk.stories(query, slot="all")).id
    browser.marks.set_story(Mark.STAR, ids.parse_id(found), True)
    return found


def text(browser):
    return "".join(export_briefing(browser.briefing.read(), "markdown"))


def line_with(browser, words):
    return next(line for each in browser.briefing.read().stories for line in each.lines if words in line.text)


def test_edits_survive_pruning(browser, path):
    store(path, story(FIRE) + story(STRIKE))
    browser.briefing.set_note(star(browser, "blaze"), "Ask the mill")
    browser.briefing.set_line(line_with(browser, "Firefighters").key, False)
    before = text(browser)
    assert "Ask the mill" in before and "Firefighters" not in before
    assert Upkeep(path).prune(at(600)) == len(story(STRIKE))
    assert text(browser) == before


def test_merged_stories_keep_both_notes_and_their_lines_and_are_then_edited_as_one(browser, path):
    store(path, story(FIRE) + story(STRIKE))
    fire, strike = star(browser, "blaze"), star(browser, "strike")
    browser.briefing.set_note(fire, "One.")
    browser.briefing.set_note(strike, "Two.")
    browser.briefing.set_line(line_with(browser, "river road").key, True)
    browser.briefing.set_line(line_with(browser, "Firefighters").key, False)
    with transaction(db := browser._db):
        stories.save_merges(db, ARCHIVE, [Merge(int(at(15).timestamp()), ids.parse_id(fire), ids.parse_id(strike))])
    assert [(each.id, each.note) for each in browser.briefing.read().stories] == [(strike, "One. Two.")]
    assert "Firefighters" not in text(browser) and "river road" in text(browser)
    browser.briefing.set_note(fire, "")
    assert "note" not in text(browser)


def test_edits_follow_a_story_whose_id_an_earlier_file_changes(browser, path):
    def load(lines):
        with Desk.open(path) as desk:
            desk.import_files([write_lines(path.with_name("posts.jsonl"), lines)])

    sample = SAMPLE_DAY.read_text("utf-8").splitlines()
    load(sample[330:])
    browser.briefing.set_note(old := star(browser, "ferry"), "Call the harbour")
    browser.briefing.set_line(line_with(browser, "orders an inquiry").key, False)
    load(sample[:400])
    [ferry] = browser.briefing.read().stories
    assert ferry.id != old and ferry.note == "Call the harbour"
    assert "orders an inquiry" not in text(browser)


def test_an_added_line_goes_with_its_post_and_leaves_no_words_in_the_file(browser, path):
    store(path, posts := story(FIRE))
    star(browser, "blaze")
    browser.briefing.set_line(posts[1].key, True)
    shown = browser.briefing.read()
    assert "river road" in text(browser) and not browser.briefing.quotes_a_deleted_post(shown)
    withdraw(path, posts[1])
    assert "river road" not in text(browser) and browser.briefing.quotes_a_deleted_post(shown)
    Upkeep(path).back_up(copy := path.with_name("copy.db"))
    assert b"river road" not in copy.read_bytes() + path.read_bytes()


def test_an_archives_edits_are_there_when_its_files_are_next_opened(browser, path, tmp_path):
    store(path, posts := story(FIRE))
    browser.briefing.set_note(star(browser, "blaze"), "Ask the mill")
    browser.briefing.set_line(posts[1].key, True)
    browser.marks.save_for([SAMPLE_DAY])
    store(other := tmp_path / "other.db", posts)
    with closing(Browser.open(other, Settings(sources=()))) as again:
        again.marks.load_for([SAMPLE_DAY])
        assert text(again) == text(browser) and "Ask the mill" in text(again)

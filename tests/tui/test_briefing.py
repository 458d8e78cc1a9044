"""`wiredesk briefing`, and `html` on the other commands."""

from contextlib import closing

import pytest

from engine import SAMPLE_DAY, Settings, ids
from engine.browse.browser import Browser
from engine.paths import database_path
from engine.store.marks import Mark


def test_a_briefing_of_files_leaves_the_database_alone(wiredesk):
    stories = wiredesk("briefing", "--from", SAMPLE_DAY, "--top", 2, "--json").json
    assert [line["label"] for line in stories[0]["known"]] == ["Injured", "Denied claim"] and len(stories) == 2
    printed = wiredesk("briefing", "--from", SAMPLE_DAY, "--story", stories[1]["story_id"]).out
    assert "libraries" in printed and "ferry" not in printed
    assert not database_path().exists()


@pytest.mark.parametrize("command", ["briefing", "stories", "summarize", "search", "timeline"])
def test_a_name_that_ends_in_html_saves_a_page(wiredesk, tmp_path, command):
    assert wiredesk(command, "ferry", "--from", SAMPLE_DAY, "--output", tmp_path / "page.html").code == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.startswith("<!DOCTYPE html>") and page.endswith("</html>\n") and "17 injured" in page
    assert ("How it unfolded" in page) == (command in ("briefing", "stories"))


def test_the_starred_briefing_has_the_reporters_note_and_no_other_does(wiredesk):
    assert "Star some" in wiredesk("briefing", "--starred").err
    wiredesk("import", SAMPLE_DAY)
    story = wiredesk("briefing", "libraries", "--json").json[0]["story_id"]
    with closing(Browser.open(database_path(), Settings())) as browser:
        browser.marks.set_story(Mark.STAR, ids.parse_id(story), True)
        browser.briefing.set_note(story, "Page two")
    assert [(each["story_id"], each["note"]) for each in wiredesk("briefing", "--starred", "--json").json] == [
        (story, "Page two")
    ]
    assert "Page two" not in wiredesk("briefing").out


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["--starred", "ferry"], "leave out the query"),
        (["--starred", "--from", SAMPLE_DAY], "press b"),
        (["--story", "k3f9", "--top", 2], "leave out"),
        (["--output", "briefing.csv"], "end it in .md, .html or .json"),
    ],
)
def test_options_that_do_not_fit_get_a_remedy(wiredesk, args, remedy):
    run = wiredesk("briefing", *args)
    assert run.code == 1 and remedy in run.err

"""`--format` and `--output`."""

import codecs

import pytest

from engine import SAMPLE_DAY
from tests.builders import post, write_lines


@pytest.mark.parametrize("name", ["posts.csv", "posts.json"])
def test_saved_search_holds_every_match_and_imports_again_unchanged(wiredesk, tmp_path, name):
    run = wiredesk("search", "--from", SAMPLE_DAY, "--output", tmp_path / name)
    assert (run.code, run.out) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(codecs.BOM_UTF8) == name.endswith(".csv")
    again, first = (
        wiredesk("search", "--limit", 0, "--json", "--from", path).json for path in (tmp_path / name, SAMPLE_DAY)
    )
    assert again == first


def test_every_format_has_the_same_stories(wiredesk):
    stories = wiredesk("stories", "--from", SAMPLE_DAY, "--format", "json").json
    snow = wiredesk("stories", "--from", SAMPLE_DAY, "--format", "snow").out.splitlines()
    assert [line.split("\t")[3].split(",") for line in snow] == [story["post_ids"] for story in stories] != []
    assert wiredesk("stories", "--from", SAMPLE_DAY, "--format", "markdown").out.count("\n### ") == len(stories)


def test_files_are_replaced_only_when_asked_and_sources_never(wiredesk, tmp_path):
    source = write_lines(tmp_path / "posts.jsonl", [post("Quay floods")])
    (briefing := tmp_path / "briefing.md").write_text("my notes")
    assert "add --overwrite" in wiredesk("search", "--from", source, "--output", briefing).err
    assert briefing.read_text() == "my notes"
    wiredesk("search", "quay", "--from", source, "--output", briefing, "--overwrite")
    assert briefing.read_text("utf-8").startswith("# Posts: quay\n")
    assert "is being read" in wiredesk("search", "--from", source, "--output", source, "--overwrite").err


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--output", "stories.docx"], "end it in .md"),
        (["--output", "no/such/folder/a.md"], "make it first"),
        (["--json", "--format", "csv"], "leave one out"),
    ],
)
def test_mistakes_get_a_remedy(wiredesk, options, remedy):
    run = wiredesk("stories", *options)
    assert (run.code, remedy in run.err) == (1, True)

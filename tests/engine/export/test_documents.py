import csv
import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine import Headline, InputError, Story, Summary, Trend, export_posts, export_stories, export_summary
from engine.export.documents import Export
from engine.facts.figures import Figure
from engine.formats.files.columns import guard, unguard
from engine.summaries.models import Keyword, Point, Role
from engine.text.tokens import readable
from tests.builders import NOON, post, reposts
from tests.engine.formats.samples import WRITERS, items, read

PICTURE = "https://pictures.example/quay_(1).jpg"
LEAD = post("Quay floods in Kesh", by="radio", id="11", url="https://kesh.example/11")
MORE = post("Bridge is shut", by="anna", id="12")
STORY = Story(
    "k3f9",
    NOON,
    1,
    Headline(LEAD.text, LEAD),
    (Headline(MORE.text, MORE),),
    ("quay", "#kesh"),
    (LEAD, MORE),
    2,
    0,
    PICTURE,
    NOON,
    Trend.NEW,
)

PIECES = [*"=+-@'\";,\t\r\n *_`[]()<>#|\\!~&1.:a\x1b\0é", "<b>", "](https://a.example)", "&lt;", "1. ", "SUM("]
hostile = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(lambda text: readable(text).strip())
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


def imported_again(posts, format, folder):
    export_posts(posts, format).save(folder / "export", overwrite=True)
    again, rejections = read(folder / "export")
    assert rejections.count == 0
    return again


@pytest.mark.parametrize("format", ["csv", "json"])
@pytest.mark.parametrize("name", WRITERS)
def test_posts_of_every_source_import_again_unchanged(folder, name, format):
    posts, _ = read(WRITERS[name](folder / name, items()))
    assert imported_again(posts, format, folder) == posts


@pytest.mark.parametrize("format", ["csv", "json"])
@given(text=hostile)
def test_any_text_and_every_field_imports_again_unchanged(folder, format, text):
    extras = {"pictures": (PICTURE,), "links": (), "sensitive": True, "reply_to": "4", "quote_of": "5", "likes": 0}
    original = post(f"{text} https://t.co/a", by="=me", followers=3, posts=8, source="x", observed_at=NOON, **extras)
    posts = [original, *reposts(original, 1), post(text)]
    assert imported_again(posts, format, folder) == posts


@given(hostile)
def test_no_cell_starts_a_formula_whatever_separator_the_spreadsheet_expects(text):
    story = replace(STORY, headline=Headline(text, LEAD), keywords=(text,))
    for export in (
        export_posts([post(text, by=text)], "csv"),
        export_stories([story], "csv"),
        export_stories([story], "snow"),
    ):
        content = "".join(export)
        for separator in ",;\t" if export.format == "csv" else "\t":
            cells = [cell for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator) for cell in row]
            is_native = separator == ("," if export.format == "csv" else "\t")
            assert not any(re.match(r"\s*[-=+@]" if is_native else r"=|[-+@]SUM\(", cell) for cell in cells)
    assert unguard(guard(text)) == text


@given(hostile)
def test_markdown_shows_text_as_it_was_written(text):
    story = replace(STORY, headline=Headline(text, MORE), developments=(Headline(text, MORE),), image=None)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for export, blocks in (
        (export_stories([story], "markdown"), {"heading", "paragraph", "bullet_list", "list_item"}),
        (export_posts([post(text)], "markdown"), {"heading", "paragraph", "blockquote"}),
    ):
        tokens = parser.parse("".join(export))
        inline = [child for token in tokens for child in token.children or ()]
        assert {token.type.removesuffix("_open").removesuffix("_close") for token in tokens} == blocks | {"inline"}
        assert {child.type for child in inline} <= {"text", "hardbreak"}
        assert "".join(readable(text).split()) in "".join("".join(child.content for child in inline).split())


def test_stories_as_markdown():
    lines = "".join(export_stories([STORY], "markdown", "Starred")).split("\n\n")
    assert lines[0] == "# Starred"
    assert lines[2] == "### 1. Quay floods in Kesh"
    assert lines[3].startswith("[@radio](https://kesh.example/11) · authors: 2 · reposts: 0 · first seen 2026-03-")
    assert lines[3].endswith("[picture](https://pictures.example/quay_%281%29.jpg)")
    assert lines[4].startswith("- Bridge is shut (@anna, 2026-03-")
    assert lines[5:] == ["Keywords: quay, \\#kesh\n"]


def test_summary_in_each_format():
    points = (Point("12 homes *flooded*", LEAD, 4, Role.LATEST, (Figure("3 homes", MORE, 3),)), Point("=Shut", MORE, 1))
    summary = Summary("kesh", "coverage", posts=9, sentences=points, keywords=(Keyword("quay", 0.5),))
    briefing = "".join(export_summary(summary, "markdown"))
    assert "\n- **Latest figure:** 12 homes \\*flooded\\* ([@radio](https://kesh.example/11), " in briefing
    assert "\n  - Earlier: 3 homes (@anna, " in briefing
    rows = [(row["kind"], row["text"], row["post_id"]) for row in csv.DictReader(export_summary(summary, "csv"))]
    assert rows == [("sentence", "12 homes *flooded*", "11"), ("sentence", "'=Shut", "12"), ("keyword", "quay", "")]
    assert [json.loads(line) for line in export_summary(summary, "json")] == [summary.to_json()]


def test_stories_as_snow_and_csv():
    assert list(export_stories([STORY], "snow")) == [
        f"09-03-2026 12:00\tQuay floods in Kesh\tquay,#kesh\t11,12\t{PICTURE}\n"
    ]
    (row,) = csv.DictReader(export_stories([STORY], "csv"))
    assert (row["headline"], row["developments"], row["post_ids"], row["authors"]) == (
        LEAD.text,
        MORE.text,
        "11 12",
        "2",
    )


def test_unknown_format_names_the_right_one():
    with pytest.raises(InputError, match="try 'markdown'"):
        export_posts([], "markdwon")


def test_saving_never_harms_an_earlier_file(tmp_path):
    def interrupted():
        yield "half"
        raise KeyboardInterrupt

    path = tmp_path / "briefing.md"
    path.write_text("earlier")
    with pytest.raises(InputError, match="already exists"):
        Export("markdown", ["new"]).save(path)
    with pytest.raises(KeyboardInterrupt):
        Export("markdown", interrupted()).save(path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]

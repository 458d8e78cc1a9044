from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from markdown_it import MarkdownIt
from msgspec import structs

from engine import (
    SAMPLE_DAY,
    Briefing,
    Desk,
    Headline,
    Summary,
    ToldLine,
    export_briefing,
    export_posts,
    export_stories,
    export_summary,
    export_timeline,
)
from engine.briefing.models import BriefedStory, Line, Section
from engine.summaries.models import Keyword, Point
from engine.text.display import one_line
from tests.builders import NOON, at, post
from tests.engine.export.test_documents import STORY, hostile

TAGS = {
    *[
        "html",
        "head",
        "meta",
        "style",
        "title",
        "body",
        "div",
        "h1",
        "h2",
        "h3",
        "p",
        "ul",
        "ol",
        "li",
        "a",
        "b",
        "span",
        "bdi",
        "br",
        "blockquote",
    ]
}
ATTRIBUTES = {*["lang", "charset", "name", "content", "http-equiv", "style", "dir", "id", "href", "rel"]}


class Page(HTMLParser):
    def __init__(self, pieces):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed("".join(pieces))
        self.links = [value for name, value in self.attributes if name == "href"]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def briefing_of(quoted, note="", last=NOON):
    line = Line(quoted.text, quoted)
    lines = (replace(line, section=Section.HEADLINE), replace(line, label="Denied claim:", correction=line))
    return Briefing((BriefedStory("k3f9", lines, 2, 2, NOON, last, note),))


def pages(quoted):
    text = quoted.text
    exports = [
        export_briefing(briefing_of(quoted, text), "html", text),
        export_posts([quoted], "html"),
        export_stories([replace(STORY, headline=Headline(text, quoted), developments=(), image=quoted.url)], "html"),
        export_summary(
            Summary("", "coverage", sentences=(Point(text, quoted, 1),), keywords=(Keyword(text, 1),)), "html"
        ),
        export_timeline([ToldLine(NOON, "k3f9", text, quoted, "denies", quoted, text, False)], "html"),
    ]
    return map(Page, exports)


@given(hostile)
def test_post_text_stays_text_and_nothing_is_fetched(text):
    text += '"><img src=x>'
    for page in pages(post(text, by=text, lang=text)):
        assert page.tags <= TAGS and {name for name, _ in page.attributes} <= ATTRIBUTES and page.links == []
        assert "".join(one_line(text).split()) in "".join(page.text.split())
        assert "url(" not in page.text + str(page.attributes)


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,a", "file:///notes", "//kesh.example"])
def test_only_a_web_address_becomes_a_link(address):
    quoted = post("Quay floods", url=address)
    assert [page.links for page in pages(quoted)] == [[]] * 5
    assert "](" not in "".join(export_briefing(briefing_of(quoted), "markdown"))


def test_a_line_has_its_time_source_standing_and_link():
    address = "https://kesh.example/11?a=1&copy=2"
    quoted = post("Quay floods", by="radio", url=address)
    quoted = structs.replace(quoted, author=structs.replace(quoted.author, trusted=True))
    for page in pages(quoted):
        assert set(page.links) == {address} and "@radio · trusted" in page.text and "9 Mar 2026" in page.text


def test_the_lines_of_a_story_of_several_days_have_dates():
    one, several = (
        Page(export_briefing(briefing_of(post("Quay floods"), last=last), "html")) for last in (NOON, at(3000))
    )
    assert several.text.count("9 Mar 2026") == one.text.count("9 Mar 2026") + 2


def test_markdown_and_html_show_the_same_lines_and_none_that_is_left_out():
    with Desk.from_files([SAMPLE_DAY]) as desk:
        briefing = desk.briefing()
    rendered = MarkdownIt().render("".join(export_briefing(briefing, "markdown")))
    for page in (Page([rendered]), Page(export_briefing(briefing, "html"))):
        assert all(line.text in page.text for story in briefing.stories for line in story.lines if line.is_shown)
        assert "Divers" not in page.text and any("Divers" in line.text for line in briefing.stories[0].lines)
        assert "Denial: Police deny" in page.text and "verified" not in page.text

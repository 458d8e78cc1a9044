"""Documents in Markdown. Post text is escaped, and pictures are linked, so opening one fetches nothing."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from engine.briefing.models import CAUTION, NO_STORIES, NOTE, Briefing, Line, Section
from engine.export.lines import source_marks, source_name, summary_facts, summary_sections, timeline_sections
from engine.formats.fields import web_address
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import Summary
from engine.text.display import one_line
from engine.times import local

if TYPE_CHECKING:
    from engine.telling.timeline import ToldLine

# Beyond CommonMark: tables, strike-through, maths, highlights and templates, which usual viewers add.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$={}^]|^[-+:]|(?:(?<=^\d)|(?<=^\d\d)|(?<=\d{3}))[.)](?= |$)")


def briefing_markdown(briefing: Briefing, title: str) -> Iterator[str]:
    yield f"# {_text(title)}\n\n"
    as_of = f"posts up to {_time(briefing.as_of)}" if briefing.as_of else ""
    yield _joined(briefing.size, as_of) if briefing.stories else f"{NO_STORIES}\n"
    for story in briefing.stories:
        headline = story.headline
        yield f"\n## {_text(f'{headline.label} {headline.text}')}\n\n{_credit(headline.post)}  \n"
        yield _joined(story.size, _period(story.first_at, story.last_at))
        yield from _section("", [headline.correction] if headline.correction else [])
        if story.note:
            yield f"\n> **{NOTE}** {_text(story.note)}\n"
        for section in (Section.KNOWN, Section.FACTS):
            yield from _section(f"### {section}", story.section(section))
    yield f"\n{CAUTION}\n"


def stories_markdown(stories: Iterable[Story], title: str) -> Iterator[str]:
    yield f"# {_text(title)}\n"
    for slot, members in groupby(stories, lambda story: story.slot):
        yield f"\n## {_time(slot) or 'Posts without a time'}\n"
        for story in members:
            yield f"\n### {story.rank}. {_text(story.headline.text)}\n\n"
            yield _joined(
                _source(story.headline.lead),
                f"{'authors' if story.has_authors else 'unsigned posts'}: {story.authors:,}",
                f"reposts: {story.reposts:,}",
                f"first seen {_time(story.first_seen)}" if story.first_seen else "",
                _link("picture", story.image) if story.image else "",
            )
            yield from _section("", [Line(each.text, each.lead) for each in story.developments])
            yield from _keywords(story.keywords)


def summary_markdown(summary: Summary, title: str) -> Iterator[str]:
    yield f"# {_text(title)}\n\n"
    yield _joined(*summary_facts(summary), _period(summary.first_at, summary.last_at))
    if summary.note:
        yield f"\n{_text(summary.note)}\n"
    for heading, lines in summary_sections(summary):
        yield from _section(heading and f"## {heading}", lines)
    yield from _keywords(keyword.text for keyword in summary.keywords)


def timeline_markdown(told: Iterable["ToldLine"], title: str) -> Iterator[str]:
    yield f"# {_text(title)}\n"
    for at, lines in timeline_sections(told):
        yield from _section(f"## {_time(at) or 'Posts without a time'}", lines)


def posts_markdown(posts: Iterable[Post], title: str) -> Iterator[str]:
    yield f"# {_text(title)}\n"
    for post in posts:
        yield "\n" + _joined(
            _link(_name(post.author.handle, post), post.link),
            f"reposted {_text(_name(post.writer, post.original))}" if post.repost_of else "",
            _time(post.created_at),
            *(_link("picture", picture) for picture in post.pictures),
        )
        if lines := list(filter(None, map(_text, post.text.splitlines()))):
            yield "\n> " + "  \n> ".join(lines) + "\n"


def _section(heading: str, lines: list[Line]) -> Iterator[str]:
    if lines:
        yield f"\n{heading}\n\n" if heading else "\n"
    for line in lines:
        yield _item(line.text, line.post, line.label and f"**{line.label}** ")
        yield from ("  " + _item(figure.text, figure.post, "Earlier: ") for figure in line.earlier)
        if correction := line.correction:
            yield "  " + _item(correction.text, correction.post, f"**{correction.label}** ")


def _item(words: str, post: Post, mark: str) -> str:
    return f"- {mark}{_text(words)} ({_credit(post)})\n"


def _credit(post: Post) -> str:
    return ", ".join(filter(None, (_source(post), *source_marks(post), _time(post.created_at))))


def _keywords(keywords: Iterable[str]) -> Iterator[str]:
    if listed := ", ".join(keywords):
        yield f"\nKeywords: {_text(listed)}\n"


def _source(post: Post) -> str:
    return _link(source_name(post), post.link)


def _name(handle: str | None, post: Post) -> str:
    return f"@{handle}" if handle else f"post {post.id}"


def _joined(*facts: str) -> str:
    return " · ".join(filter(None, facts)) + "\n"


def _period(first: datetime | None, last: datetime | None) -> str:
    return " to ".join(filter(None, dict.fromkeys(map(_time, (first, last)))))


def _time(moment: datetime | None) -> str:
    return f"{local(moment):%Y-%m-%d %H:%M %Z}" if moment else ""


def _link(label: str, address: str | None) -> str:
    address = web_address(address)
    return f"[{_text(label)}]({quote(address, safe='%/:?#@!&=+,;')})" if address else _text(label)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))

"""Briefings in Markdown. Post text is escaped, and pictures are linked, so opening one fetches nothing."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from urllib.parse import quote

from engine.facts.citation import Citation
from engine.facts.figures import Figure
from engine.facts.known import TITLE
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import FURTHER, Summary
from engine.text.display import one_line
from engine.times import local

# Beyond CommonMark: tables, strike-through, maths, highlights and templates, which usual viewers add.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$={}^]|^[-+:]|(?:(?<=^\d)|(?<=^\d\d)|(?<=\d{3}))[.)](?= |$)")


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
            if story.developments:
                yield "\n"
                yield from (_item(development.text, development.lead) for development in story.developments)
            yield from _keywords(story.keywords)


def summary_markdown(summary: Summary, title: str) -> Iterator[str]:
    period = " to ".join(filter(None, dict.fromkeys(map(_time, (summary.first_at, summary.last_at)))))
    yield f"# {_text(title)}\n\n"
    authors = f"authors: {summary.authors:,}" if summary.has_authors else "authors unknown"
    yield _joined(f"posts: {summary.posts:,}", authors, f"reposts: {summary.reposts:,}", period)
    if summary.note:
        yield f"\n{_text(summary.note)}\n"
    if summary.known:
        yield f"\n## {TITLE}\n\n"
        for line in summary.known.lines():
            yield from _labelled(line.label, line.text, line.post, line.earlier)
    if further := summary.further:
        yield f"\n## {FURTHER}\n\n" if summary.known else "\n"
        for point in further:
            yield from _labelled(point.role.label, point.text, point.post, point.earlier)
    yield from _keywords(keyword.text for keyword in summary.keywords)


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


def _labelled(label: str, words: str, post: Post, earlier: Iterable[Figure]) -> Iterator[str]:
    yield _item(words, post, label and f"**{label}** ")
    yield from ("  " + _item(figure.text, figure.post, "Earlier: ") for figure in earlier)


def _item(words: str, post: Post, mark: str = "") -> str:
    source = ", ".join(filter(None, (_source(post), _time(post.created_at))))
    return f"- {mark}{_text(words)} ({source})\n"


def _keywords(keywords: Iterable[str]) -> Iterator[str]:
    if listed := ", ".join(keywords):
        yield f"\nKeywords: {_text(listed)}\n"


def _source(post: Post) -> str:
    return _link(str(Citation.of(post)) or f"post {post.id}", post.link)


def _name(handle: str | None, post: Post) -> str:
    return f"@{handle}" if handle else f"post {post.id}"


def _joined(*facts: str) -> str:
    return " · ".join(filter(None, facts)) + "\n"


def _time(moment: datetime | None) -> str:
    return f"{local(moment):%Y-%m-%d %H:%M %Z}" if moment else ""


def _link(label: str, address: str | None) -> str:
    return f"[{_text(label)}]({quote(address, safe='%/:?#@!&=+,;')})" if address else _text(label)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))

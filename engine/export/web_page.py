"""Documents as one HTML page that fetches nothing. Post text is escaped, and only web addresses become links.

Each element carries its own style, since mail programs drop a style sheet. The sheet adds only what printing needs.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from engine.briefing.models import CAUTION, NO_STORIES, NOTE, BriefedStory, Briefing, Line, Section
from engine.export.lines import source_marks, source_name, summary_facts, summary_sections, timeline_sections
from engine.formats.fields import web_address
from engine.post import Post
from engine.stories.models import Story
from engine.summaries.models import Summary
from engine.text.display import counted, one_line
from engine.text.language import UNKNOWN
from engine.times import local

if TYPE_CHECKING:
    from engine.telling.timeline import ToldLine

CONTENTS_FROM = 4  # stories; a shorter briefing needs no list of them

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<style>
@page { margin: 18mm; }
@media print {
  body > div { max-width: none !important; padding: 0 !important; zoom: 0.8; }
  h2, h3, h2 + p { break-after: avoid; }
  li, blockquote { break-inside: avoid; }
  a[rel]::after { content: " " attr(href); color: #595959; font-size: 11px; word-break: break-all; }
}
</style>
"""
_SANS = "font-family:system-ui,'Segoe UI',Helvetica,Arial,sans-serif"
_SMALL = f"{_SANS};font-size:13px;color:#595959"
_PAGE = (
    "max-width:680px;margin:0 auto;padding:20px 16px;font:17px/1.4 Georgia,'Times New Roman',serif;"
    "color:#1a1a1a;background:#fff;overflow-wrap:anywhere"
)
_TITLE = f"{_SANS};font-size:28px;line-height:1.2;margin:0 0 4px"
_HEADING = "font-size:22px;line-height:1.25;margin:26px 0 6px;padding-top:16px;border-top:2px solid #1a1a1a"
_SUBHEADING = f"{_SANS};font-size:13px;letter-spacing:.05em;text-transform:uppercase;color:#12355b;margin:18px 0 8px"
_LABEL = f"{_SANS};font-size:15px"
_NOTE = "margin:14px 0;padding:8px 12px;background:#fdf6e3;border-left:3px solid #8a5300"
_CORRECTION = "margin-top:6px;padding-left:10px;border-left:3px solid #b3261e"


def briefing_page(briefing: Briefing, title: str) -> Iterator[str]:
    return _page(title, _briefing(briefing))


def stories_page(stories: Iterable[Story], title: str, briefing: Briefing | None) -> Iterator[str]:
    """Each slot's stories, below a briefing on the main ones if there is one."""

    def body() -> Iterator[str]:
        if briefing is not None:
            yield from _briefing(briefing)
        for slot, members in groupby(stories, lambda story: story.slot):
            yield _element("h2", _HEADING, f"Slot of {_time(slot)}" if slot else "Posts without a time")
            yield _list((_ranked(story) for story in members), "ol")

    return _page(title, body())


def summary_page(summary: Summary, title: str) -> Iterator[str]:
    def body() -> Iterator[str]:
        yield _small(*summary_facts(summary), _period(summary.first_at, summary.last_at))
        if summary.note:
            yield _element("p", _NOTE, _text(summary.note))
        for heading, lines in summary_sections(summary):
            yield _section(heading, lines, _only_day(summary.first_at, summary.last_at))
        if summary.keywords:
            yield _small("Keywords: " + _text(", ".join(keyword.text for keyword in summary.keywords)))

    return _page(title, body())


def timeline_page(told: Iterable["ToldLine"], title: str) -> Iterator[str]:
    return _page(
        title, (_section(_time(at) or "Posts without a time", lines, at) for at, lines in timeline_sections(told))
    )


def posts_page(posts: Iterable[Post], title: str) -> Iterator[str]:
    return _page(title, map(_post, posts))


def _page(title: str, body: Iterable[str]) -> Iterator[str]:
    yield f'{_HEAD}<title>{_text(title)}</title>\n</head>\n<body style="margin:0;background:#fff">\n'
    yield f'<div style="{_PAGE}">\n' + _element("h1", _TITLE, _text(title))
    yield from body
    yield _element("p", f"{_SMALL};margin:26px 0 0;padding-top:10px;border-top:1px solid #ccc", CAUTION)
    yield "</div>\n</body>\n</html>\n"


def _briefing(briefing: Briefing) -> Iterator[str]:
    if not briefing.stories:
        yield _small(NO_STORIES)
        return
    yield _small(briefing.size, f"posts up to {_time(briefing.as_of)}" if briefing.as_of else "")
    if len(briefing.stories) >= CONTENTS_FROM:
        links = (
            f'<a href="#story-{story.id}" style="color:#12355b;text-decoration:none">{_words(story.headline)}</a>'
            for story in briefing.stories
        )
        yield _list(links, "ol", f"{_SANS};font-size:15px;margin:14px 0 0")
    for story in briefing.stories:
        yield from _story(story)


def _story(story: BriefedStory) -> Iterator[str]:
    day, headline = _only_day(story.first_at, story.last_at), story.headline
    yield f'<h2 id="story-{story.id}" style="{_HEADING}" dir="auto">{_words(headline)}</h2>\n'
    yield _small(f"{_source(headline.post, day)}<br>{_dotted(story.size, _period(story.first_at, story.last_at))}")
    if headline.correction:
        yield _element("div", _CORRECTION, _line(headline.correction, day))
    if story.note:
        yield _element("p", _NOTE, f'<b style="{_LABEL}">{NOTE}</b> <span dir="auto">{_text(story.note)}</span>')
    for section in (Section.KNOWN, Section.FACTS):
        yield _section(section, story.section(section), day)


def _ranked(story: Story) -> str:
    day, lead = story.slot, story.headline
    further = [_line(Line(each.text, each.lead), day) for each in story.developments]
    size = counted(len(story.posts), "post")
    about = _dotted(_source(lead.lead, day), size, _link("picture", story.image) if story.image else "")
    words = _element("div", "font-weight:bold", _words(Line(lead.text, lead.lead)))
    return words + _element("div", _SMALL, about) + (_list(further, style="margin:8px 0 0") if further else "")


def _post(post: Post) -> str:
    reposter = f" by @{_text(post.author.handle)}" if post.author.handle else ""
    about = _dotted(
        _source(post.original, None),
        f"reposted {_time(post.created_at)}{reposter}" if post.repost_of else "",
        *(_link("picture", picture) for picture in post.pictures),
    )
    text = "<br>".join(filter(None, map(_text, post.text.splitlines())))
    words = f'<div dir="auto"{_language(post)}>{text}</div>'
    return _element(
        "blockquote",
        "margin:14px 0 0;padding-top:12px;border-top:1px solid #ccc",
        words + _element("div", _SMALL, about),
    )


def _section(heading: str, lines: list[Line], day: datetime | None) -> str:
    if not lines:
        return ""
    return (_element("h3", _SUBHEADING, heading) if heading else "") + _list(_line(line, day) for line in lines)


def _line(line: Line, day: datetime | None) -> str:
    earlier = (f"<br>Earlier: <bdi>{_text(figure.text)}</bdi> ({_source(figure.post, day)})" for figure in line.earlier)
    return (
        f'<div dir="auto">{_words(line)}</div>'
        + _element("div", _SMALL, _source(line.post, day) + "".join(earlier))
        + (_element("div", _CORRECTION, _line(line.correction, day)) if line.correction else "")
    )


def _words(line: Line) -> str:
    label = f'<b style="{_LABEL}">{_text(line.label)}</b> ' if line.label else ""
    return f"{label}<span{_language(line.post)}>{_text(line.text)}</span>"


def _source(post: Post, day: datetime | None) -> str:
    return _dotted(_time(post.created_at, day), _link(source_name(post), post.link), *source_marks(post))


def _only_day(first: datetime | None, last: datetime | None) -> datetime | None:
    """The day that goes without saying, if a period has only one."""
    return first if first and last and local(first).date() == local(last).date() else None


def _period(first: datetime | None, last: datetime | None) -> str:
    if _time(first) == _time(last):
        return _time(first)
    if first and last and _only_day(first, last) and local(first).tzname() == local(last).tzname():
        return f"{_date(first)}, {local(first):%H:%M} to {local(last):%H:%M %Z}"
    return f"{_time(first)} to {_time(last)}"


def _time(moment: datetime | None, day: datetime | None = None) -> str:
    """The local time, with its date and zone unless they are those of `day`."""
    if moment is None:
        return ""
    if day and _only_day(moment, day) and local(moment).tzname() == local(day).tzname():
        return f"{local(moment):%H:%M}"
    return f"{_date(moment)}, {local(moment):%H:%M %Z}"


def _date(moment: datetime) -> str:
    return f"{local(moment).day} {local(moment):%b %Y}"


def _list(items: Iterable[str], tag: str = "ul", style: str = "margin:8px 0 0") -> str:
    return _element(
        tag, f"{style};padding-left:26px", "".join(_element("li", "margin:0 0 9px", item) for item in items)
    )


def _small(*facts: str) -> str:
    return _element("p", f"{_SMALL};margin:0", _dotted(*facts))


def _dotted(*facts: str) -> str:
    return " · ".join(filter(None, facts))


def _element(tag: str, style: str, content: str) -> str:
    return f'<{tag} style="{style}">{content}</{tag}>\n'


def _link(label: str, address: str | None) -> str:
    words = f"<bdi>{_text(label)}</bdi>"
    if not (address := web_address(address)):
        return words
    return f'<a href="{escape(address)}" rel="noreferrer" style="color:#0b57a4">{words}</a>'


def _language(post: Post) -> str:
    return "" if post.lang == UNKNOWN else f' lang="{escape(post.lang)}"'


def _text(text: str) -> str:
    return escape(one_line(text))

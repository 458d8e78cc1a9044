"""The chosen story in brief: its headline and keywords, what is known now, and its developments in time order."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from textual import events
from textual.content import Content

from engine import Headline, Post, Summary
from engine.browse.pages import ListedStory
from engine.facts.known import TITLE, Kind, KnownNow
from engine.summaries.models import FURTHER, Point, Role
from engine.text.display import counted
from engine.times import local
from tui.app.drawing import MUTED, NAME, SEARCH, backdated_flag, dotted, heading, plain, searchable, stacked
from tui.app.post_rows import PostRows, SearchFor
from tui.app.rows import Row
from tui.formatting import clock, source_name

_ROLE_STYLES = {Role.LATEST: "bold $text-success", Role.DENIAL: "bold $text-error"}
_KIND_STYLES = {
    Kind.FIGURE: "bold $text-success",
    Kind.DISPUTED: "bold $text-warning",
    Kind.CLAIM: "bold $text-warning",
    Kind.DENIAL: "bold $text-error",
}


class PostRow(NamedTuple):
    """Words from a post, drawn."""

    key: Hashable
    post: Post
    row: Row


class BriefRows(PostRows[PostRow]):
    """A list of lines from posts."""

    @property
    def post(self) -> Post | None:
        return self.current.post if self.current else None

    def draw(self, item: PostRow) -> Row:
        return item.row

    def identify(self, item: PostRow) -> Hashable:
        return item.key

    def on_click(self, event: events.Click) -> None:
        if words := event.style.meta.get(SEARCH):
            self.post_message(SearchFor(words))


def brief(entry: ListedStory, timeline: Sequence[Headline] | None, summary: Summary | None) -> list[PostRow]:
    """Draw a story in brief.

    `timeline` is None while it is being read. A summary of one sentence would only say the headline again.
    """
    if timeline is None:
        waiting = Row(plain("Reading the whole story…", MUTED), heading=heading("Developments"))
        return [_lead(entry), PostRow("waiting", entry.story.headline.lead, waiting)]
    rows = []
    if summary and (len(summary.sentences) > 1 or summary.known.figures):
        rows = known_rows(summary.known, entry.story.first_seen)
        rows += [point_row(point, FURTHER if n == 0 else "") for n, point in enumerate(summary.further)]
    return [_lead(entry), *rows, *_developments(timeline, entry.story.first_seen)]


def known_rows(known: KnownNow, day: datetime | None, *, spaced: bool = False) -> list[PostRow]:
    """Draw what is known now, each line with who gave it and when."""
    rows = []
    for n, line in enumerate(known.lines()):
        when = clock(line.post.created_at, day) if line.post.created_at else ""
        earlier = line.earlier and f"· earlier: {', '.join(figure.text for figure in line.earlier)}"
        words = Content(" ").join(filter(None, [plain(line.label, _KIND_STYLES.get(line.kind, "")), plain(line.text)]))
        body = Content(" ").join([_credited(words, line.post), plain(f"{when} {earlier or ''}".strip(), MUTED)])
        row = Row(body, Content.styled("• ", MUTED), heading=heading(TITLE if n == 0 else ""), spaced=spaced)
        rows.append(PostRow(("known", line.kind, line.label, line.text), line.post, row))
    return rows


def point_row(point: Point, title: str = "", facts: Content | None = None) -> PostRow:
    label = plain(point.role.label, _ROLE_STYLES.get(point.role, ""))
    words = Content(" ").join(filter(None, [label, plain(point.text)]))
    body = stacked(words, facts) if facts else _credited(words, point.post)
    row = Row(body, Content.styled("• ", MUTED), heading=heading(title), spaced=bool(facts))
    return PostRow(("point", point.text), point.post, row)


def _lead(entry: ListedStory) -> PostRow:
    story, lead = entry.story, entry.story.headline.lead
    facts = dotted(
        plain(source_name(lead), NAME),
        backdated_flag(lead),
        f"first seen {clock(story.first_seen)}" if story.first_seen else "",
        counted(story.reposts, "repost") if story.reposts else "",
        "picture" if story.image else "",
    )
    return PostRow("lead", lead, Row(stacked(plain(story.headline.text, "bold"), facts, searchable(story.keywords))))


def _developments(timeline: Sequence[Headline], day: datetime | None) -> Iterator[PostRow]:
    for n, line in enumerate(timeline):
        titles = ["Developments"] if n == 0 else []
        if (when := line.lead.created_at) and day and local(when).date() != local(day).date():
            titles.append(clock(when).rpartition(" ")[0])
        day = when or day
        gutter = Content.styled(f"{clock(when, when)} " if when else "• ", MUTED)
        row = Row(_credited(plain(line.text), line.lead), gutter, heading=heading(" · ".join(titles)))
        yield PostRow(("development", line.development, line.lead.key), line.lead, row)


def _credited(words: Content, post: Post) -> Content:
    return Content(" ").join(filter(None, [words, plain(source_name(post), NAME), backdated_flag(post)]))

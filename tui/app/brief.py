"""The chosen story in brief: its headline and keywords, a summary, and its developments in time order."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from textual import events
from textual.content import Content

from engine import Entry, Headline, Point, Post, Role, counted
from tui.app.drawing import MUTED, NAME, SEARCH, backdated_flag, dotted, heading, plain, searchable, stacked
from tui.app.post_rows import PostRows, SearchFor
from tui.app.row import Row
from tui.wording import byline, clock, local

_ROLE_STYLES = {Role.LATEST: "bold $text-success", Role.DENIAL: "bold $text-error"}


class Passage(NamedTuple):
    """Words from a post, drawn."""

    key: Hashable
    post: Post
    row: Row


class Passages(PostRows[Passage]):
    @property
    def post(self) -> Post | None:
        return self.current.post if self.current else None

    def draw(self, item: Passage) -> Row:
        return item.row

    def identify(self, item: Passage) -> Hashable:
        return item.key

    def on_click(self, event: events.Click) -> None:
        if words := event.style.meta.get(SEARCH):
            self.post_message(SearchFor(words))


def brief(entry: Entry, timeline: Sequence[Headline] | None, points: Sequence[Point]) -> list[Passage]:
    """`timeline` is None while it is being read. A summary of one sentence would only say the headline again."""
    if timeline is None:
        waiting = Row(plain("Reading the whole story…", MUTED), heading=heading("Developments"))
        return [_lead(entry), Passage("waiting", entry.story.headline.lead, waiting)]
    summary = [point_passage(point, "Summary" * (n == 0)) for n, point in enumerate(points)] * (len(points) > 1)
    return [_lead(entry), *summary, *_developments(timeline, entry.story.first_seen)]


def point_passage(point: Point, title: str = "", facts: Content | None = None) -> Passage:
    label = plain(point.role.label, _ROLE_STYLES.get(point.role, ""))
    words = Content(" ").join(filter(None, [label, plain(point.text)]))
    body = stacked(words, facts) if facts else _credited(words, point.post)
    row = Row(body, Content.styled("• ", MUTED), heading=heading(title), spaced=bool(facts))
    return Passage(("point", point.text), point.post, row)


def _lead(entry: Entry) -> Passage:
    story, lead = entry.story, entry.story.headline.lead
    facts = dotted(
        plain(byline(lead.writer), NAME),
        backdated_flag(lead),
        f"first seen {clock(story.first_seen)}" if story.first_seen else "",
        counted(story.reposts, "repost") if story.reposts else "",
        "picture" if story.image else "",
    )
    return Passage("lead", lead, Row(stacked(plain(story.headline.text, "bold"), facts, searchable(story.keywords))))


def _developments(timeline: Sequence[Headline], day: datetime | None) -> Iterator[Passage]:
    for n, line in enumerate(timeline):
        titles = ["Developments"] * (n == 0)
        if (when := line.lead.created_at) and day and local(when).date() != local(day).date():
            titles.append(clock(when).rpartition(" ")[0])
        day = when or day
        gutter = Content.styled(f"{clock(when, when)} " if when else "• ", MUTED)
        row = Row(_credited(plain(line.text), line.lead), gutter, heading=heading(" · ".join(titles)))
        yield Passage(("development", line.development, line.lead.key), line.lead, row)


def _credited(words: Content, post: Post) -> Content:
    return Content(" ").join(filter(None, [words, plain(byline(post.writer), NAME), backdated_flag(post)]))

"""The chosen story in brief: a headline that stands, what is known now, and its facts from the newest back."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from textual import events
from textual.content import Content

from engine import Headline, Post
from engine.browse.pages import ListedStory
from engine.browse.story_now import Fact, StoryNow
from engine.facts.known import TITLE, Kind, KnownLine
from engine.stories.hindsight import Fate
from engine.summaries.models import Point, Role
from engine.text.display import one_line
from engine.times import local
from tui.app.drawing import MUTED, NAME, SEARCH, backdated_flag, dotted, heading, plain, searchable, stacked
from tui.app.post_rows import PostRows, SearchFor
from tui.app.rows import Row
from tui.formatting import also_in, clock, date_of, source_name

FACTS = "Facts, newest first"

_ROLE_STYLES = {Role.LATEST: "bold $text-success", Role.DENIAL: "bold $text-error"}
_KIND_STYLES = {
    Kind.FIGURE: "bold $text-success",
    Kind.DISPUTED: "bold $text-warning",
    Kind.CLAIM: "bold $text-warning",
    Kind.DENIAL: "bold $text-error",
}


_FATE_STYLES = {Fate.OVERTAKEN: "bold $text-warning", Fate.DENIED: "bold $text-error"}


class PostRow(NamedTuple):
    """Words from a post, drawn."""

    key: Hashable
    post: Post | None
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


def brief(
    entry: ListedStory, now: StoryNow | None, facts: Sequence[Fact] | None, day: datetime | None, languages_hint: str
) -> list[PostRow]:
    """Draw as much of a story as has been read. No headline is shown until it is known to stand.

    In a large story, that is at first judged by a part of its posts. `day` is the date that goes without saying.
    """
    reading = Row(plain("Reading the whole story…", MUTED))
    if now is None or not (now.whole or now.headline):
        return [PostRow("lead", None, reading)]
    if not now.whole:
        return [_lead(entry, now, day, languages_hint), PostRow("waiting", None, reading)]
    lead, known = _lead(entry, now, day, languages_hint), known_rows(now.known, day)
    if facts is None:
        return [lead, *known, PostRow("waiting", None, Row(plain("Reading…", MUTED), heading=heading(FACTS)))]
    newest = []
    if known and facts and not facts[0].fate and facts[0].line.text not in lead.row.body.plain:
        newest, facts = [_newest(facts[0].line, day)], facts[1:]  # a long block would push it out of a small pane
    keywords = PostRow("keywords", None, Row(searchable(entry.story.keywords), heading=heading("Keywords")))
    return [lead, *newest, *known, *_facts(facts, day), *([keywords] if entry.story.keywords else [])]


def language_rows(headlines: Iterable[Headline]) -> list[PostRow]:
    rows = []
    for line in headlines:
        language = Content.styled(f"{one_line(line.lead.lang):<4}", "bold $text-accent")
        rows.append(
            PostRow(line.lead.key, line.lead, Row(_credited(plain(line.text), line.lead), language, spaced=True))
        )
    return rows


def known_rows(lines: Iterable[KnownLine], day: datetime | None, *, spaced: bool = False) -> list[PostRow]:
    """Draw what is known now, each line with who gave it and when."""
    rows = []
    for n, line in enumerate(lines):
        when = clock(line.post.created_at, day) if line.post.created_at else ""
        earlier = line.earlier and f"· earlier: {', '.join(figure.text for figure in line.earlier)}"
        words = Content(" ").join(filter(None, [plain(line.label, _KIND_STYLES.get(line.kind, "")), plain(line.text)]))
        body = Content(" ").join([_credited(words, line.post), plain(f"{when} {earlier or ''}".strip(), MUTED)])
        row = Row(body, Content.styled("• ", MUTED), heading=heading(TITLE if n == 0 else ""), spaced=spaced)
        rows.append(PostRow(("known", line.kind, line.label, line.text), line.post, row))
    return rows


def point_row(point: Point, title: str, facts: Content) -> PostRow:
    label = plain(point.role.label, _ROLE_STYLES.get(point.role, ""))
    words = Content(" ").join(filter(None, [label, plain(point.text)]))
    row = Row(stacked(words, facts), Content.styled("• ", MUTED), heading=heading(title), spaced=True)
    return PostRow(("point", point.text), point.post, row)


def _lead(entry: ListedStory, now: StoryNow, day: datetime | None, languages_hint: str) -> PostRow:
    story, line = entry.story, now.headline
    lead = line.lead if line else None
    top = plain(line.text, "bold") if line else plain("None of this story's headlines still stands.", MUTED)
    facts = dotted(
        plain(source_name(lead), NAME) if lead else "",
        backdated_flag(lead) if lead else "",
        clock(lead.created_at, day) if lead and lead.created_at else "",
        f"first seen {clock(story.first_seen, day)}" if story.first_seen else "",
        "picture" if story.image else "",
        f"{also_in(now.other_languages)} ({languages_hint})" if now.other_languages else "",
    )
    fate = now.listed_fate
    caution = plain(f"Its headline in the list has since been {fate}.", _FATE_STYLES[fate]) if fate else Content()
    return PostRow("lead", lead, Row(stacked(top, facts, caution)))


def _newest(line: Headline, day: datetime | None) -> PostRow:
    when = f", {clock(line.lead.created_at, day)}" if line.lead.created_at else ""
    words = Content(" ").join([plain(f"Newest{when}:", "bold $text-accent"), plain(line.text)])
    return PostRow("newest", line.lead, Row(_credited(words, line.lead)))


def _facts(facts: Sequence[Fact], day: datetime | None) -> Iterator[PostRow]:
    for n, (line, fate) in enumerate(facts):
        titles = [FACTS] if n == 0 else []
        if (when := line.lead.created_at) and day and local(when).date() != local(day).date():
            titles.append(date_of(when))
        day = when or day
        gutter = Content.styled(f"{clock(when, when)} " if when else "• ", MUTED)
        words = plain(line.text, MUTED if fate else "")
        if fate:
            words = Content(" ").join([plain(f"Since {fate}:", _FATE_STYLES[fate]), words])
        row = Row(_credited(words, line.lead), gutter, heading=heading(" · ".join(titles)))
        yield PostRow(("development", line.development, line.lead.key), line.lead, row)


def _credited(words: Content, post: Post) -> Content:
    return Content(" ").join(filter(None, [words, plain(source_name(post), NAME), backdated_flag(post)]))

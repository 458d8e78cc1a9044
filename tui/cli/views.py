"""Stories and posts as Rich renderables. Post text goes in only as `Text`, so it is never read as markup."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import groupby

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.style import Style
from rich.table import Table
from rich.text import Text

from engine import Headline, Period, Post, Story, Trend, is_report
from engine.formats.fields import web_address
from engine.notices import StandingWord, standing_word
from engine.text.display import counted, one_line
from engine.times import local
from tui.formatting import TREND_MARKS, also_in, byline, clock, period_title, source_name

_COLOURS = {Trend.NEW: "bold red", Trend.GROWING: "green", Trend.FADING: "dim"}
DOT = Text(" · ")


def story_blocks(stories: Iterable[Story], slot_seconds: int | None) -> Iterator[RenderableType]:
    """One block for each slot."""
    for start, members in groupby(stories, lambda story: story.slot):
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right", style="bold cyan", min_width=2)
        table.add_column(no_wrap=True, min_width=9)
        table.add_column(overflow="fold")
        for story in members:
            table.add_row(str(story.rank), Text(TREND_MARKS[story.trend], _COLOURS[story.trend]), _story(story))
        yield Group(Rule(Text(_slot_title(start, slot_seconds), "bold"), align="left", style="cyan"), table)


def _slot_title(start: datetime | None, seconds: int | None) -> str:
    if start is None:
        return "Posts without a time"
    return period_title(Period(start, start + timedelta(seconds=seconds) if seconds else None))


def _story(story: Story) -> Group:
    facts = [
        "talk" if story.is_talk else "",
        counted(story.authors, "author" if story.has_authors else "unsigned post") if story.authors else "",
        counted(story.reposts, "repost") if story.reposts else "",
        f"first seen {clock(story.first_seen, story.slot)}" if story.first_seen else "",
        also_in(story.other_languages),
        story.id,
    ]
    details = [Text(fact) for fact in facts if fact] + ([linked("picture", story.image)] if story.image else [])
    developments = Table.grid(padding=(0, 1))
    developments.add_column(style="cyan")
    developments.add_column(overflow="fold")
    for development in story.developments:
        developments.add_row("+", _headline(development, ""))
    return Group(
        _headline(story.headline, "bold"),
        *([developments] if story.developments else []),
        Text.assemble(DOT.join(details), style="dim"),
        Text(one_line(", ".join(story.keywords)) + "\n", "dim italic"),
    )


def _headline(headline: Headline, style: str) -> Text:
    is_trusted = standing_word(headline.lead) is StandingWord.TRUSTED
    source = source_name(headline.lead) + (" ★ trusted" if is_trusted else "")
    return Text.assemble(
        linked(one_line(headline.text), headline.lead.link, style), (f"  {source}" if source else "", "cyan")
    )


def linked(text: str, address: str | None, style: str = "") -> Text:
    return Text(text, Style.parse(style or "none") + Style(link=web_address(address)))


def post_block(post: Post) -> RenderableType:
    heading = [
        Text(byline(post.author.handle) + (" ★ trusted" if post.author.trusted else ""), "bold cyan"),
        Text(f"reposted {byline(post.writer)}".strip() if post.repost_of else ""),
        Text(f"{clock(post.created_at)} {local(post.created_at):%Z}" if post.created_at else "", "dim"),
        Text("" if is_report(post) else "talk", "dim"),
        linked(one_line(post.link or f"id {post.id}"), post.link, "dim"),
    ]
    # Only a blank line breaks the text, as it does between a title and a summary.
    words = Text("".join(f"{one_line(part)}\n" for part in post.text.split("\n\n", 1)), overflow="fold")
    words.stylize("bold", 0, len(one_line(post.title or "")))
    return Group(DOT.join(part for part in heading if part), words)

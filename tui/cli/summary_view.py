"""A summary as Rich renderables. Post text goes in only as `Text`, so it is never read as markup."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from engine import Summary
from engine.facts.figures import Figure
from engine.facts.known import TITLE, Kind
from engine.summaries.models import FURTHER, Point, Role, Shared
from engine.text.display import counted, one_line
from engine.times import Volume, local
from tui.cli.views import DOT, linked
from tui.formatting import clock, source_name, sparkline

_ROLE_STYLES = {Role.LATEST: "bold green", Role.DENIAL: "bold red"}
_KIND_STYLES = {
    Kind.FIGURE: "bold green",
    Kind.DISPUTED: "bold yellow",
    Kind.CLAIM: "bold yellow",
    Kind.DENIAL: "bold red",
}
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def summary_blocks(summary: Summary) -> Iterator[RenderableType]:
    title = " · ".join(filter(None, [summary.story and f"Story {summary.story}", summary.query])) or "All posts"
    yield Rule(Text(one_line(title), "bold"), align="left", style="cyan")
    if summary.posts:
        yield _numbers(summary)
    if summary.note:
        yield Text(summary.note, "yellow")
    if summary.known:
        yield Group(Text(), Text(TITLE, "bold cyan"), _known(summary))
    if summary.further:
        yield Group(Text(FURTHER if summary.known else "", "bold cyan"), _points(summary))
    yield _context(summary)


def _numbers(summary: Summary) -> Text:
    facts = [
        counted(summary.posts, "post"),
        counted(summary.authors, "author") if summary.has_authors else "authors unknown",
    ]
    facts += [counted(summary.reposts, "repost")] if summary.reposts else []
    if (first := summary.first_at) and (last := summary.last_at):
        until = f" to {clock(last, first)}" if clock(last) != clock(first) else ""
        facts.append(f"{clock(first)}{until} {local(last):%Z}")
    return DOT.join(map(Text, facts))


def _known(summary: Summary) -> Table:
    table, day = _list(), _only_day(summary)
    accounts = {point.post.key: point.accounts for point in summary.sentences}
    for line in summary.known.lines():
        point = Point(line.text, line.post, accounts.get(line.post.key, 1), earlier=line.earlier)
        table.add_row("•", _point(point, Text(line.label, _KIND_STYLES.get(line.kind, "")), day))
    return table


def _points(summary: Summary) -> Table:
    table, day = _list(), _only_day(summary)
    for rank, point in enumerate(summary.further, 1):
        table.add_row(str(rank), _point(point, Text(point.role.label, _ROLE_STYLES.get(point.role, "")), day))
    return table


def _list() -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", style="bold cyan", min_width=2)
    table.add_column(overflow="fold")
    return table


def _only_day(summary: Summary) -> datetime | None:
    """The day that goes without saying, if all of the posts are from one."""
    first, last = summary.first_at, summary.last_at
    return first if first and last and local(first).date() == local(last).date() else None


def _point(point: Point, label: Text, day: datetime | None) -> Group:
    post = point.post
    source = [
        Text(source_name(post), "cyan"),
        Text(clock(post.created_at, day) if post.created_at else ""),
        Text(counted(point.accounts, "account") if point.accounts > 1 else "", "dim"),
        linked(one_line(post.link or f"id {post.id}"), post.link, "dim"),
    ]
    lines = [Text(" ").join(filter(None, [label, Text(one_line(point.text), "bold")])), DOT.join(filter(None, source))]
    if point.earlier:
        lines.append(Text("Earlier: ") + Text(", ").join(_figure(figure, post.created_at) for figure in point.earlier))
    return Group(*lines, Text())


def _figure(figure: Figure, beside: datetime | None) -> Text:
    when = f" ({clock(figure.post.created_at, beside)})" if figure.post.created_at else ""
    return linked(one_line(figure.text) + when, figure.post.link)


def _context(summary: Summary) -> Table:
    rows = {
        "Volume": _volume(summary.volume, _only_day(summary)) if summary.volume else Text(),
        "Keywords": Text(one_line(", ".join(keyword.text for keyword in summary.keywords))),
        "Hashtags": _hashtags(summary.hashtags),
        "Links": Text("\n").join(linked(one_line(link), link) + _count(accounts) for link, accounts in summary.links),
        "Try": _hashtags(summary.nearby),
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for name, text in rows.items():
        if text:
            table.add_row(name, text)
    return table


def _volume(volume: Volume, day: datetime | None) -> Text:
    if len(volume.posts) < 2:
        return Text()
    peak = max(volume.posts)
    bars = sparkline(volume.posts)
    peak_at = volume.start + timedelta(seconds=volume.step * volume.posts.index(peak))
    step = next(counted(volume.step // seconds, unit) for unit, seconds in _UNITS if volume.step % seconds == 0)
    return Text.assemble(
        (bars, "green"), (f"\npeak of {peak:,} in the {step.removeprefix('1 ')} from {clock(peak_at, day)}", "dim")
    )


def _hashtags(tags: Iterable[Shared]) -> Text:
    return Text(", ").join(Text(one_line(tag)) + _count(accounts) for tag, accounts in tags)


def _count(accounts: int) -> Text:
    return Text(f" ({accounts:,})", "dim")

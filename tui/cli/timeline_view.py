"""A timeline as Rich renderables."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from engine import ToldLine
from engine.text.display import one_line
from engine.times import local
from tui.cli.views import linked
from tui.formatting import clock, source_name


def timeline_blocks(lines: Iterable[ToldLine]) -> Iterator[RenderableType]:
    """One block for each day."""
    for day, members in groupby(lines, lambda line: line.at and f"{local(line.at):%a %d %b %Y %Z}"):
        table = Table.grid(padding=(0, 1))
        table.add_column(style="cyan", no_wrap=True)
        table.add_column(no_wrap=True, min_width=7)
        table.add_column(overflow="fold")
        for line in members:
            table.add_row(clock(line.at, line.at) if line.at else "", _mark(line), _words(line))
        yield Group(Rule(Text(day or "Posts without a time", "bold"), align="left", style="cyan"), table)


def _mark(line: ToldLine) -> Text:
    marks = ["ALERT"] * line.urgent + [line.relation] * (line.about is not None)
    return Text("\n".join(marks), "bold red" if line.urgent else "yellow")


def _words(line: ToldLine) -> Text:
    words = Text.assemble(
        linked(one_line(line.headline), line.lead.link, "bold" if line.urgent else ""),
        (f"  {source_name(line.lead)}".rstrip(), "cyan"),
        (f"  {line.story_id}", "dim"),
    )
    return words.append(f"\nEarlier: {one_line(line.earlier)}", "dim") if line.earlier else words

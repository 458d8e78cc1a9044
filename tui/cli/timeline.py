"""`wiredesk timeline`."""

import sys

import click

from engine.export.json_lines import json_lines
from tui.cli.console import print_rich, warn
from tui.cli.options import QueryCommand, Selection, selecting


@click.command(cls=QueryCommand)
@selecting
@click.option("--story", metavar="ID", help="Only the posts of this story.")
@click.option("--slot", metavar="LENGTH", help="5s to 24h.  [default: the setting, 15m]")
def timeline(selection: Selection, story: str | None, slot: str | None) -> None:
    """Every line that a subscriber would be told, in order."""
    with selection.desk() as desk:
        lines = list(desk.timeline(selection.query, selection.period, story=story, slot=slot))
        if not lines:
            has_matches = any(desk.search(selection.query, selection.period, 1))
            warn("Nothing to tell: no matching post is a new report." if has_matches else "No posts match.")
    if selection.as_json:
        sys.stdout.writelines(json_lines(line.to_json() for line in lines))
    else:
        from tui.cli.timeline_view import timeline_blocks

        print_rich(timeline_blocks(lines))

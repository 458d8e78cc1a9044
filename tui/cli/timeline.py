"""`wiredesk timeline`."""

import click

from engine import export_timeline
from engine.export.documents import BRIEFING_FORMATS
from tui.cli.console import print_rich, warn
from tui.cli.exporting import Output, exporting
from tui.cli.options import QueryCommand, Selection, selecting


@click.command(cls=QueryCommand)
@selecting
@exporting(BRIEFING_FORMATS)
@click.option("--story", metavar="ID", help="Only the posts of this story.")
@click.option("--slot", metavar="LENGTH", help="5s to 24h.  [default: the setting, 15m]")
def timeline(selection: Selection, destination: Output | None, story: str | None, slot: str | None) -> None:
    """Every line that a subscriber would be told, in order."""
    with selection.desk() as desk:
        lines = list(desk.timeline(selection.query, selection.period, story=story, slot=slot))
        if not lines:
            has_matches = any(desk.search(selection.query, selection.period, 1))
            warn("Nothing to tell: no matching post is a new report." if has_matches else "No posts match.")
    if destination:
        destination.write(export_timeline(lines, destination.format, selection.title("Timeline")))
    else:
        from tui.cli.timeline_view import timeline_blocks

        print_rich(timeline_blocks(lines))

"""`wiredesk search`."""

import click

from engine import export_posts
from engine.export.documents import EXPORT_FORMATS
from tui.cli.console import print_rich, warn
from tui.cli.exporting import Output, exporting
from tui.cli.options import QueryCommand, Selection, selecting

SHOWN = 50  # a few screens


@click.command(cls=QueryCommand)
@selecting
@exporting(EXPORT_FORMATS)
@click.option("--limit", type=click.IntRange(0), metavar="N", help=f"0 for all.  [default: {SHOWN}; all with --output]")
def search(selection: Selection, destination: Output | None, limit: int | None) -> None:
    """Matching posts, newest first."""
    if limit is None:
        limit = 0 if destination and destination.path else SHOWN
    with selection.desk() as desk:
        found = list(desk.search(selection.query, selection.period, limit + 1 if limit else None))
    posts = found[: limit or None]
    if destination:
        destination.write(export_posts(posts, destination.format, selection.title("Posts")))
    else:
        from tui.cli.views import post_block

        print_rich(map(post_block, posts))
    if not posts:
        warn("No posts match.")
    elif len(found) > len(posts):
        warn(f"These are the newest {limit:,}; --limit 0 gives all.")

"""`wiredesk search`."""

import click

from engine import to_plain
from tui.cli.console import print_json, print_rich, warn
from tui.cli.options import QueryCommand, Selection, selecting


@click.command(cls=QueryCommand)
@selecting
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, metavar="N", help="0 for all.")
def search(selection: Selection, limit: int) -> None:
    """Matching posts, newest first."""
    with selection.desk() as desk:
        found = list(desk.search(selection.query, selection.period, limit + 1 if limit else None))
    posts = found[: limit or None]
    if selection.as_json:
        print_json(map(to_plain, posts))
    else:
        from tui.cli.views import post_block

        print_rich(map(post_block, posts))
    if not posts:
        warn("No posts match.")
    elif len(found) > len(posts):
        warn(f"These are the newest {limit:,}; --limit 0 gives all.")

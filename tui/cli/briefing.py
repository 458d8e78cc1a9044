"""`wiredesk briefing`."""

from contextlib import closing

import click

from engine import Briefing, InputError, Settings, export_briefing
from engine.briefing.models import BRIEFED, NO_STORIES
from engine.export.documents import BRIEFING_FORMATS
from engine.paths import database_path
from tui.cli.console import print_rich, warn
from tui.cli.exporting import Output, exporting
from tui.cli.options import QueryCommand, Selection, selecting


@click.command(cls=QueryCommand)
@selecting
@exporting(BRIEFING_FORMATS)
@click.option("--top", type=click.IntRange(1), metavar="N", help=f"Stories.  [default: {BRIEFED}]")
@click.option("--story", "story_ids", metavar="ID", multiple=True, help="Brief this story. Repeatable.")
@click.option("--starred", is_flag=True, help="Brief the stories starred in the terminal UI, with your edits.")
@click.option("--title", metavar="TEXT", help="Head the document with this.")
def briefing(
    selection: Selection,
    destination: Output | None,
    top: int | None,
    story_ids: tuple[str, ...],
    starred: bool,
    title: str | None,
) -> None:
    """The top stories, each with its headline, what we know now and its main facts."""
    if starred and selection.files:
        raise InputError(
            "--starred reads your database; for stars in files, open `wiredesk browse --from` and press b."
        )
    if starred and (selection.query or selection.period or top or story_ids):
        raise InputError("--starred briefs every starred story whole; leave out the query, period, --top and --story.")
    if story_ids and (selection.query or top or selection.period.since):
        raise InputError("--story names the stories itself; leave out the query, --since and --top.")
    if starred:
        written = _starred()
    else:
        with selection.desk() as desk:
            written = desk.briefing(selection.query, selection.period, top=top or BRIEFED, stories=story_ids)
    if not written.stories:
        warn(
            f"{NO_STORIES} "
            + ("Star some with Space in the terminal UI." if starred else "Try fewer words or a longer period.")
        )
    if destination:
        destination.write(export_briefing(written, destination.format, title or selection.title("Briefing")))
    else:
        from tui.cli.briefing_view import briefing_blocks

        print_rich(briefing_blocks(written))


def _starred() -> Briefing:
    from engine.browse.browser import Browser  # and with it the database, which files do not need

    with closing(Browser.open(database_path(), Settings.load())) as browser:
        return browser.briefing.read()

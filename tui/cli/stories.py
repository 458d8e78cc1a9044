"""`wiredesk stories`."""

import click

from engine import export_stories
from engine.desk import WHOLE_PERIOD
from engine.export.documents import STORY_FORMATS
from engine.stories.view import STORY_METHODS
from engine.times import parse_slot
from tui.cli.console import print_rich, warn
from tui.cli.exporting import Output, exporting
from tui.cli.options import QueryCommand, Selection, selecting


@click.command(cls=QueryCommand)
@selecting
@exporting(STORY_FORMATS)
@click.option("--slot", metavar="LENGTH", help="5s to 24h, or 'all' for one slot.  [default: the setting, 15m]")
@click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, metavar="N", help="Stories for each slot."
)
@click.option("--all", "everything", is_flag=True, help="List every cluster, newsworthy or not.")
@click.option("--method", type=click.Choice(STORY_METHODS), default=STORY_METHODS[0], show_default=True)
def stories(
    selection: Selection, destination: Output | None, slot: str | None, top: int, everything: bool, method: str
) -> None:
    """Ranked headlines for each timeslot."""
    seconds = parse_slot(slot) if slot and slot != WHOLE_PERIOD else None
    with selection.desk() as desk:
        found = list(
            desk.stories(selection.query, selection.period, slot=slot, top=None if everything else top, method=method)
        )
        if not found and not desk.unfinished_imports():
            warn(_why_none(any(desk.search(selection.query, selection.period, 1)), any(desk.search(limit=1))))
        is_briefed = destination and destination.format == "html" and method == STORY_METHODS[0]
        briefing = desk.briefing(selection.query, selection.period, top=top) if is_briefed else None
    if destination:
        listed = [] if briefing and slot == WHOLE_PERIOD and not everything else found  # the briefing has them all
        destination.write(export_stories(listed, destination.format, selection.title("Stories"), briefing))
    else:
        from tui.cli.views import story_blocks

        print_rich(story_blocks(found, seconds if slot else desk.settings.slot_seconds))


def _why_none(matches: bool, has_posts: bool) -> str:
    if matches:
        return "No stories: the matching posts do not add up to news. --all lists them anyway."
    if has_posts:
        return "No stories: no posts match. Try fewer words or a longer period."
    return "No stories: there are no posts yet. Try `wiredesk import FILE` or `wiredesk demo`."

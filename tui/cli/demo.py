"""`wiredesk demo`."""

import click

from engine import SAMPLE_DAY, Desk
from tui.cli.browse import has_terminal
from tui.cli.console import print_json, print_rich, progress_bar, warn

NOTICE = "This is a sample day. Every place, person and event in it is invented."


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def demo(as_json: bool) -> None:
    """The news desk on an invented sample day. Your own data and settings are left alone."""
    if has_terminal() and not as_json:
        from tui.app.launch import open_demo

        open_demo()
        return
    with progress_bar() as progress, Desk.from_files([SAMPLE_DAY], progress=progress) as desk:
        stories = list(desk.stories())
    if as_json:
        warn(NOTICE)
        print_json(story.to_json() for story in stories)
    else:
        from tui.cli.views import story_blocks

        print_rich([f"{NOTICE}\n", *story_blocks(stories, desk.settings.slot_seconds), NOTICE])

"""`wiredesk browse`, which is also what `wiredesk` alone does, and `wiredesk demo`."""

import sys
from pathlib import Path

import click

from engine import SAMPLE_DAY, Desk, InputError, Query, ReadOptions, Settings
from tui.cli.console import print_json, print_rich, progress_bar, warn
from tui.cli.options import FILE, QueryCommand, reading_files

NOTICE = "This is a sample day. Every place, person and event in it is invented."


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--from", "files", type=FILE, metavar="FILE", multiple=True, help="Open only this file. Repeatable.")
@reading_files
def browse(query: tuple[str, ...], files: tuple[Path, ...], reading: ReadOptions) -> None:
    """Open the news desk, on a search or a story's id if one is given."""
    search = " ".join(query).strip()
    Query.parse(search)  # a mistake is told before the screen is taken
    settings = Settings.load()
    if not has_terminal():
        raise InputError("The news desk needs a terminal; `wiredesk stories` prints the headlines without one.")
    from tui.app import launch
    from tui.app.context import Archive

    if files:
        title = files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
        launch.open_archive(Archive(title, files, reading), settings, search)
    else:
        from tui.cli.first_run import ask_on_first_run

        ask_on_first_run(settings)
        launch.open_desk(settings, search)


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

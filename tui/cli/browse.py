"""`wiredesk browse`, which is also what `wiredesk` alone does."""

import sys
from pathlib import Path

import click

from engine import InputError, Query, ReadOptions, Settings
from tui.cli.options import FILE, QueryCommand
from tui.cli.reading import reading_files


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
    from tui.app.backroom import Archive

    if files:
        title = files[0].name + f" and {len(files) - 1} more" * (len(files) > 1)
        launch.open_archive(Archive(title, files, reading), settings, search)
    else:
        launch.open_desk(settings, search)

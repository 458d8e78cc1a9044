"""The commands that change or copy the database: `wiredesk import`, `backup` and `prune`."""

import sys
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click

from engine import Desk, ReadOptions, Settings, Upkeep
from engine.dates import parse_moment
from engine.text.display import counted
from tui.cli.console import print_json, progress_bar, report_rejections
from tui.cli.options import FILE, reading_files
from tui.formatting import clock


@click.command("import")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
@reading_files
def import_files(files: tuple[Path, ...], as_json: bool, reading: ReadOptions) -> None:
    """Store the posts of files and find their stories.

    FILE is an export, a table, a feed or a text, gzipped or not; or a zip, a folder, or - for standard input.
    """
    with progress_bar() as progress, Desk.open(None, Settings.load(), progress) as desk:
        try:
            report = desk.import_files(files, reading)
        finally:  # the files before a bad one are stored, so their losses matter
            report_rejections(desk.rejections)
    if as_json:
        print_json([asdict(report)])
    else:
        imported = counted(report.imported, "post")
        click.echo(f"Imported {imported}; {report.duplicates:,} already stored, {report.rejected:,} rejected.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Copy the database to a new file. Safe while Wiredesk is running."""
    with progress_bar() as progress:
        Upkeep().back_up(file, progress)
    click.echo(f"Saved {click.format_filename(file)}. To use it, name it in WIREDESK_DB.")


@click.command()
@click.option("--before", required=True, metavar="TIME", help="A date and time, or 90d for that long ago.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def prune(before: str, yes: bool) -> None:
    """Delete old posts for good, apart from those of starred stories."""
    upkeep, moment = Upkeep(), parse_moment(before, datetime.now(UTC))
    with progress_bar() as progress:
        if not (count := upkeep.count_before(moment, progress)):
            upkeep.prune(moment, progress)  # posts that their sources withdrew may have left traces
    if not count:
        click.echo(f"No posts from before {clock(moment)} can be pruned.")
        return
    question = f"Delete {counted(count, 'post')} from before {clock(moment)}?"
    if not yes and not sys.stdin.isatty():
        raise click.ClickException(f"{question} Add --yes to go ahead.")
    if yes or click.confirm(question):
        with progress_bar() as progress:
            deleted = upkeep.prune(moment, progress)
        click.echo(f"Deleted {counted(deleted, 'post')}.")

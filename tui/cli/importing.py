"""`wiredesk import`."""

from dataclasses import asdict
from pathlib import Path

import click

from engine import Desk, ReadOptions, Settings, counted
from tui.cli.console import print_json, progress_bar, report_rejections
from tui.cli.options import FILE
from tui.cli.reading import reading_files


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

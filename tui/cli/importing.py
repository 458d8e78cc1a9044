"""`wiredesk import`."""

from dataclasses import asdict
from pathlib import Path

import click

from engine import Desk, Settings
from tui.cli.console import print_json, progress_bar, report_rejections
from tui.cli.options import FILE
from tui.wording import counted


@click.command("import")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def import_files(files: tuple[Path, ...], as_json: bool) -> None:
    """Store the posts of files and find their stories."""
    with progress_bar() as progress, Desk.open(None, Settings.load(), progress) as desk:
        report = desk.import_files(files)
    report_rejections(desk.rejections)
    if as_json:
        print_json([asdict(report)])
    else:
        imported = counted(report.imported, "post")
        click.echo(f"Imported {imported}; {report.duplicates:,} already stored, {report.rejected:,} rejected.")

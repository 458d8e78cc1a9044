"""`wiredesk backup` and `wiredesk prune`."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from engine import Upkeep, counted, parse_moment
from tui.cli.console import progress_bar
from tui.wording import clock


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

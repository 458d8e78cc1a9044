"""`wiredesk watch`, `unwatch`, `collect`, `status` and `recheck`."""

import logging
import signal
from datetime import UTC, datetime

import click
import msgspec

from engine import Collector, Period, Settings, Status, Wire
from engine.dates import parse_moment
from engine.text.display import counted, one_line
from tui.cli.console import print_json, print_rich, progress_bar, warn
from tui.cli.first_run import ask_on_first_run
from tui.cli.options import QueryCommand


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
def watch(query: tuple[str, ...]) -> None:
    """Add a query to what is collected. With none, list them."""
    with Wire(None, Settings.load()) as wire:
        if not query:
            click.echo("\n".join(map(one_line, wire.watching())) or "Nothing is watched. Try: wiredesk watch flood")
            return
        watched = wire.watch(" ".join(query))
        click.echo(f"Watching {one_line(str(watched))}")
        for caution in watched.cautions:
            warn(caution)
        if not wire.status().collecting:
            warn("Nothing is collecting yet; start `wiredesk collect`.")


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1, required=True)
def unwatch(query: tuple[str, ...]) -> None:
    """Stop collecting a query. Its posts stay."""
    with Wire(None, Settings.load()) as wire:
        click.echo(f"No longer watching {one_line(str(wire.unwatch(' '.join(query))))}")


@click.command()
@click.option(
    "--once", is_flag=True, help="Poll each source once, send the channels what is due, show how it went, and stop."
)
def collect(once: bool) -> None:
    """Collect what is watched, find its stories and push them to the channels, until stopped."""
    from engine.alerts.channels import Channels

    settings = Settings.load()
    if not once:
        ask_on_first_run(settings)
    collector, channels = Collector(None, settings), Channels(settings)
    for stopping in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stopping, lambda *_: collector.stop())
    with Wire(None, settings) as wire:
        before = wire.status()
    if not before.watching and not settings.trusted:
        warn("Nothing is watched, so only whole feeds are collected. Add a query with `wiredesk watch`.")
    if not once:
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
        logging.getLogger("wiredesk").setLevel(logging.INFO)
        pushing = f", and pushing to {counted(len(settings.channels), 'channel')}" if settings.channels else ""
        warn(f"Collecting from {counted(len(before.sources), 'source')}{pushing}. Ctrl+C stops.")
        channels.run(collector)
        return
    logging.getLogger("wiredesk").setLevel(logging.ERROR)
    if not channels.run_once(collector):
        warn("Another process is already collecting for this database.")
    with Wire(None, settings) as wire:
        _show(wire.status())


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(as_json: bool) -> None:
    """Sources, last success, gaps, counts and spend."""
    with Wire(None, Settings.load()) as wire:
        found = wire.status()
    if as_json:
        print_json([msgspec.to_builtins(found)])
    else:
        _show(found)


@click.command()
@click.option("--since", metavar="TIME", help="Only posts from this time on.")
def recheck(since: str | None) -> None:
    """Erase stored X posts that have been deleted there. X charges for each that is still up."""
    period = Period(parse_moment(since, datetime.now(UTC)) if since else None)
    with progress_bar() as progress, Wire(None, Settings.load()) as wire:
        checked, erased, unfinished = wire.recheck(period, progress)
    click.echo(f"Checked {counted(checked, 'post')} and erased {erased:,}.")
    if unfinished:
        raise click.ClickException(f"{unfinished}. Run it again to carry on.")


def _show(found: Status) -> None:
    from tui.cli.status_view import status_blocks

    print_rich(status_blocks(found))

"""The `wiredesk` command. Each subcommand parses, calls the engine and prints."""

import gc
import io
import sys

import click

from engine import WiredeskError
from tui.cli.browse import browse
from tui.cli.collecting import collect, recheck, status, unwatch, watch
from tui.cli.demo import demo
from tui.cli.importing import import_files
from tui.cli.search import search
from tui.cli.stories import stories
from tui.cli.summarize import summarize
from tui.cli.upkeep import backup, prune


@click.group(
    commands=[
        browse,
        backup,
        collect,
        demo,
        import_files,
        prune,
        recheck,
        search,
        status,
        stories,
        summarize,
        unwatch,
        watch,
    ],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="wiredesk")
@click.pass_context
def wiredesk(context: click.Context) -> None:
    """A news desk: ranked headlines from microblog posts. Start with `wiredesk demo`."""
    if context.invoked_subcommand is None:
        context.invoke(browse)


def main() -> None:
    gc.set_threshold(200_000)  # posts hold no cycles, and looking for some among a million is slow
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would give a pipe its legacy code page
    try:
        wiredesk(prog_name="wiredesk")
    except WiredeskError as error:
        from tui.cli.console import warn

        warn(f"Error: {error}")
        sys.exit(1)

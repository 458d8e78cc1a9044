"""`wiredesk sources`, `check` and `language`."""

import sys
from collections.abc import Sequence

import click

from engine import InputError, Settings, SourceList
from engine.checked import Checked, Verdict
from engine.sources.presets import read_edition
from engine.sources.registry import some_sources
from engine.text.display import one_line
from tui.cli.console import print_json, print_rich, progress_bar, warn
from tui.cli.first_run import ask_on_first_run

_COLOURS = {Verdict.OK: "green", Verdict.FAILED: "red", Verdict.SKIPPED: "yellow"}


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.pass_context
def sources(context: click.Context, as_json: bool) -> None:
    """List the sources in use, or add or remove some. A running collector follows at once."""
    if context.invoked_subcommand:
        return
    in_use = SourceList(None, Settings.load()).in_use()
    if as_json:
        print_json(source.to_json() for source in in_use)
    elif not in_use:
        click.echo("No source is in use. Add a feed, a site or a preset: wiredesk sources add en")
    else:
        from tui.cli.sources_view import source_blocks

        print_rich(source_blocks(in_use))


@sources.command()
@click.argument("what", metavar="ADDRESS|FILE.opml|PRESET")
def add(what: str) -> None:
    """Try a source and add it.

    It may be a feed, a site that has one, a Mastodon server, an OPML list, or a preset such as en, fr-CA, de or es.
    """
    with progress_bar() as progress:
        progress("Trying it", 0, None)
        addition = SourceList(None, Settings.load()).add(what, files=True)
    _print(addition.trials)
    if not (addition.added or addition.known):
        raise InputError(addition.summary)
    click.echo(one_line(addition.summary))


@sources.command()
@click.argument("name", nargs=-1, required=True)
def remove(name: tuple[str, ...]) -> None:
    """Stop using a source, or all of one preset or list. Their posts stay."""
    removed = SourceList(None, Settings.load()).remove(" ".join(name))
    click.echo(f"Removed {one_line(some_sources(removed))}.")


@click.command()
@click.option("--send", is_flag=True, help="Also post a test message to each channel, and make one search of X.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def check(send: bool, as_json: bool) -> None:
    """Try each source, each channel and the bot's token once. It fails if any of them does."""
    settings = Settings.load()
    if not as_json:
        ask_on_first_run(settings)
    with progress_bar() as progress:
        progress("Checking", 0, None)
        lines = SourceList(None, settings).check(send=send)
    failed = sum(line.verdict is Verdict.FAILED for line in lines)
    if as_json:
        print_json({"name": line.name, "verdict": line.verdict, "detail": line.detail} for line in lines)
    else:
        _print(lines)
    if failed:
        warn(f"{failed:,} of {len(lines):,} failed.")
        sys.exit(1)


@click.command()
@click.argument("code", required=False)
def language(code: str | None) -> None:
    """Show the language that stories are headed in, or set it, as in fr or fr-CA. No source changes."""
    source_list = SourceList(None, Settings.load())
    if code:
        source_list.set_edition(read_edition(code))
    edition = source_list.edition()
    click.echo(edition or "No language is chosen. Try: wiredesk language fr")


def _print(lines: Sequence[Checked]) -> None:
    """One line each, with the failures last, where they stay in view."""
    for line in sorted(lines, key=lambda line: line.verdict is Verdict.FAILED):
        click.echo(f"{click.style(line.verdict.ljust(7), _COLOURS[line.verdict])} {one_line(str(line))}")

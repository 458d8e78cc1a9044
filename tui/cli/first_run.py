"""The first run's questions: the desk's language and country."""

import os
import sys

import click

from engine import InputError, Settings, SourceList
from engine.sources import presets
from engine.sources.edition import Edition
from engine.sources.registry import terms_of
from tui.cli.console import warn


def ask_on_first_run(settings: Settings) -> None:
    """Ask once, and only someone who is there to answer."""
    if not _is_attended() or not (source_list := SourceList(None, settings)).is_first_run():
        return
    click.echo("Welcome to Wiredesk. Your language and country choose the news search and a few main outlets.")
    edition = _ask()
    if chosen := source_list.begin(edition):
        click.echo(f"Following {', '.join(source.name for source in chosen)}, beside the default sources.")
        for terms in terms_of(chosen):
            click.echo(terms)
    elif edition:
        click.echo(f"Stories will be headed in {presets.language_name(edition.language)}, which has no preset.")
    click.echo("`wiredesk sources` lists the sources, and `wiredesk sources add` adds more.\n")


def _ask() -> Edition | None:
    while language := _prompt(f"Language ({', '.join(presets.languages())}, or another code; Enter skips)"):
        try:
            edition = presets.read_edition(language)
            if edition.country or not (countries := presets.countries(edition.language)):
                return edition
            country = _prompt(f"Country ({', '.join(countries)}; Enter takes {countries[0]})")
            return presets.read_edition(edition.language, country or countries[0])
        except InputError as error:
            warn(str(error))
    return None


def _prompt(question: str) -> str:
    return str(click.prompt(question, default="", show_default=False)).strip()


def _is_attended() -> bool:
    """Whether this is a terminal's foreground job. One in the background would be stopped if it read from it."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # it is not the terminal that controls this process
        return True

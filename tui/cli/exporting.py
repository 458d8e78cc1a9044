"""`--format` and `--output`: results as a document, on standard output or in a file."""

import functools
import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from engine import InputError
from engine.export.documents import Export, format_of
from engine.outputs import check_destination
from engine.text.tokens import readable
from tui.cli.console import warn
from tui.cli.options import FILE, Selection

CommandFunction = Callable[..., None]


@dataclass(frozen=True)
class Output:
    """Where a command's results go, and in what format."""

    format: str
    path: Path | None
    overwrite: bool

    def write(self, export: Export) -> None:
        if self.path:
            export.save(self.path, overwrite=self.overwrite)
            warn(f"Saved {self.path}.")
        elif export.format == "csv" and sys.stdout.isatty():  # only CSV keeps a post's control codes
            sys.stdout.writelines(map(readable, export))
        else:
            if export.format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(newline="")  # Windows would change the line breaks inside cells
            sys.stdout.writelines(export)
        sys.stdout.flush()


def exporting(formats: Sequence[str]) -> Callable[[CommandFunction], CommandFunction]:
    """Give a command the output options, below `selecting`. It gets an `Output`, or None for the screen."""

    def decorate(command: CommandFunction) -> CommandFunction:
        @click.option("--format", type=click.Choice(formats, case_sensitive=False), help="Print a document.")
        @click.option("--output", type=FILE, metavar="FILE", help="Save it here. Its ending sets the format.")
        @click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
        @functools.wraps(command)
        def run(selection: Selection, format: str | None, output: Path | None, overwrite: bool, **options: Any) -> None:
            command(selection, _destination(selection, formats, format, output, overwrite), **options)

        return run

    return decorate


def _destination(
    selection: Selection, formats: Sequence[str], format: str | None, path: Path | None, overwrite: bool
) -> Output | None:
    if selection.as_json and format not in (None, "json"):
        raise InputError(f"--json and --format {format} ask for different things; leave one out.")
    format = "json" if selection.as_json else format
    if path is None or path == Path("-"):
        return Output(format, None, False) if format else None
    check_output(path, selection, overwrite=overwrite)
    return Output(format or format_of(path, formats), path, overwrite)


def check_output(path: Path, selection: Selection, *, overwrite: bool) -> None:
    """Refuse a file that must not be written, before any work is done."""
    check_destination(path, overwrite=overwrite)
    if path.exists() and any(path.resolve().is_relative_to(file.resolve()) for file in selection.files):
        raise InputError(f"{path} is being read, and the results would replace it; choose another name.")

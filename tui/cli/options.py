"""The options that the commands which read posts share: a query, a period, files, how to read them, and JSON output."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from engine import Desk, Period, Query, ReadOptions, Settings
from engine.dates import DateOrder, parse_moment
from tui.cli.console import progress_bar, report_rejections, warn

FILE = click.Path(path_type=Path, allow_dash=True)


def reading_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options, and hand them to it as `reading`."""

    @click.option("--column", metavar="FIELD=NAME", multiple=True, help="Where a table has a field, as in text=Quote.")
    @click.option("--dates", type=click.Choice([order.value for order in DateOrder]), help="How to read 03/04/2024.")
    @click.option("--timezone", metavar="ZONE", help="Of a file's times that have no offset.  [default: UTC]")
    @click.option("--encoding", metavar="NAME", help="Of the files, if it is not recognised.")
    @functools.wraps(command)
    def run(
        column: tuple[str, ...], dates: str | None, timezone: str | None, encoding: str | None, **options: Any
    ) -> None:
        command(reading=ReadOptions.parse(column, dates, timezone, encoding), **options)

    return run


@dataclass(frozen=True)
class Selection:
    """The posts that a command was asked to read."""

    query: Query
    period: Period
    files: tuple[Path, ...]
    as_json: bool = False
    reading: ReadOptions | None = None

    def title(self, subject: str) -> str:
        return f"{subject}: {self.query}" if self.query else subject

    @contextmanager
    def desk(self) -> Iterator[Desk]:
        settings = Settings.load()
        with progress_bar() as progress:
            if self.files:
                desk = Desk.from_files(self.files, settings, progress, self.reading)
            else:
                desk = Desk.open(None, settings, progress)
            report_rejections(desk.rejections)
            with desk:
                for problem in desk.unfinished_imports():
                    warn(
                        f"An import is unfinished ({problem}), so results may be incomplete. Run it again to finish it."
                    )
                yield desk


class QueryCommand(click.Command):
    """Takes `-word` for an exclusion in the query, where click would see a row of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A leading space means nothing in a query, and keeps click from reading an option.
        excludes = [arg[:1] == "-" and arg[1:2] not in "-0123456789" and arg != "-h" for arg in args]
        return super().parse_args(
            ctx, [(" " if exclude else "") + arg for exclude, arg in zip(excludes, args, strict=True)]
        )


def selecting(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options, and hand them to it as one `Selection`."""

    @click.argument("query", nargs=-1)
    @click.option(
        "--from",
        "files",
        type=FILE,
        metavar="FILE",
        multiple=True,
        help="Read only this file, folder or - (standard input). Repeatable.",
    )
    @click.option("--since", metavar="TIME", help="Start here: 2024-03-25T18:00 (local), with an offset, or 6h (ago).")
    @click.option("--until", metavar="TIME", help="End just before this time.")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
    @reading_files
    @functools.wraps(command)
    def run(
        query: tuple[str, ...],
        files: tuple[Path, ...],
        since: str | None,
        until: str | None,
        as_json: bool,
        reading: ReadOptions,
        **options: Any,
    ) -> None:
        now = datetime.now(UTC)
        period = Period(*(parse_moment(text, now) if text else None for text in (since, until)))
        command(Selection(Query.parse(" ".join(query)), period, files, as_json, reading), **options)

    return run

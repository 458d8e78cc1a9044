"""The options that settle what a file cannot say about itself."""

import functools
from collections.abc import Callable
from typing import Any

import click

from engine import DateOrder, ReadOptions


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

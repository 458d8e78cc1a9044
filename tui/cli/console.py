"""The two streams: results on standard output, progress and warnings on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine.export.json_lines import json_lines
from engine.formats.options import Rejections
from engine.progress import Progress
from engine.text.tokens import readable

if TYPE_CHECKING:
    from rich.console import RenderableType

REJECTIONS_SHOWN = 20


def print_json(records: Iterable[object]) -> None:
    sys.stdout.writelines(json_lines(records))
    sys.stdout.flush()


def print_rich(blocks: Iterable["RenderableType"]) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for block in blocks:
        console.print(block)


def warn(message: str) -> None:
    print(readable(message), file=sys.stderr)


def report_rejections(rejections: Rejections) -> None:
    for rejection in rejections.first[:REJECTIONS_SHOWN]:
        warn(f"Skipped {rejection}.")
    if rejections.count > REJECTIONS_SHOWN:
        warn(f"Skipped {rejections.count - REJECTIONS_SHOWN:,} more broken records.")
    for note in rejections.notes[:REJECTIONS_SHOWN]:
        warn(note)
    if len(rejections.notes) > REJECTIONS_SHOWN:
        warn(f"There are {len(rejections.notes) - REJECTIONS_SHOWN:,} more such notes; give fewer files to see them.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for someone watching. It leaves nothing behind, and a log or pipe never sees it."""
    if not sys.stderr.isatty():
        yield lambda task, done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        work = bar.add_task("Working", total=None)
        yield lambda task, done, total: bar.update(
            work, description=readable(task), completed=done, total=total or done + 1
        )

"""The state of collecting, as Rich renderables."""

from collections.abc import Iterator
from datetime import UTC, datetime

from rich import box
from rich.console import RenderableType
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from engine import Status
from engine.status import SourceStatus, State
from engine.text.display import counted, one_line
from tui.formatting import clock


def status_blocks(status: Status) -> Iterator[RenderableType]:
    now = datetime.now(UTC)
    newest = f", the newest from {clock(status.newest, now)}" if status.newest else ""
    running = "A collector is running." if status.collecting else "No collector is running."
    yield Text(f"{counted(status.posts, 'post')} stored{newest}. {running}")
    yield Text(f"The database takes {decimal(status.size)} and grows by about {decimal(status.daily_growth)} a day.")
    yield Text(f"Watching: {one_line(' · '.join(status.watching)) or 'nothing'}")
    table = Table("Source", "State", "Last success", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Posts", justify="right")
    for source in status.sources:
        colour = "bold red" if source.state.is_fault else "green" if source.state is State.OK else "dim"
        last = clock(source.last_success, now) if source.last_success else "never"
        table.add_row(Text(one_line(source.name)), Text(source.state, colour), last, f"{source.posts:,}")
    yield table
    for source in status.sources:
        for note in _notes(source, now):
            yield Text.assemble((one_line(source.name), "bold"), f": {one_line(note)}.")

    for problem in status.problems:
        until = "" if clock(problem.last_seen) == clock(problem.since) else f" to {clock(problem.last_seen, now)}"
        when = f"({clock(problem.since, now)}{until})"
        yield Text.assemble(("Problem", "bold red"), f" {when}: {one_line(str(problem)).rstrip('.')}.")


def _notes(source: SourceStatus, now: datetime) -> Iterator[str]:
    if source.detail:
        yield source.detail + (f"; it is next asked at {clock(source.retry_at, now)}" if source.retry_at else "")
    if source.spent_today is not None and source.state is not State.OFF:
        yield f"at most ${source.spent_today:.2f} spent today, of ${source.daily_cap:.2f}"
    if source.terms:
        yield source.terms
    for gap in source.gaps:
        yield f"gap from {clock(gap.since, now)} to {clock(gap.until, now) if gap.until else 'now'} ({gap.reason})"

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
        last = clock(source.last_success, now) if source.last_success else "never"
        table.add_row(Text(one_line(source.name)), _state(source.state), last, f"{source.posts:,}")
    yield table
    for source in status.sources:
        for note in _notes(source, now, collecting=status.collecting):
            yield Text.assemble((one_line(source.name), "bold"), f": {one_line(note)}.")
    if status.channels:
        yield from _channels(status, now)
    for problem in status.problems:
        until = "" if clock(problem.last_seen) == clock(problem.since) else f" to {clock(problem.last_seen, now)}"
        when = f"({clock(problem.since, now)}{until})"
        yield Text.assemble(("Problem", "bold red"), f" {when}: {one_line(str(problem)).rstrip('.')}.")


def _channels(status: Status, now: datetime) -> Iterator[RenderableType]:
    table = Table("Channel", "State", "Last sent", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Waiting", justify="right")
    for channel in status.channels:
        last = clock(channel.last_success, now) if channel.last_success else "never"
        table.add_row(Text(one_line(channel.name)), _state(channel.state), last, f"{channel.waiting:,}")
    yield table
    if not status.pushing:
        yield Text("Nothing is sending to the channels now; `wiredesk collect` and the bot do.")
    elif any(channel.state is State.NOT_STARTED for channel in status.channels):
        yield Text("The channels in the settings have changed; restart `wiredesk collect` or the bot.")


def _state(state: State) -> Text:
    return Text(state, "bold red" if state.is_fault else "green" if state is State.OK else "dim")


def _notes(source: SourceStatus, now: datetime, *, collecting: bool) -> Iterator[str]:
    if source.detail:
        yield source.detail + (f"; it is next asked at {clock(source.retry_at, now)}" if source.retry_at else "")
    if source.spent_today is not None and source.state is not State.OFF:
        yield f"at most ${source.spent_today:.2f} spent today, of ${source.daily_cap:.2f}"
    if source.stream:
        yield str(source.stream) if collecting and not source.state.is_fault else f"when last read, {source.stream}"
    if source.terms:
        yield source.terms
    for gap in source.gaps:
        yield f"gap from {clock(gap.since, now)} to {clock(gap.until, now) if gap.until else 'now'} ({gap.reason})"

"""What every part of the app shares: the way to the database, and what is known of the reader."""

import asyncio
import functools
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from textual.widget import Widget
from textual.worker import Worker

from engine import Attention, Lane, Reader, ReadOptions, Remembered, Settings, WiredeskError
from tui.wording import paragraphs

P = ParamSpec("P")
W = TypeVar("W", bound=Widget)

ERROR_SECONDS = 10


@dataclass(frozen=True)
class Archive:
    """Files that are read into a database of their own, apart from live data."""

    title: str
    files: tuple[Path, ...]
    reading: ReadOptions | None = None
    notice: str = ""
    keeps_marks: bool = True


@dataclass
class Backroom:
    database: Path
    settings: Settings
    archive: Archive | None = None
    remembered: Remembered = field(default_factory=Remembered)
    attention: Attention = field(default_factory=lambda: Attention(None, time.time()))

    def __post_init__(self) -> None:
        """One lane for each kind of work, so that nothing brief waits behind something long."""
        opener = functools.partial(Reader, self.database, self.settings, archive=self.archive is not None)
        self._lanes: list[Lane] = []

        def lane() -> Lane:
            self._lanes.append(Lane(opener))
            return self._lanes[-1]

        self.quick = lane()  # marks, moves and pages that are already ranked
        self.ranking = lane()  # the page that was asked for, and then those near it
        self.background = lane()  # the page on screen, as posts arrive
        self.beats = lane()  # the other beats' pages
        self.posts = lane()  # the chosen story's
        self.summaries = lane()
        self.counting = lane()  # the timeline, the status line and surges

    async def recall(self) -> None:
        if (archive := self.archive) and archive.keeps_marks:
            await self.quick.write(lambda reader: reader.marks.load_for(archive.files))
        self.remembered = await self.quick.read(lambda reader: reader.marks.remembered())
        self.attention = Attention(self.remembered.last_looked, time.time())

    async def remember(self) -> None:
        self.remembered.last_looked = self.attention.last_active
        await self.quick.write(lambda reader: reader.marks.remember(self.remembered))

    async def keep_marks(self) -> None:
        """Save an archive's stars and mutes, which would otherwise go with its temporary database."""
        if (archive := self.archive) and archive.keeps_marks:
            await self.quick.write(lambda reader: reader.marks.save_for(archive.files))

    async def close(self) -> None:
        await asyncio.gather(*(lane.close() for lane in self._lanes))


def tell(widget: Widget, message: str, title: str = "") -> None:
    """A passing notice, which may quote a post and so is never markup."""
    widget.notify(paragraphs(message), title=title, markup=False)


def complain(widget: Widget, message: object) -> None:
    widget.notify(paragraphs(str(message)), severity="error", timeout=ERROR_SECONDS, markup=False)


def job(
    group: str | None = None,
) -> Callable[[Callable[Concatenate[W, P], Awaitable[None]]], Callable[Concatenate[W, P], Worker[None]]]:
    """Run a widget's method as a worker, which replaces the last of its `group`. Mistakes become a notice."""

    def decorate(method: Callable[Concatenate[W, P], Awaitable[None]]) -> Callable[Concatenate[W, P], Worker[None]]:
        @functools.wraps(method)
        def start(widget: W, /, *args: P.args, **kwargs: P.kwargs) -> Worker[None]:
            async def run() -> None:
                try:
                    await method(widget, *args, **kwargs)
                except WiredeskError as error:
                    complain(widget, error)

            return widget.run_worker(run, method.__name__, group or "default", exclusive=group is not None)

        return start

    return decorate

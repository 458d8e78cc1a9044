"""What every part of the app shares: the way to the database, and what is known of the reader."""

import asyncio
import functools
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast

from textual.widget import Widget
from textual.worker import Worker

from engine import ReadOptions, Settings, WiredeskError
from engine.browse.browser import Browser, BrowserThread
from engine.browse.marks import IdleTracker, UiState
from tui.formatting import paragraphs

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
class AppContext:
    """The database's threads, the settings, and the state of the reader."""

    database: Path
    settings: Settings
    archive: Archive | None = None
    ui_state: UiState = field(default_factory=UiState)
    idle: IdleTracker = field(default_factory=lambda: IdleTracker(None, time.time()))

    def __post_init__(self) -> None:
        """Make one thread for each kind of work, so that nothing brief waits behind something long."""
        self._closers: list[Callable[[], Awaitable[None]]] = []

        def new_thread() -> BrowserThread:
            thread = Browser.thread(self.database, self.settings, archive=self.archive is not None)
            self._closers.append(thread.close)
            return thread

        self.quick = new_thread()  # marks, moves and pages that are already ranked
        self.ranking = new_thread()  # the page that was asked for, and then those near it
        self.background = new_thread()  # the page on screen, as posts arrive
        self.beats = new_thread()  # the other beats' pages
        self.posts = new_thread()  # the chosen story's
        self.facts = new_thread()  # and what they add up to
        self.summaries = new_thread()
        self.counting = new_thread()  # the timeline, the status line and surges

    async def recall(self) -> None:
        if (archive := self.archive) and archive.keeps_marks:
            await self.quick.run(lambda browser: browser.marks.load_for(archive.files))
        self.ui_state = await self.quick.read(lambda browser: browser.marks.ui_state())
        self.idle = IdleTracker(self.ui_state.last_looked, time.time())

    async def remember(self) -> None:
        self.ui_state.last_looked = self.idle.last_active
        await self.quick.run(lambda browser: browser.marks.remember(self.ui_state))

    async def keep_marks(self) -> None:
        """Save an archive's stars and mutes, which would otherwise go with its temporary database."""
        if (archive := self.archive) and archive.keeps_marks:
            await self.quick.run(lambda browser: browser.marks.save_for(archive.files))

    async def close(self) -> None:
        await asyncio.gather(*(close() for close in self._closers))


class _NamesKeys(Protocol):
    key_names: dict[str, str]


def with_keys(widget: Widget, hint: str) -> str:
    """A hint of our own, with the key in force for each `{binding_id}`. A post's words must never be given."""
    return hint.format_map(cast(_NamesKeys, widget.app).key_names)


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

"""The screen that shows an archive being read."""

import asyncio
import threading

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import ProgressBar, Static

from engine import Desk
from engine.formats.options import Rejections
from tui.app.context import AppContext, Archive, with_keys
from tui.app.drawing import plain

REDRAW = 0.1  # seconds


class _Abandoned(Exception):
    """The reader quit before the files were read."""


class Loading(Screen[None]):
    """Shows progress while an archive is imported."""

    def __init__(self, context: AppContext, archive: Archive) -> None:
        super().__init__()
        self._app_context, self._archive = context, archive
        self._progress: tuple[str, int, int | None] = ("Reading", 0, None)
        self._abandoned = threading.Event()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = plain(self._archive.title), plain(with_keys(self, "{quit} quits"))
            yield Static(id="task")
            yield ProgressBar(show_eta=False)

    def on_mount(self) -> None:
        self._redraw()
        self.set_interval(REDRAW, self._redraw)

    async def read(self) -> Rejections:
        try:
            return await asyncio.to_thread(self._import)
        finally:
            self._abandoned.set()

    def _import(self) -> Rejections:
        with Desk.open(self._app_context.database, self._app_context.settings, self._note) as desk:
            desk.import_files(self._archive.files, self._archive.reading)
            return desk.rejections

    def _note(self, task: str, done: int, total: int | None) -> None:
        if self._abandoned.is_set():
            raise _Abandoned
        self._progress = task, done, total

    def _redraw(self) -> None:
        task, done, total = self._progress
        self.query_one("#task", Static).update(plain(f"{task}…"))
        self.query_one(ProgressBar).update(total=total, progress=done)

"""Run the app from the command line."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import SAMPLE_DAY, Settings, WiredeskError
from engine.paths import database_path
from tui.app.app import WiredeskApp
from tui.app.context import AppContext, Archive
from tui.app.dialogs import DEMO

SAMPLE = Archive(
    "Sample day", (SAMPLE_DAY,), notice="Every place, person and event here is invented", keeps_marks=False
)

# Seconds. The screen waits this long for a computing thread each time it wants the interpreter, which is often.
SWITCH_INTERVAL = 0.0002
# Drawing makes cycles, and a search for them stops the screen. So make many small ones and few full ones.
GARBAGE_THRESHOLDS = (2000, 5, 250)


def open_desk(settings: Settings, search: str) -> None:
    """Open the user's own database. The demo, if it is asked for, leads back to it."""
    while _run(AppContext(database_path(), settings), search) == DEMO:
        open_demo()


def open_archive(archive: Archive, settings: Settings, search: str = "") -> None:
    with TemporaryDirectory(prefix="wiredesk-") as folder:
        _run(AppContext(Path(folder, "archive.db"), settings, archive), search)


def open_demo() -> None:
    open_archive(SAMPLE, demo_settings())


def demo_settings() -> Settings:
    return Settings(watch=("ferry", "libraries", "strike"), sources=())


def tune_interpreter() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()  # the modules, which no search need go through again
    gc.set_threshold(*GARBAGE_THRESHOLDS)


def _run(context: AppContext, search: str) -> str | None:
    tune_interpreter()
    logging.getLogger("wiredesk").addHandler(logging.NullHandler())  # the status line tells of the sources
    app = WiredeskApp(context, search)
    for name in ("SIGTERM", "SIGHUP"):  # a closed window must not leave an archive's database behind
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: _stop(app))
    result = app.run()
    if isinstance(result, WiredeskError):
        raise result
    if app.return_code:
        sys.exit(app.return_code)
    return result


def _stop(app: WiredeskApp) -> None:
    with suppress(RuntimeError):  # it has stopped already
        asyncio.get_running_loop().call_soon_threadsafe(app.exit)

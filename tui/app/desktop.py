"""The ways out of the terminal: the clipboard and the browser."""

import asyncio
import os
import sys
import webbrowser
from contextlib import suppress

import pyperclip
from textual.widget import Widget

from engine.formats.fields import web_address
from tui.app.context import complain, tell


async def copy(widget: Widget, text: str, title: str, shown: str | None = None) -> None:
    """Copy text by both the terminal and the system, since either may be missing. The notice allows copying by hand."""
    widget.app.copy_to_clipboard(text)
    tell(widget, shown or text, title)
    with suppress(pyperclip.PyperclipException, OSError):
        await asyncio.to_thread(pyperclip.copy, text)


async def open_link(widget: Widget, address: str) -> None:
    if web_address(address) is None:
        complain(widget, "That is not an http or https address, so it was not opened.")
    elif _has_browser() and await asyncio.to_thread(webbrowser.open, address):
        tell(widget, address, "Opened in the browser")
    else:
        await copy(widget, address, "No browser here, so the link was copied")


def _has_browser() -> bool:
    """Whether a link can be opened.

    Without a desktop, `webbrowser` would start a text browser on the terminal that the app is using.
    """
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))

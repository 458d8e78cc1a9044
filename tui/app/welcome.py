"""The first run's question."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Static

from tui.app.dialogs import QUERY_HINT, Ask

DEMO = "demo"  # the app's result when the reader asks for it


class Welcome(Ask):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f2", "demo", "Demo")]

    def __init__(self, watch: Callable[[str], Awaitable[None]]) -> None:
        super().__init__("Welcome to Wiredesk", f"{QUERY_HINT}\nEsc starts with the news feeds alone.", watch)

    def preamble(self) -> ComposeResult:
        yield Static("Wiredesk collects public posts on the beats you watch, and ranks the stories in them.")
        yield Button("Look at an invented sample day first (F2)", compact=True)
        yield Static("[b]What would you like to watch?[/b] It is sent to your sources as a search.")

    def on_button_pressed(self) -> None:
        self.action_demo()

    def action_demo(self) -> None:
        self.app.exit(DEMO)

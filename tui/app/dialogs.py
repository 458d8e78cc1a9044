"""Boxes that open over the desk: a question, the first run's question, or something to read."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from engine import WiredeskError
from engine.text.display import one_line
from tui.app.context import job, with_keys

QUERY_HINT = 'flood  #tag  "a phrase"  from:user  lang:fr  evac*  -sport\nA space means and; a comma means or.'

DEMO = "demo"  # the app's result when the reader asks for it


class Ask(ModalScreen[None]):
    """A question. It stays open, with the reason, until `accept` takes the answer without an error."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(
        self, question: str, hint: str, accept: Callable[[str], Awaitable[None]], value: str = "", *, waiting: str = ""
    ) -> None:
        super().__init__()
        self._waiting = waiting  # said in place of the hint, while an answer that takes time is being accepted
        self._question, self._hint, self._accept, self._value = question, hint, accept, value

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = self._question
            box.border_subtitle = "Enter accepts · Esc cancels"
            yield from self.preamble()
            yield Input(self._value)
            yield Static(Content(self._hint), id="hint")

    def preamble(self) -> ComposeResult:
        return ()

    @job("answer")
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._waiting:
            self.query_one("#hint", Static).update(Content(self._waiting))
        try:
            await self._accept(event.value.strip())
        except WiredeskError as error:
            self.query_one("#hint", Static).update(Content.styled(one_line(str(error)), "$text-error"))
        else:
            if self.is_active:
                self.dismiss()


class Sheet(ModalScreen[None]):
    """Something to read, over the desk. `keys` is a hint for `with_keys`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close", id="close")]

    def __init__(self, title: str, body: Widget, keys: str = "") -> None:
        super().__init__()
        self._body = body
        body.add_class("dialog", "sheet")
        body.border_title = title
        body.border_subtitle = Content(with_keys(self, " · ".join(filter(None, [keys, "{close} closes"]))))

    def compose(self) -> ComposeResult:
        yield self._body


class Welcome(Ask):
    """The first run's question."""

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

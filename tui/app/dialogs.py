"""Boxes that open over the desk: a question, or something to read."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from engine import WiredeskError, one_line
from tui.app.backroom import job

QUERY_HINT = 'flood  #tag  "a phrase"  from:user  lang:fr  evac*  -sport\nA space means and; a comma means or.'


class Ask(ModalScreen[None]):
    """Stays open, with the reason, until `accept` takes the answer without an error."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, question: str, hint: str, accept: Callable[[str], Awaitable[None]], value: str = "") -> None:
        super().__init__()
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
        try:
            await self._accept(event.value.strip())
        except WiredeskError as error:
            self.query_one("#hint", Static).update(Content.styled(one_line(str(error)), "$text-error"))
        else:
            if self.is_active:
                self.dismiss()


class Sheet(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]

    def __init__(self, title: str, body: Widget, keys: str = "") -> None:
        super().__init__()
        self._body = body
        body.add_class("dialog", "sheet")
        body.border_title = title
        body.border_subtitle = " · ".join(filter(None, [keys, "Esc closes"]))

    def compose(self) -> ComposeResult:
        yield self._body

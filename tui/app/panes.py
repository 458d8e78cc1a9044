"""Moving between the desk's panes. A narrow terminal shows two at a time: the lists, or the story."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen

PANES = ("beats", "stories", "brief", "posts")
WIDE = 120  # columns, from which all four fit


class Panes(Screen[None]):
    AUTO_FOCUS = "#stories"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "pane(1)", "Next pane", show=False, priority=True),
        Binding("left,h", "pane(-1)", "Previous pane", show=False, priority=True),
        Binding("tab", "pane(1, True)", "Next pane, going round", show=False),
        Binding("shift+tab", "pane(-1, True)", "Previous pane, going round", show=False),
    ]

    @property
    def is_reading(self) -> bool:
        return self.has_class("-reading")

    def action_pane(self, step: int, wrap: bool = False) -> None:
        panes = [name for name in PANES if name != "brief" or self.query_one("#brief").display]
        here = self.focused and self.focused.id
        index = (panes.index(here) if here in panes else 1) + step
        self.action_go_to(panes[index % len(panes) if wrap else min(max(index, 0), len(panes) - 1)])

    def action_go_to(self, pane: str) -> None:
        self.set_class(pane in PANES[2:], "-reading")
        self.set_focus(self.query_one(f"#{pane}"), scroll_visible=False)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            self.set_class(event.widget.id in PANES[2:], "-reading")

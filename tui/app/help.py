"""The list of keys, made from the bindings themselves."""

from collections.abc import Iterator

from textual.binding import Binding, BindingType
from textual.content import Content

from tui.app.beats import BeatList
from tui.app.briefing import BriefingScreen
from tui.app.drawing import heading, plain
from tui.app.main_screen import MOVE_BINDINGS, PANE_BINDINGS
from tui.app.post_rows import PostRows
from tui.app.rows import Row, Rows
from tui.app.sources import SourceRows
from tui.app.stories import Stories

KEY_CELLS = 18
LEGEND = "• unread   ★ starred   ● new   ▲ growing   ▽ fading   ▁▃█ posts over time"


class Help(Rows[Row]):
    """The keys, by where they work."""

    def on_mount(self) -> None:
        sections = {
            "Time and search": MOVE_BINDINGS,
            "Stories": Stories.BINDINGS,
            "Any headline or post": PostRows.BINDINGS,
            "In the briefing": BriefingScreen.BINDINGS,
            "In the beats": BeatList.BINDINGS,
            "In the sources": SourceRows.BINDINGS,
            "Moving": [*Rows.BINDINGS, *PANE_BINDINGS],
            "Anywhere": self.app.BINDINGS,
        }
        self.show([Row(Content(LEGEND)), *(row for section in sections.items() for row in self._rows(*section))])

    def draw(self, item: Row) -> Row:
        return item

    def _rows(self, title: str, bindings: list[BindingType]) -> Iterator[Row]:
        for n, binding in enumerate(binding for binding in bindings if isinstance(binding, Binding)):
            keys = "  ".join(map(self.app.get_key_display, Binding.make_bindings([binding])))
            gutter = Content.styled(keys.ljust(KEY_CELLS), "bold $text-primary")
            yield Row(plain(binding.tooltip or binding.description), gutter, heading=heading(title if n == 0 else ""))

"""The list of the keys in force, made from the bindings themselves."""

from collections.abc import Iterator, Sequence

from textual.binding import Binding, BindingType
from textual.content import Content

from tui.app.beats import BeatList
from tui.app.briefing import BriefingScreen
from tui.app.drawing import MUTED, heading, plain
from tui.app.keys import Keymap, bindings_of, owners
from tui.app.main_screen import MOVE_BINDINGS, PANE_BINDINGS
from tui.app.post_rows import PostRows
from tui.app.rows import Row, Rows
from tui.app.stories import Stories

KEY_CELLS = 16
LEGEND = (
    "• unread   ★ starred   ● new   ▲ growing   ▽ fading   ▁▃█ posts over time\n"
    "To change a key, give the id on its right under [keys] in the settings."
)


class Help(Rows[Row]):
    """The keys, by where they work."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self._keymap = keymap

    def on_mount(self) -> None:
        sections: dict[str, list[BindingType]] = {
            "Time and search": MOVE_BINDINGS,
            "Stories": Stories.BINDINGS,
            "Any headline or post": PostRows.BINDINGS,
            "In the briefing": BriefingScreen.BINDINGS,
            "In the beats": BeatList.BINDINGS,
            "Moving": [*Rows.BINDINGS, *PANE_BINDINGS],
            "Anywhere": self.app.BINDINGS,
        }
        listed = [binding for bindings in sections.values() for binding in bindings]
        for owner in owners():
            if rest := [each for each in bindings_of(owner) if each.id and each not in listed]:
                place = owner.__module__.rpartition(".")[2].removesuffix("_screen").replace("_", " ")
                sections.setdefault(f"In the {place}", []).extend(rest)
        self.show([Row(Content(LEGEND)), *(row for section in sections.items() for row in self._rows(*section))])

    def draw(self, item: Row) -> Row:
        return item

    def _rows(self, title: str, bindings: Sequence[BindingType]) -> Iterator[Row]:
        for n, binding in enumerate(binding for binding in bindings if isinstance(binding, Binding)):
            keys = "".join(f"{key}  " for key in self._keymap.in_force(binding))
            yield Row(
                plain(binding.tooltip or binding.description),
                Content.styled(keys.ljust(KEY_CELLS), "bold $text-primary"),
                Content.styled(f" {binding.id or ''}", MUTED),
                heading(title if n == 0 else ""),
            )

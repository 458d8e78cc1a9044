"""A list of rows that wrap, and how one row is laid out. Only those in view are drawn, so its length costs nothing."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

from tui.app.context import with_keys

POINTER = Content.styled("▌", "$text-primary")  # so that the cursor does not rest on colour alone
CUT_SHORT = "… {choose} shows all"

T = TypeVar("T")

DRAWN_KEPT = 500  # rows


class Row(NamedTuple):
    """What one item of a list looks like."""

    body: Content
    gutter: Content = Content()  # to the left of the body, which hangs from it
    aside: Content = Content()  # to its right
    heading: Content = Content()  # above, and no part of the cursor
    spaced: bool = False  # a blank line follows
    most_lines: int | None = None

    def lines(self, widget: Widget, width: int, cursor: Style | None) -> list[Strip]:
        """Lay the row out. `cursor` is its style when the cursor is on it."""
        style = widget.visual_style if cursor is None else cursor

        def wrapped(content: Content, width: int, style: Style = style) -> list[Strip]:
            return Visual.to_strips(widget, content, width, None, style, pad=True) if content and width > 0 else []

        left, right = _widest(self.gutter), _widest(self.aside) + 1
        middle = max(width - 1 - left - right, 2)
        body = wrapped(self.body, middle)
        if self.most_lines and len(body) > self.most_lines:
            body[self.most_lines - 1 :] = wrapped(Content.styled(with_keys(widget, CUT_SHORT), "dim"), middle)
        columns = [(left, wrapped(self.gutter, left)), (middle, body), (right, wrapped(self.aside, right))]
        height = max(len(column) for _, column in columns)
        columns.insert(0, (1, [] if cursor is None else wrapped(POINTER, 1) * height))
        lines = [
            Strip.join(column[y] if y < len(column) else Strip.blank(w, style.rich_style) for w, column in columns)
            for y in range(height)
        ]
        return wrapped(self.heading, width, widget.visual_style) + lines + ([Strip([])] if self.spaced else [])


def _widest(content: Content) -> int:
    return max(line.cell_length for line in content.split(allow_blank=True))


class Rows(ScrollView, Generic[T], can_focus=True):
    """A virtual list. It scrolls by rows and not by lines: `scroll_y` is the index of the top one."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False, id="down"),
        Binding("up,k", "move(-1)", "Up", show=False, id="up"),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False, id="page_down"),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False, id="page_up"),
        Binding("home,g", "first", "Top", show=False, id="top"),
        Binding("end,G", "last", "Bottom", show=False, id="bottom"),
        Binding("enter", "choose", "Open", show=False, id="choose"),
    ]
    keeps_cursor_shown: ClassVar[bool] = False  # even when another pane has the focus

    class Moved(Message):
        """The reader moved the cursor, from one item to another."""

        def __init__(self, rows: "Rows[T]", left: object) -> None:
            super().__init__()
            self.rows, self.left = rows, left

        @property
        def control(self) -> ScrollView:
            return self.rows

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.placeholder = ""  # shown when there are no items
        self._drawn: LRUCache[tuple[int, bool, int], tuple[T, list[Strip]]] = LRUCache(DRAWN_KEPT)
        self._view: list[tuple[int | None, Strip]] = []

    def draw(self, item: T) -> Row:
        raise NotImplementedError

    def identify(self, item: T) -> Hashable:
        """What stays the same when an item is brought up to date."""
        return item

    def action_choose(self) -> None:
        """Act on enter, or a double click."""

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    def show(self, items: Sequence[T], placeholder: str = "") -> None:
        """Show other items, from the top."""
        self.placeholder = placeholder
        self._place(items, 0, 0)

    def update(self, items: Sequence[T]) -> None:
        """Show the same items as they are now. The cursor stays on its item, and as far from the top of the view."""
        wanted = None if self.current is None else self.identify(self.current)
        found = (index for index, item in enumerate(items) if self.identify(item) == wanted)
        cursor = next(found, min(self.cursor, max(len(items) - 1, 0)))
        self._place(items, cursor, self.top + cursor - self.cursor)

    def redraw(self) -> None:
        """Draw everything again, for when `draw` would now give other rows for the same items."""
        self._drawn.clear()
        self._place(self.items, self.cursor, self.top)

    def move_to(self, index: int) -> None:
        if not self.items:
            return
        left, self.cursor = self.current, min(max(index, 0), len(self.items) - 1)
        self._scroll_to_row(min(max(self.top, self._top_showing(self.cursor)), self.cursor))
        self.refresh()
        self.post_message(self.Moved(self, left))

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(len({index for index, _ in self._view}) - 1, 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y < len(self._view) and (index := self._view[offset.y][0]) is not None:
            self.move_to(index)
            if event.chain == 2:
                self.action_choose()

    def on_resize(self) -> None:
        self._place(self.items, self.cursor, self.top)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._view = []
        if not self.items:
            message = Row(Content.styled(self.placeholder, "dim"))
            self._view = [(None, line) for line in message.lines(self, self._width, None)]
        for index in range(self.top, len(self.items)):
            if len(self._view) >= self.size.height:
                break
            self._view += [(index, line) for line in self._lines(index)]
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._view[y][1] if y < len(self._view) else Strip([])
        return line.adjust_cell_length(self._width, self.visual_style.rich_style)

    @property
    def _width(self) -> int:
        return self.scrollable_content_region.width

    def _place(self, items: Sequence[T], cursor: int, top: int) -> None:
        self.items, self.cursor = items, cursor
        self._scroll_to_row(top)
        self.refresh()
        self.call_after_refresh(self._measure)  # it draws the last rows, which the reader need not wait for

    def _scroll_to_row(self, top: int) -> None:
        self.scroll_target_y = self.scroll_y = min(top, self._measure()) if top > 0 else 0

    def _measure(self) -> int:
        """Size the scroll bar, and return the furthest row that can be at the top."""
        furthest = self._top_showing(len(self.items) - 1) if self.items else 0
        self.virtual_size = Size(0, self.scrollable_content_region.height + furthest)
        return furthest

    def _top_showing(self, index: int) -> int:
        """The highest top row with which a row is still wholly in view."""
        if not self.size.height:  # the pane is hidden
            return index
        room = self.size.height - len(self._lines(index))
        while index and (room := room - len(self._lines(index - 1))) >= 0:
            index -= 1
        return index

    def _lines(self, index: int) -> list[Strip]:
        item, is_current = self.items[index], index == self.cursor and (self.has_focus or self.keeps_cursor_shown)
        key = id(item), is_current, self._width  # the cache holds the item too, so its id stays its own
        if key not in self._drawn:
            cursor = self.get_visual_style("rows--cursor") if is_current else None
            self._drawn[key] = item, self.draw(item).lines(self, self._width, cursor)
        return self._drawn[key][1]

"""One row of a list, and how it is laid out in terminal cells."""

from typing import NamedTuple

from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

POINTER = Content.styled("▌", "$text-primary")  # so that the cursor does not rest on colour alone
CUT_SHORT = Content.styled("… Enter shows all", "dim")


class Row(NamedTuple):
    body: Content
    gutter: Content = Content()  # to the left of the body, which hangs from it
    aside: Content = Content()  # to its right
    heading: Content = Content()  # above, and no part of the cursor
    spaced: bool = False  # a blank line follows
    most_lines: int | None = None

    def lines(self, widget: Widget, width: int, cursor: Style | None) -> list[Strip]:
        """`cursor` is its style when the cursor is on it."""
        style = widget.visual_style if cursor is None else cursor

        def wrapped(content: Content, width: int, style: Style = style) -> list[Strip]:
            return Visual.to_strips(widget, content, width, None, style, pad=True) if content and width > 0 else []

        left, right = _widest(self.gutter), _widest(self.aside) + 1
        middle = max(width - 1 - left - right, 2)
        body = wrapped(self.body, middle)
        if self.most_lines and len(body) > self.most_lines:
            body[self.most_lines - 1 :] = wrapped(CUT_SHORT, middle)
        columns = [(left, wrapped(self.gutter, left)), (middle, body), (right, wrapped(self.aside, right))]
        height = max(len(column) for _, column in columns)
        columns.insert(0, (1, [] if cursor is None else wrapped(POINTER, 1) * height))
        lines = [
            Strip.join(column[y] if y < len(column) else Strip.blank(w, style.rich_style) for w, column in columns)
            for y in range(height)
        ]
        return wrapped(self.heading, width, widget.visual_style) + lines + [Strip([])] * self.spaced


def _widest(content: Content) -> int:
    return max(line.cell_length for line in content.split(allow_blank=True))

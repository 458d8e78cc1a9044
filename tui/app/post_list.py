"""The posts of a story or search, with copies folded."""

from collections.abc import Hashable
from datetime import datetime

from engine import Clippings, Fold, Order, Post, counted
from tui.app.backroom import tell
from tui.app.drawing import post_row
from tui.app.post_rows import PostRows
from tui.app.row import Row

EARLIEST = "earliest we collected"


class PostList(PostRows[Fold]):
    def __init__(self) -> None:
        super().__init__("posts")
        self.border_title = "Posts"
        self.clippings: Clippings | None = None
        self.order = Order.RANK
        self.day: datetime | None = None  # the date that goes without saying
        self._earliest: Fold | None = None

    @property
    def post(self) -> Post | None:
        return self.current.post if self.current else None

    def draw(self, item: Fold) -> Row:
        return post_row(item, self.day, EARLIEST if item is self._earliest else "")

    def identify(self, item: Fold) -> Hashable:
        return item.post.source, item.post.id

    def wait(self, message: str) -> None:
        self.clippings, self.border_title = None, "Posts"
        self.show((), message)

    def present(self, clippings: Clippings) -> None:
        """Show posts, or bring them up to date."""
        self.clippings = clippings
        self._earliest = clippings.earliest if clippings.whole else None
        self.placeholder = "No posts."
        self.update(clippings.folds[self.order])
        count = counted(len(clippings.posts), "post")
        self.border_title = f"{count} · {self.order}" if clippings.whole else f"The newest {count} · reading on…"

    def reorder(self, order: Order) -> None:
        self.order = order
        if self.clippings:
            self.show(())
            self.present(self.clippings)

    def go_to_earliest(self) -> None:
        if not self._earliest:
            tell(self, "None of these posts has a time that can be relied on.")
            return
        self.reorder(Order.OLDEST)
        self.move_to(self.items.index(self._earliest))

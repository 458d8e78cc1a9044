"""The ranked stories. A search puts one more row above them, which stands for all of its posts."""

from collections.abc import Hashable

from textual.content import Content

from engine import UNRANKED, Entry, Post
from tui.app.drawing import MUTED, plain, stacked, story_row
from tui.app.post_rows import PostRows
from tui.app.row import Row
from tui.app.story_pane import Subject


class StoryList(PostRows[Subject]):
    keeps_cursor_shown = True

    @property
    def entries(self) -> list[Entry]:
        return [item for item in self.items if isinstance(item, Entry)]

    @property
    def entry(self) -> Entry | None:
        return self.current if isinstance(self.current, Entry) else None

    @property
    def post(self) -> Post | None:
        return self.entry.story.headline.lead if self.entry else None

    @property
    def picture(self) -> str | None:
        return self.entry.story.image if self.entry else None

    @property
    def is_in_rank_order(self) -> bool:
        ranks = [entry.story.rank for entry in self.entries]
        return UNRANKED not in ranks and ranks == sorted(ranks)

    def draw(self, item: Subject) -> Row:
        if isinstance(item, Entry):
            return story_row(item)
        return Row(
            stacked(plain("All matching posts", "bold"), plain("Enter reads them, and s summarizes them", MUTED)),
            Content("    "),
            spaced=True,
        )

    def identify(self, item: Subject) -> Hashable:
        return item.key if isinstance(item, Entry) else "posts"

    def action_choose(self) -> None:
        self.call_later(self.run_action, "screen.pane(1)")

"""The stories and authors that are muted."""

from collections.abc import Callable

from textual.content import Content

from engine import Entry, Mark, Reader
from tui.app.backroom import Backroom, job
from tui.app.drawing import MUTED, NAME, dotted, plain
from tui.app.row import Row
from tui.app.rows import Rows
from tui.wording import byline


class MutedList(Rows[Entry | str]):
    def __init__(self, backroom: Backroom, on_unmute: Callable[[], object]) -> None:
        super().__init__()
        self._backroom, self._on_unmute = backroom, on_unmute
        self.placeholder = "Reading…"

    @job()
    async def on_mount(self) -> None:
        await self._backroom.quick.read(lambda _: None)  # after any mute that is still being written
        self.show(await self._backroom.summaries.read(_muted), "Nothing is muted. m mutes a story, and M an author.")

    def draw(self, item: Entry | str) -> Row:
        if isinstance(item, Entry):
            return Row(plain(item.story.headline.text), Content.styled("Story   ", MUTED))
        network, _, handle = item.partition(":")
        return Row(dotted(plain(byline(handle), NAME), network), Content.styled("Author  ", MUTED))

    def action_choose(self) -> None:
        if item := self.current:
            self.update([other for other in self.items if other is not item])
            unmuted = self._backroom.quick.write(lambda reader: _unmute(reader, item))
            unmuted.add_done_callback(lambda _: self._on_unmute())


def _muted(reader: Reader) -> list[Entry | str]:
    return [*reader.whole_stories(reader.marks.stories(Mark.MUTE)), *reader.marks.muted_authors()]


def _unmute(reader: Reader, item: Entry | str) -> None:
    if isinstance(item, Entry):
        reader.marks.set_story(Mark.MUTE, item.number, False)
    else:
        reader.marks.unmute_author(item)

"""The stories and authors that are muted."""

from collections.abc import Callable

from textual.content import Content

from engine.browse.browser import Browser
from engine.browse.pages import ListedStory
from engine.store.marks import Mark
from tui.app.context import AppContext, job, with_keys
from tui.app.drawing import MUTED, NAME, dotted, plain
from tui.app.rows import Row, Rows
from tui.formatting import byline


class MutedList(Rows[ListedStory | str]):
    """The muted stories and authors. Enter unmutes one."""

    def __init__(self, context: AppContext, on_unmute: Callable[[], object]) -> None:
        super().__init__()
        self._app_context, self._on_unmute = context, on_unmute
        self.placeholder = "Reading…"

    @job()
    async def on_mount(self) -> None:
        await self._app_context.quick.read(lambda _: None)  # after any mute that is still being written
        hint = with_keys(self, "Nothing is muted. {mute_story} mutes a story, and {mute_author} an author.")
        self.show(await self._app_context.summaries.read(_muted), hint)

    def draw(self, item: ListedStory | str) -> Row:
        if isinstance(item, ListedStory):
            return Row(plain(item.story.headline.text), Content.styled("Story   ", MUTED))
        network, _, handle = item.partition(":")
        return Row(dotted(plain(byline(handle), NAME), network), Content.styled("Author  ", MUTED))

    def action_choose(self) -> None:
        if item := self.current:
            self.update([other for other in self.items if other is not item])
            unmuted = self._app_context.quick.run(lambda browser: _unmute(browser, item))
            unmuted.add_done_callback(lambda _: self._on_unmute())


def _muted(browser: Browser) -> list[ListedStory | str]:
    return [*browser.whole_stories(browser.marks.stories(Mark.MUTE)), *browser.marks.muted_authors()]


def _unmute(browser: Browser, item: ListedStory | str) -> None:
    if isinstance(item, ListedStory):
        browser.marks.set_story(Mark.MUTE, item.number, False)
    else:
        browser.marks.unmute_author(item)

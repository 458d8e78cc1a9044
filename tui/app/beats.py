"""The watched queries, each with its count of unread stories in the period on screen."""

import asyncio
from collections.abc import Hashable
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from engine import Query
from engine.browse.browser import Browser
from engine.browse.pages import StoryPage
from engine.browse.scope import Scope
from engine.store.marks import Mark
from engine.watchlist import parse_stored
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.drawing import MUTED, heading, plain
from tui.app.rows import Row, Rows
from tui.app.summary import SummaryScreen

COUNT_AFTER = 0.6  # seconds in one period, so that those passed through are not ranked for every beat


class Beat(NamedTuple):
    """A watched query, or one of the two fixed rows above them."""

    name: str
    query: Query = Query()
    starred: bool = False


EVERYTHING, STARRED = Beat("All stories"), Beat("★ Starred", starred=True)


class BeatList(Rows[Beat]):
    """The beats, each with its count of unread stories."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x,delete", "remove", "Remove beat", tooltip="Stop watching the beat; its posts stay", id="remove"),
        Binding("s", "summarize", "Summarize", tooltip="Summarize the beat's posts of this period", id="summarize"),
    ]
    keeps_cursor_shown = True

    class Chosen(Message):
        def __init__(self, beat: Beat) -> None:
            super().__init__()
            self.beat = beat

    def __init__(self, context: AppContext) -> None:
        super().__init__("beats")
        self.border_title, self.border_subtitle = "Beats", Content(with_keys(self, "{add_beat} adds"))
        self._app_context = context
        self._scope = Scope()
        self._pages: dict[Beat, StoryPage] = {}
        self.counts: dict[Beat, int] = {}

    def draw(self, item: Beat) -> Row:
        count = self.counts.get(item)
        aside = Content.styled(f" {count}", MUTED if item.starred else "bold $text-accent") if count else Content()
        return Row(plain(item.name), aside=aside, heading=heading("Watching" if self.items.index(item) == 2 else ""))

    def identify(self, item: Beat) -> Hashable:
        return item.name, bool(item.query)

    async def load(self) -> None:
        watched = await self._app_context.quick.read(lambda browser: browser.wire.watching())
        beats = [EVERYTHING, STARRED, *(Beat(text, parse_stored(text)) for text in watched)]
        if beats != self.items:
            before = self.current
            self.update(beats)
            self.redraw()
            if before and before != self.current:
                self.move_to(0)

    async def add(self, text: str) -> None:
        if not text:
            return
        query = await self._app_context.quick.run(lambda browser: browser.wire.watch(text))
        for caution in query.cautions:
            tell(self, caution)
        await self.load()
        self.move_to(next((n for n, beat in enumerate(self.items) if beat.query == query), self.cursor))

    def point_at(self, scope: Scope) -> None:
        """Follow the desk to wherever other keys have taken it."""
        shown = Query() if scope.starred else scope.query, scope.starred
        self.cursor = next((n for n, beat in enumerate(self.items) if beat[1:] == shown), self.cursor)
        self.refresh()

    @job("count")
    async def count_beside(self, page: StoryPage) -> None:
        """Take the page on screen for its own beat, and rank the others for the same period."""
        if not page.scope.about(Query()).is_same(self._scope.about(Query())):
            self._pages.clear()
        self._scope = page.scope
        self._pages |= {beat: page for beat in self.items if beat[1:] == (page.scope.query, False)}
        await self.recount()
        await asyncio.sleep(COUNT_AFTER)
        await self._rank([beat for beat in self.items if beat not in self._pages])

    async def catch_up(self) -> None:
        """Count again, since the database has changed."""
        await self.load()
        if self._pages:
            await self._rank([beat for beat in self.items if beat.query != self._scope.query])

    async def recount(self) -> None:
        """Count unread stories from the pages already ranked, since only marks have changed."""
        counts = await self._app_context.quick.read(partial(_counts, pages=dict(self._pages)))
        if counts != self.counts:
            self.counts = counts
            self.redraw()

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if self.current:
            self.post_message(self.Chosen(self.current))

    def action_choose(self) -> None:
        self.move_to(self.cursor)
        self.call_later(self.run_action, "screen.pane(1)")

    def action_summarize(self) -> None:
        if self.current and not self.current.starred:
            self.app.push_screen(SummaryScreen(self._app_context, self._scope.about(self.current.query)))

    @job()
    async def action_remove(self) -> None:
        if self.current and self.current.query:
            name = self.current.name
            await self._app_context.quick.run(lambda browser: browser.wire.unwatch(name))
            tell(self, f"No longer watching {name}. Its posts stay.")
            await self.load()

    async def _rank(self, beats: list[Beat]) -> None:
        scope = self._scope
        for beat in beats:
            if not beat.starred:
                page = await self._app_context.beats.read(partial(Browser.page, scope=scope.about(beat.query)))
                if not scope.is_same(self._scope):
                    return
                self._pages[beat] = page
                await self.recount()


def _counts(browser: Browser, pages: dict[Beat, StoryPage]) -> dict[Beat, int]:
    unread = {beat: sum(entry.unread for entry in browser.marked(page)) for beat, page in pages.items()}
    return unread | {STARRED: len(browser.marks.stories(Mark.STAR))}

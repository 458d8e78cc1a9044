"""The story list beside the chosen story: fetches pages, and keeps the two in step."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from engine import Clippings, Entry, Page, Reader, Scope, WiredeskError, counted, one_line
from tui.app.backroom import Backroom, job
from tui.app.rows import Rows
from tui.app.story_list import StoryList
from tui.app.story_pane import StoryPane, Subject

NEARBY = 8  # slots on each side that are ranked before they are asked for
PREFETCH_AFTER = 0.5  # seconds, which are left to the story on screen


class Stories(Horizontal):
    class Marked(Message):
        """Stories have been read, starred or muted."""

    class Ranked(Message):
        def __init__(self, page: Page) -> None:
            super().__init__()
            self.page = page

    def __init__(self, backroom: Backroom) -> None:
        super().__init__()
        self.backroom = backroom
        self.list = StoryList("stories")
        self.pane = StoryPane(backroom)
        self.scope = Scope()
        self.is_search = False
        self._ranked = asyncio.Event()
        self.set_aside: str | None = None  # the story just marked unread, which leaving it must not undo
        self._arrived: set[str] = set()  # since the list was last in rank order

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.pane

    @property
    def is_ranking(self) -> bool:
        return not self._ranked.is_set()

    def show(self, scope: Scope, *, is_search: bool) -> None:
        self.scope, self.is_search = scope, is_search
        self._ranked.clear()
        self._arrived.clear()
        self._fetch(scope)

    async def catch_up(self) -> None:
        """Bring the list up to date. Nothing in it moves unless the reader is away."""
        await self._ranked.wait()
        scope, shown = self.scope, self.list.entries
        held = () if self.backroom.attention.is_away(time.time()) else shown
        page = await self.backroom.background.read(lambda reader: reader.page(scope, held))
        entries, marked_as = page.entries, None
        while marked_as is not self.list.items:  # the reader goes on marking meanwhile
            marked_as = self.list.items
            entries = await self.backroom.quick.read(lambda reader: reader.marked(page))
        if self.scope is not scope or self.is_ranking or _keys(self.list.entries) != _keys(shown):
            await self.catch_up()
            return
        self._arrived |= set(_keys(entries)) - set(_keys(shown))
        self.present(entries)
        self.post_message(self.Ranked(page))

    def present(self, entries: Sequence[Entry], glimpse: Clippings | None = None) -> None:
        rows: list[Subject] = [self.scope, *entries] if self.is_search else list(entries)
        self.list.placeholder = self._why_empty()
        self.list.update(rows)
        self.pane.open(self.list.current or (self.scope if self.scope.is_ranked else None), glimpse)
        self._write_titles()

    def rerank(self) -> None:
        self._arrived.clear()
        self.present(sorted((e for e in self.list.entries if e.story.rank), key=lambda entry: entry.story.rank))
        self.list.move_to(self.list.cursor)

    @job()
    async def mark_read(self, entries: Sequence[Entry], read: bool = True) -> None:
        if keys := {entry.key for entry in entries if entry.unread == read}:
            self.present([replace(e, unread=not read) if e.key in keys else e for e in self.list.entries])
            await self.backroom.quick.write(lambda reader: reader.marks.set_read(entries, read))
            self.post_message(self.Marked())

    @on(Rows.Moved, "#stories")
    def _read_story(self, event: Rows.Moved) -> None:
        self.pane.open(self.list.current)
        seen = [item for item in (event.left, self.list.current) if isinstance(item, Entry)]
        self.mark_read([entry for entry in seen if entry.key != self.set_aside])
        if event.left is not self.list.current:
            self.set_aside = None

    @job("page")
    async def _fetch(self, scope: Scope) -> None:
        try:
            page = await self._page(scope)
        except WiredeskError as error:
            self._ranked.set()
            self.list.show((), one_line(str(error)))
            return
        self._ranked.set()
        if not self.is_search:
            self.list.show(())
        self.present(page.entries)
        self.post_message(self.Ranked(page))
        if not self.is_search:
            await self._prefetch(scope)

    async def _page(self, scope: Scope) -> Page:
        """Meanwhile, show a search's newest posts, or else that the stories are on their way."""
        if self.is_search:
            glimpse = await self.backroom.posts.read(lambda reader: reader.glimpse(scope))
            self.list.show(())
            self.present((), glimpse)
        if page := await self.backroom.quick.read(lambda reader: reader.stored_page(scope)):
            return page
        if not self.is_search:
            self.list.show((), "Ranking the stories… A long or busy period takes a while.")
            self.pane.open(None)
            self._write_titles()
        return await self.backroom.ranking.read(lambda reader: reader.page(scope))

    async def _prefetch(self, scope: Scope) -> None:
        """On the ranking lane and never cut short, so that stepping onto a slot being ranked does not start again."""
        await asyncio.sleep(PREFETCH_AFTER)
        for nearby in await self.backroom.ranking.read(lambda reader: reader.nearby(scope, NEARBY)):
            await self.backroom.ranking.write(partial(Reader.page, scope=nearby))

    def _write_titles(self) -> None:
        entries, scope = self.list.entries, self.scope
        name = "Starred" if scope.starred else "Stories" + f" by {scope.method}" * (scope.method != "tracker")
        unread = sum(entry.unread for entry in entries)
        self.list.border_title = name + (" · ranking…" if self.is_ranking else f" · {unread} unread" * bool(unread))
        arrived = sum(entry.unread and entry.key in self._arrived for entry in entries)
        notes = [counted(arrived, "new story", "new stories")] * bool(arrived)
        self.list.border_subtitle = " · ".join(notes + ["r puts them in order"] * (not self.list.is_in_rank_order))

    def _why_empty(self) -> str:
        if not self.scope.is_ranked:
            return "Nothing here. Space stars a story, and the starred stories make your briefing."
        if self.scope.method != "tracker":
            return f"The {self.scope.method} method finds no story here. It needs hashtags and many posts; w goes back."
        if self.scope.period or self.backroom.archive:
            return (
                "No story in this period: too few posts, or none that read as news.\n\n"
                "[ and ] step to other slots, 2 takes a whole day, and 0 everything."
            )
        return (
            "No stories yet. They appear here as posts arrive.\n\na adds a beat, and ! shows how the sources are doing."
        )


def _keys(entries: Sequence[Entry]) -> list[str]:
    return [entry.key for entry in entries]

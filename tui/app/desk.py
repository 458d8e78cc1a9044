"""The main screen: holds the scope, and tells each part when that or the database changes."""

import asyncio
from collections.abc import Callable

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Footer, Static

from engine import DAY, HOUR, Reader, Rejections, Scope
from tui.app.backroom import Backroom, job
from tui.app.beats import Beats
from tui.app.breaking import Banner
from tui.app.drawing import dotted, plain
from tui.app.live import follow
from tui.app.panes import Panes
from tui.app.status import StatusLine
from tui.app.story_actions import WorkingStories
from tui.app.timeline import Timeline
from tui.wording import period_title

Change = Callable[[Reader, Scope], Scope | None]

_LATEST = {HOUR: "Latest hour", DAY: "Latest day"}


class DeskScreen(Panes):
    def __init__(self, backroom: Backroom, rejections: Rejections) -> None:
        super().__init__()
        self.backroom = backroom
        self.scope = Scope(latest=None if backroom.archive else HOUR)
        self.before_search: Scope | None = None  # where Esc goes back to
        self.masthead = Static(id="masthead")
        self.timeline = Timeline(backroom)
        self.beats = Beats(backroom)
        self.stories = WorkingStories(backroom)
        self.status = StatusLine(backroom, rejections)
        self.banner = Banner(backroom)
        self._moving = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield self.masthead
        yield self.timeline
        yield self.banner
        with Horizontal():
            yield self.beats
            yield self.stories
        yield self.status
        yield Footer(compact=True, show_command_palette=False)

    async def move(self, change: Change, *, searching: bool | None = None) -> bool:
        """Go where `change` leads from here, if anywhere. Moves are made in turn, so none is lost to a quick hand.

        `searching` begins or ends a detour, from which Esc returns.
        """
        async with self._moving:
            here = self.scope
            arrival = await self.backroom.quick.read(lambda r: (there := change(r, here)) and _arrive(r, there))
            if not arrival:
                return False
            self.scope, title = arrival
            if searching is not None:
                self.before_search = (self.before_search or here) if searching else None
            is_search = self.before_search is not None and self.scope.is_ranked
            self._write_masthead(title, is_search)
            self.stories.show(self.scope, is_search=is_search)
            self.timeline.show(self.scope)
            if not self.before_search and self.focused is not self.beats:
                self.beats.point_at(self.scope)
            return True

    @job()
    async def go(self, change: Change, *, searching: bool | None = None) -> None:
        await self.move(change, searching=searching)

    async def follow(self, stamp: object) -> None:
        parts = self.banner, self, self.stories.pane, self.beats
        await follow(self.backroom, self.status, stamp, *(part.catch_up for part in parts))

    async def catch_up(self) -> None:
        async with self._moving:
            here = self.scope
            self.scope, title = await self.backroom.quick.read(lambda reader: _arrive(reader, here))
            self._write_masthead(title, self.stories.is_search)
            self.timeline.show(self.scope, changed=True)
        await self.stories.catch_up()

    @on(WorkingStories.Ranked)
    def _count_beats(self, event: WorkingStories.Ranked) -> None:
        if not self.before_search and event.page.scope.is_ranked:
            self.beats.count_beside(event.page)

    @on(Beats.Chosen)
    def _show_beat(self, event: Beats.Chosen) -> None:
        beat, origin = event.beat, self.before_search
        self.go(lambda _, here: (origin or here).about(beat.query, starred=beat.starred), searching=False)

    @on(WorkingStories.Marked)
    @job()
    async def _recount(self, event: WorkingStories.Marked) -> None:
        await self.backroom.keep_marks()
        await self.beats.recount()
        if isinstance(event, WorkingStories.AuthorsChanged):
            await asyncio.gather(self.catch_up(), self.stories.pane.catch_up(), self.beats.catch_up())

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.is_reading and (entry := self.stories.list.entry):
            self.stories.mark_read([entry])

    def _write_masthead(self, period: str, is_search: bool) -> None:
        scope, archive = self.scope, self.backroom.archive
        subject = "Starred" if scope.starred else f"Story {scope.story}" if scope.story else str(scope.query)
        parts = dotted(
            plain(archive.title if archive else "", "bold"),
            plain("Search: " * is_search + subject, "bold $text-accent"),
            plain(_LATEST.get(scope.latest or 0, ""), "bold") if scope.is_ranked else "",
            plain(period) if scope.is_ranked and (scope.period or not scope.latest) else "",
            "Esc goes back" if self.before_search else "",
        )
        self.masthead.update(Content.assemble((" WIREDESK ", "bold reverse $text-primary"), " ", parts), layout=False)


def _arrive(reader: Reader, scope: Scope) -> tuple[Scope, str]:
    scope = reader.calendar.resolve(scope)
    return scope, period_title(scope.period or reader.calendar.extent())

"""The main screen: holds the scope, and tells each part when that or the database changes."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Static

from engine import Period, Query
from engine.browse.browser import Browser
from engine.browse.scope import Scope
from engine.formats.options import Rejections
from engine.stories.view import STORY_METHODS
from engine.times import DAY, HOUR
from tui.app.beats import BeatList
from tui.app.breaking import Banner
from tui.app.chart import VolumeChart
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.dialogs import QUERY_HINT, Ask, Sheet
from tui.app.drawing import dotted, plain
from tui.app.live import follow
from tui.app.sources import SourceRows
from tui.app.status import StatusLine
from tui.app.stories import Stories
from tui.app.summary import SummaryScreen
from tui.formatting import period_title

ScopeChange = Callable[[Browser, Scope], Scope | None]

_LATEST = {HOUR: "Latest hour", DAY: "Latest day"}


PANES = ("beats", "stories", "brief", "posts")
WIDE = 120  # columns, from which all four fit
TIME_HINT = "14:30 on the day shown, 2026-03-09 14:30, or 2h for two hours ago."

PANE_BINDINGS: list[BindingType] = [
    Binding("right,l", "pane(1)", "Next pane", show=False, priority=True, id="next_pane"),
    Binding("left,h", "pane(-1)", "Previous pane", show=False, priority=True, id="previous_pane"),
    Binding("tab", "pane(1, True)", "Next pane, going round", show=False, id="cycle_panes"),
    Binding("shift+tab", "pane(-1, True)", "Previous pane, going round", show=False, id="cycle_panes_back"),
]
MOVE_BINDINGS: list[BindingType] = [
    Binding("left_square_bracket", "step(False)", "Prev", tooltip="The slot before", id="previous_slot"),
    Binding("right_square_bracket", "step(True)", "Next", tooltip="The slot after", id="next_slot"),
    Binding("t", "jump", "Time", show=False, tooltip="Jump to a time", id="jump"),
    Binding("1", f"latest({HOUR})", "Hour", show=False, tooltip="The latest hour, followed live", id="latest_hour"),
    Binding("2", f"latest({DAY})", "Day", show=False, tooltip="The latest 24 hours, followed live", id="latest_day"),
    Binding("3", "since_last_look", "Since", show=False, tooltip="Since I last looked", id="since_last_look"),
    Binding("0", "latest(None)", "All time", show=False, tooltip="All time", id="all_time"),
    Binding(
        "slash,ctrl+f",
        "search",
        "Search",
        tooltip="Search all posts and stories, or open a story by its id",
        id="search",
    ),
    Binding(
        "S", "summarize_query", "Summarize…", show=False, tooltip="Summarize a hashtag or query", id="summarize_query"
    ),
    Binding("a", "add_beat", "Add beat", show=False, tooltip="Add a beat to watch", id="add_beat"),
    Binding(
        "n", "breaking", "Breaking", show=False, tooltip="Open the breaking story, and show the next", id="breaking"
    ),
    Binding(
        "w",
        "next_method",
        "Method",
        show=False,
        tooltip="Switch between the tracker and the paper's method",
        id="method",
    ),
    Binding(
        "exclamation_mark",
        "sources",
        "Sources",
        show=False,
        tooltip="Sources, or a file's rejected records",
        id="status",
    ),
    Binding("E", "edit_sources", "Edit sources", show=False, tooltip="Add or remove sources", id="sources"),
    Binding("z", "zoom", "Zoom", tooltip="Fill the screen with the story or its posts, or stop", id="zoom"),
    Binding("escape", "back", "Back", show=False, tooltip="Back to the stories, or out of a search", id="back"),
]


class MainScreen(Screen[None]):
    """The beats, the stories and the chosen story. A narrow terminal shows either the two lists or the story."""

    AUTO_FOCUS = "#stories"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [*PANE_BINDINGS, *MOVE_BINDINGS]

    def __init__(self, context: AppContext, rejections: Rejections) -> None:
        super().__init__()
        self.context = context
        self.scope = Scope(latest=None if context.archive else HOUR)
        self.before_search: Scope | None = None  # where Esc goes back to
        self.masthead = Static(id="masthead")
        self.timeline = VolumeChart(context)
        self.beats = BeatList(context)
        self.stories = Stories(context)
        self.status = StatusLine(context, rejections)
        self.banner = Banner(context)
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

    async def move(self, change: ScopeChange, *, searching: bool | None = None) -> bool:
        """Go where `change` leads from here, if anywhere. Moves are made in turn, so none is lost to a quick hand.

        `searching` begins or ends a detour, from which Esc returns.
        """
        async with self._moving:
            here = self.scope
            arrival = await self.context.quick.read(lambda r: (there := change(r, here)) and _arrive(r, there))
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
    async def go(self, change: ScopeChange, *, searching: bool | None = None) -> None:
        await self.move(change, searching=searching)

    async def follow(self, stamp: object) -> None:
        parts = self.banner, self, self.stories.pane, self.beats
        await follow(self.context, self.status, stamp, *(part.catch_up for part in parts))

    async def catch_up(self) -> None:
        async with self._moving:
            here = self.scope
            self.scope, title = await self.context.quick.read(lambda browser: _arrive(browser, here))
            self._write_masthead(title, self.stories.is_search)
            self.timeline.show(self.scope, changed=True)
        await self.stories.catch_up()

    @on(Stories.Ranked)
    def _count_beats(self, event: Stories.Ranked) -> None:
        if not self.before_search and event.page.scope.is_ranked:
            self.beats.count_beside(event.page)

    @on(BeatList.Chosen)
    def _show_beat(self, event: BeatList.Chosen) -> None:
        beat, origin = event.beat, self.before_search
        self.go(lambda _, here: (origin or here).about(beat.query, starred=beat.starred), searching=False)

    @on(Stories.Marked)
    @job()
    async def _recount(self, event: Stories.Marked) -> None:
        await self.context.keep_marks()
        await self.beats.recount()
        if isinstance(event, Stories.AuthorsChanged):
            await asyncio.gather(self.catch_up(), self.stories.pane.catch_up(), self.beats.catch_up())

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            self._lay_out_for(event.widget.id)
        if self.is_reading and (entry := self.stories.list.entry):
            self.stories.mark_read([entry])

    def _write_masthead(self, period: str, is_search: bool) -> None:
        scope, archive = self.scope, self.context.archive
        subject = "Starred" if scope.starred else f"Story {scope.story}" if scope.story else str(scope.query)
        parts = dotted(
            plain(archive.title if archive else "", "bold"),
            plain(("Search: " if is_search else "") + subject, "bold $text-accent"),
            plain(_LATEST.get(scope.latest or 0, ""), "bold") if scope.is_ranked else "",
            plain(period) if scope.is_ranked and (scope.period or not scope.latest) else "",
            with_keys(self, "{back} goes back") if self.before_search else "",
        )
        self.masthead.update(Content.assemble((" WIREDESK ", "bold reverse $text-primary"), " ", parts), layout=False)

    @job("follow")
    async def start(self, text: str) -> None:
        stamp = await self.context.quick.read(Browser.stamp)
        await self.beats.load()
        await self.beats.recount()
        await (self.search(text) if text else self.move(lambda _, here: here))
        await (self.status.check() if self.context.archive else self.follow(stamp))

    async def search(self, text: str) -> None:
        """Search for a query, or for the story with this id. No text ends the search."""
        if text:
            await self.move(lambda browser, here: browser.find(text, here.method), searching=True)
        elif origin := self.before_search:
            await self.move(lambda *_: origin, searching=False)
        self.action_go_to("stories")

    @job()
    async def search_for(self, text: str) -> None:
        await self.search(text)

    def action_search(self) -> None:
        typed = str(self.scope.query) if self.before_search else ""
        self.app.push_screen(Ask("Search", f"{QUERY_HINT} A story's id opens it.", self.search, typed))

    def action_back(self) -> None:
        if not self.is_reading:
            self.banner.dismiss()
        if self.focused is self.stories.list:
            self.search_for("")
        else:
            self.action_go_to("stories")

    @job()
    async def action_step(self, forward: bool) -> None:
        if not await self.move(lambda browser, here: browser.calendar.step(here, forward=forward)):
            self.app.clear_notifications()
            tell(
                self,
                with_keys(
                    self, "No later posts. {latest_hour} follows the latest hour." if forward else "No earlier posts."
                ),
            )

    def action_latest(self, seconds: int | None) -> None:
        self.go(lambda _, here: here.during(latest=seconds))

    def action_since_last_look(self) -> None:
        if since := self.context.idle.last_looked:
            self.go(lambda _, here: here.during(Period(since)))
        else:
            hint = "This is your first look. After you quit or step away, {since_last_look} shows what you missed."
            tell(self, with_keys(self, hint))

    def action_jump(self) -> None:
        async def jump(text: str) -> None:
            await self.move(lambda browser, here: here.during(browser.calendar.slot_named(text, here.period)))

        self.app.push_screen(Ask("Jump to a time", TIME_HINT, jump))

    @on(VolumeChart.Chosen)
    def _jump_to_click(self, event: VolumeChart.Chosen) -> None:
        self.go(lambda browser, here: here.during(browser.calendar.slot_of(event.moment)))

    def action_summarize_query(self) -> None:
        async def summarize(text: str) -> None:
            scope = Scope(Query.parse(text), latest=None if self.context.archive else DAY)
            self.app.switch_screen(SummaryScreen(self.context, scope))

        self.app.push_screen(Ask("Summarize a hashtag or query", QUERY_HINT, summarize, str(self.scope.query)))

    def action_add_beat(self) -> None:
        typed = str(self.scope.query) if self.before_search else ""
        self.app.push_screen(Ask("Watch a beat", QUERY_HINT, self.beats.add, typed))

    def action_breaking(self) -> None:
        if news := self.banner.take():
            self.search_for(news.story.id)
        else:
            hint = "Nothing has broken on a watched beat since the desk was opened. {add_beat} adds a beat."
            tell(self, with_keys(self, hint))

    def action_next_method(self) -> None:
        method = STORY_METHODS[(STORY_METHODS.index(self.scope.method) + 1) % len(STORY_METHODS)]
        self.go(lambda _, here: replace(here, method=method))

    def action_sources(self) -> None:
        self.status.show_details()

    def action_edit_sources(self) -> None:
        if self.context.archive:
            tell(self, "Files and the demo have no sources. Start `wiredesk` alone to change yours.")
        else:
            self.app.push_screen(
                Sheet("Sources in use", SourceRows(self.context), "{add_source} adds · {remove} removes")
            )

    @property
    def is_reading(self) -> bool:
        return self.has_class("-reading")

    def action_pane(self, step: int, wrap: bool = False) -> None:
        panes = [name for name in PANES if name != "brief" or self.stories.pane.has_story]
        here = self.focused and self.focused.id
        index = (panes.index(here) if here in panes else 1) + step
        self.action_go_to(panes[index % len(panes) if wrap else min(max(index, 0), len(panes) - 1)])

    def action_go_to(self, pane: str) -> None:
        self._lay_out_for(pane)
        self.set_focus(self.query_one(f"#{pane}"), scroll_visible=False)

    def action_zoom(self) -> None:
        if self.has_class("-zoomed"):
            self.remove_class("-zoomed")
        elif self.stories.pane.subject:
            if not self.is_reading:
                self.action_go_to("brief" if self.stories.pane.has_story else "posts")
            self.add_class("-zoomed")

    def _lay_out_for(self, pane: str | None) -> None:
        """Give the room to the pane that has the focus. Going back to the lists ends a zoom."""
        is_reading = pane in PANES[2:]
        self.set_class(is_reading, "-reading")
        self.set_class(pane == "posts", "-in-posts")
        if not is_reading:
            self.remove_class("-zoomed")


def _arrive(browser: Browser, scope: Scope) -> tuple[Scope, str]:
    scope = browser.calendar.resolve(scope)
    return scope, period_title(scope.period or browser.calendar.extent())

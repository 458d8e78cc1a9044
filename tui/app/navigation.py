"""The keys that take the desk elsewhere: through time, to a search, or to a story by its id."""

from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType

from engine import DAY, HOUR, STORY_METHODS, Period, Query, Reader, Scope
from tui.app.backroom import job, tell
from tui.app.desk import DeskScreen
from tui.app.dialogs import QUERY_HINT, Ask
from tui.app.summary import SummaryScreen
from tui.app.timeline import Timeline

TIME_HINT = "14:30 on the day shown, 2026-03-09 14:30, or 2h for two hours ago."


class MainScreen(DeskScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left_square_bracket", "step(False)", "Prev", key_display="[", tooltip="The slot before"),
        Binding("right_square_bracket", "step(True)", "Next", key_display="]", tooltip="The slot after"),
        Binding("t", "jump", "Time", show=False, tooltip="Jump to a time"),
        Binding("1", f"latest({HOUR})", "Hour", show=False, tooltip="The latest hour, followed live"),
        Binding("2", f"latest({DAY})", "Day", show=False, tooltip="The latest 24 hours, followed live"),
        Binding("3", "since_last_look", "Since", show=False, tooltip="Since I last looked"),
        Binding("0", "latest(None)", "All time", show=False, tooltip="All time"),
        Binding("slash,ctrl+f", "search", "Search", tooltip="Search all posts and stories, or open a story by its id"),
        Binding("S", "summarize_query", "Summarize…", show=False, tooltip="Summarize a hashtag or query"),
        Binding("a", "add_beat", "Add beat", show=False, tooltip="Add a beat to watch"),
        Binding("n", "breaking", "Breaking", show=False, tooltip="Open the latest breaking story"),
        Binding("w", "next_method", "Method", show=False, tooltip="Switch between the tracker and the paper's method"),
        Binding("exclamation_mark", "sources", "Sources", show=False, tooltip="Sources, or a file's rejected records"),
        Binding("escape", "back", "Back", show=False, tooltip="Back to the stories, or out of a search"),
    ]

    @job("follow")
    async def start(self, text: str) -> None:
        stamp = await self.backroom.quick.read(Reader.stamp)
        await self.beats.load()
        await self.beats.recount()
        await (self.search(text) if text else self.move(lambda _, here: here))
        await (self.status.check() if self.backroom.archive else self.follow(stamp))

    async def search(self, text: str) -> None:
        """For a query, or for the story with this id. No text ends the search."""
        if text:
            await self.move(lambda reader, here: reader.find(text, here.method), searching=True)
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
        self.banner.display = False
        if self.focused is self.stories.list:
            self.search_for("")
        else:
            self.action_go_to("stories")

    @job()
    async def action_step(self, forward: bool) -> None:
        if not await self.move(lambda reader, here: reader.calendar.step(here, forward=forward)):
            self.app.clear_notifications()
            tell(self, "No later posts. 1 follows the latest hour." if forward else "No earlier posts.")

    def action_latest(self, seconds: int | None) -> None:
        self.go(lambda _, here: here.during(latest=seconds))

    def action_since_last_look(self) -> None:
        if since := self.backroom.attention.last_looked:
            self.go(lambda _, here: here.during(Period(since)))
        else:
            tell(self, "This is your first look. After you quit or step away, 3 shows what you missed.")

    def action_jump(self) -> None:
        async def jump(text: str) -> None:
            await self.move(lambda reader, here: here.during(reader.calendar.slot_named(text, here.period)))

        self.app.push_screen(Ask("Jump to a time", TIME_HINT, jump))

    @on(Timeline.Chosen)
    def _jump_to_click(self, event: Timeline.Chosen) -> None:
        self.go(lambda reader, here: here.during(reader.calendar.slot_of(event.moment)))

    def action_summarize_query(self) -> None:
        async def summarize(text: str) -> None:
            scope = Scope(Query.parse(text), latest=None if self.backroom.archive else DAY)
            self.app.switch_screen(SummaryScreen(self.backroom, scope))

        self.app.push_screen(Ask("Summarize a hashtag or query", QUERY_HINT, summarize, str(self.scope.query)))

    def action_add_beat(self) -> None:
        typed = str(self.scope.query) if self.before_search else ""
        self.app.push_screen(Ask("Watch a beat", QUERY_HINT, self.beats.add, typed))

    def action_breaking(self) -> None:
        if story := self.banner.story:
            self.banner.display = False
            self.app.clear_notifications()
            self.search_for(story.id)
        else:
            tell(self, "No story has broken since the desk was opened.")

    def action_next_method(self) -> None:
        method = STORY_METHODS[(STORY_METHODS.index(self.scope.method) + 1) % len(STORY_METHODS)]
        self.go(lambda _, here: replace(here, method=method))

    def action_sources(self) -> None:
        self.status.show_details()

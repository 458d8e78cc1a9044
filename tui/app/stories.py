"""The ranked stories beside the chosen one: fetch pages, keep the two in step, and star, mute and brief."""

import asyncio
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message

from engine import Post, WiredeskError
from engine.browse.browser import Browser
from engine.browse.pages import UNRANKED, ListedStory, StoryPage
from engine.browse.scope import Scope
from engine.store.marks import Mark
from engine.stories.view import STORY_METHODS
from engine.text.display import counted, one_line
from tui.app.briefing import BriefingScreen, copy_briefing, save_briefing
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.dialogs import Sheet
from tui.app.drawing import MUTED, plain, stacked, story_row
from tui.app.muted import MutedList
from tui.app.post_rows import PostRows
from tui.app.rows import Row, Rows
from tui.app.story_pane import LoadedParts, Shown, StoryPane
from tui.app.summary import SummaryScreen
from tui.formatting import byline

NEARBY = 8  # slots on each side that are ranked before they are asked for
PREFETCH_AFTER = 0.5  # seconds, which are left to the story on screen


class StoryList(PostRows[Shown]):
    """The ranked stories. A search puts one more row above them, which stands for all of its posts."""

    keeps_cursor_shown = True

    @property
    def entries(self) -> list[ListedStory]:
        return [item for item in self.items if isinstance(item, ListedStory)]

    @property
    def entry(self) -> ListedStory | None:
        return self.current if isinstance(self.current, ListedStory) else None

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

    def draw(self, item: Shown) -> Row:
        if isinstance(item, ListedStory):
            return story_row(item)
        hint = with_keys(self, "{choose} reads them, and {summarize} summarizes them")
        return Row(
            stacked(plain("All matching posts", "bold"), plain(hint, MUTED)),
            Content("    "),
            spaced=True,
        )

    def identify(self, item: Shown) -> Hashable:
        return item.key if isinstance(item, ListedStory) else "posts"

    def action_choose(self) -> None:
        self.call_later(self.run_action, "screen.pane(1)")


class Stories(Horizontal):
    """The story list and the story pane, with the keys that star, mute, mark, summarize and brief."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "s", "summarize", "Summary", tooltip="Summarize the story or search, with its keyphrases", id="summarize"
        ),
        Binding(
            "f", "earliest", "First", tooltip="Who posted it first? Go to the earliest we collected", id="earliest"
        ),
        Binding("space,asterisk", "star", "Star", tooltip="Star the story for the briefing, or unstar it", id="star"),
        Binding("L", "languages", "Languages", show=False, tooltip="The story in its other languages", id="languages"),
        Binding("v", "order", "Order", show=False, tooltip="Order the posts by rank, oldest or newest", id="order"),
        Binding(
            "r", "rerank", "Re-rank", show=False, tooltip="Put stories that have arrived in rank order", id="rerank"
        ),
        Binding("u", "toggle_read", "Unread", show=False, tooltip="Mark the story unread, or read", id="unread"),
        Binding("R", "read_all", "All read", show=False, tooltip="Mark all of these stories read", id="read_all"),
        Binding("m", "mute_story", "Mute story", show=False, tooltip="Mute the story", id="mute_story"),
        Binding(
            "M",
            "mute_author",
            "Mute author",
            show=False,
            tooltip="Mute the post's author, and reposts of them",
            id="mute_author",
        ),
        Binding("U", "muted", "Muted", show=False, tooltip="List what is muted, to unmute it", id="muted"),
        Binding("b", "briefing", "Briefing", show=False, tooltip="Read and edit the briefing", id="briefing"),
        Binding(
            "Y",
            "copy_briefing",
            "Copy briefing",
            show=False,
            tooltip="Copy the starred stories as Markdown",
            id="copy_briefing",
        ),
        Binding(
            "e",
            "save_briefing",
            "Save briefing",
            show=False,
            tooltip="Save the starred stories as a page",
            id="save_briefing",
        ),
    ]

    class Marked(Message):
        """Stories have been read, starred or muted."""

    class AuthorsChanged(Marked):
        """An author was muted or trusted, or anything unmuted, so the page must be made anew."""

    class Ranked(Message):
        def __init__(self, page: StoryPage) -> None:
            super().__init__()
            self.page = page

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.list = StoryList("stories")
        self.pane = StoryPane(context)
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
        held = () if self.context.idle.is_away(time.time()) else shown
        page = await self.context.background.read(lambda browser: browser.page(scope, held))
        entries, marked_as = page.entries, None
        while marked_as is not self.list.items:  # the reader goes on marking meanwhile
            marked_as = self.list.items
            entries = await self.context.quick.read(lambda browser: browser.marked(page))
        if self.scope is not scope or self.is_ranking or _keys(self.list.entries) != _keys(shown):
            await self.catch_up()
            return
        self._arrived |= set(_keys(entries)) - set(_keys(shown))
        self.present(entries)
        self.post_message(self.Ranked(page))

    def present(self, entries: Sequence[ListedStory], at_once: LoadedParts | None = None) -> None:
        rows: list[Shown] = [self.scope, *entries] if self.is_search else list(entries)
        self.list.placeholder = with_keys(self, self._why_empty())
        self.list.update(rows)
        self.pane.open(self.list.current or (self.scope if self.scope.is_ranked else None), at_once)
        self._write_titles()

    def rerank(self) -> None:
        self._arrived.clear()
        self.present(sorted((e for e in self.list.entries if e.story.rank), key=lambda entry: entry.story.rank))
        self.list.move_to(self.list.cursor)

    @job()
    async def mark_read(self, entries: Sequence[ListedStory], read: bool = True) -> None:
        if keys := {entry.key for entry in entries if entry.unread == read}:
            self.present([replace(e, unread=not read) if e.key in keys else e for e in self.list.entries])
            await self.context.quick.run(lambda browser: browser.marks.set_read(entries, read))
            self.post_message(self.Marked())

    @on(Rows.Moved, "#stories")
    def _read_story(self, event: Rows.Moved) -> None:
        self.pane.open(self.list.current)
        seen = [item for item in (event.left, self.list.current) if isinstance(item, ListedStory)]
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

    async def _page(self, scope: Scope) -> StoryPage:
        """Get a scope's page. Meanwhile, show a search's or a large story's newest posts, or that it is coming."""
        if self.is_search:
            newest_only = await self.context.posts.read(lambda browser: browser.newest_only(scope))
            self.list.show(())
            self.present((), LoadedParts(newest_only))
        elif scope.story and (look := await self.context.posts.read(partial(Browser.first_look, subject=scope.story))):
            self.list.show(())
            self.present([look.entry], LoadedParts(look.story_posts, look.now))
            return await self.context.ranking.read(lambda browser: browser.page(scope))
        if page := await self.context.quick.read(lambda browser: browser.stored_page(scope)):
            return page
        if not self.is_search:
            self.list.show((), "Ranking the stories… A long or busy period takes a while.")
            self.pane.open(None)
            self._write_titles()
        return await self.context.ranking.read(lambda browser: browser.page(scope))

    async def _prefetch(self, scope: Scope) -> None:
        """Rank the nearby slots.

        That is never cut short, so that stepping onto one being ranked does not start again.
        """
        await asyncio.sleep(PREFETCH_AFTER)
        for nearby in await self.context.ranking.read(lambda browser: browser.nearby(scope, NEARBY)):
            await self.context.ranking.run(partial(Browser.page, scope=nearby))

    def _write_titles(self) -> None:
        entries, scope = self.list.entries, self.scope
        method = f" by {scope.method}" if scope.method != STORY_METHODS[0] else ""
        name = "Starred" if scope.starred else f"Stories{method}"
        unread = sum(entry.unread for entry in entries)
        self.list.border_title = name + (
            " · ranking…" if self.is_ranking else (f" · {unread} unread" if unread else "")
        )
        arrived = sum(entry.unread and entry.key in self._arrived for entry in entries)
        notes = [counted(arrived, "new story", "new stories")] if arrived else []
        notes += [] if self.list.is_in_rank_order else [with_keys(self, "{rerank} puts them in order")]
        self.list.border_subtitle = Content(" · ".join(notes))

    def _why_empty(self) -> str:
        if not self.scope.is_ranked:
            return "Nothing here. {star} stars a story, and the starred stories make your briefing."
        if self.scope.method != STORY_METHODS[0]:
            return "The paper's method finds no story here. It needs hashtags and many posts; {method} goes back."
        if self.scope.period or self.context.archive:
            return (
                "No story in this period: too few posts, or none that read as news.\n\n"
                "{previous_slot} and {next_slot} step to other slots, {latest_day} takes a whole day, "
                "and {all_time} everything."
            )
        return (
            "No stories yet. They appear here as posts arrive.\n\n"
            "{add_beat} adds a beat, and {status} shows how the sources are doing."
        )

    def action_summarize(self) -> None:
        if subject := self.pane.subject:
            self.app.push_screen(SummaryScreen(self.context, subject))

    async def action_earliest(self) -> None:
        if self.pane.subject:
            self.pane.go_to_earliest()
            await self.run_action("screen.go_to('posts')")

    def action_languages(self) -> None:
        if self.pane.has_story:
            self.pane.show_languages()

    @job()
    async def toggle_trust(self, post: Post, done: Callable[[bool], None]) -> None:
        is_trusted = await self.context.background.run(lambda browser: browser.toggle_trust(post))
        outcome = "is trusted" if is_trusted else "is no longer trusted"
        outcome += " until these files are closed" if is_trusted and self.context.archive else ""
        tell(self, f"{byline(post.writer)} {outcome}. {with_keys(self, '{trust} undoes that.')}")
        done(is_trusted)
        self.post_message(self.AuthorsChanged())

    def action_order(self) -> None:
        self.pane.next_order()

    def action_rerank(self) -> None:
        self.rerank()

    def action_toggle_read(self) -> None:
        if entry := self.list.entry:
            self.set_aside = entry.key
            self.mark_read([entry], entry.unread)

    def action_read_all(self) -> None:
        self.mark_read(self.list.entries)

    @job()
    async def action_star(self) -> None:
        if entry := self.list.entry:
            star = not entry.starred
            self.present([replace(e, starred=star) if e.number == entry.number else e for e in self.list.entries])
            await self._mark(Mark.STAR, entry, star)

    @job()
    async def action_mute_story(self) -> None:
        if entry := self.list.entry:
            self.present([other for other in self.list.entries if other.number != entry.number])
            tell(self, f"{entry.story.headline.text}\n{with_keys(self, '{muted} brings it back.')}", "Story muted")
            await self._mark(Mark.MUTE, entry, True)

    @job()
    async def action_mute_author(self) -> None:
        focused = self.screen.focused
        if isinstance(focused, PostRows) and (post := focused.post):
            await self.context.quick.run(lambda browser: browser.marks.mute_author(post))
            tell(self, f"{byline(post.writer)} is muted. {with_keys(self, '{muted} brings them back.')}")
            self.post_message(self.AuthorsChanged())

    def action_muted(self) -> None:
        muted = MutedList(self.context, lambda: self.post_message(self.AuthorsChanged()))
        self.app.push_screen(Sheet("Muted", muted, "{choose} unmutes"))

    def action_briefing(self) -> None:
        self.app.push_screen(BriefingScreen(self.context))

    @job()
    async def action_copy_briefing(self) -> None:
        await copy_briefing(self, self.context)

    def action_save_briefing(self) -> None:
        save_briefing(self, self.context)

    async def _mark(self, mark: Mark, entry: ListedStory, on: bool) -> None:
        await self.context.quick.run(lambda browser: browser.marks.set_story(mark, entry.number, on))
        self.post_message(self.Marked())


def _keys(entries: Sequence[ListedStory]) -> list[str]:
    return [entry.key for entry in entries]

"""What the reader does with stories: star, mute, mark, summarize and brief."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine import Entry, Export, InputError, Mark, check_destination, counted, export_stories
from tui.app import outside
from tui.app.backroom import job, tell
from tui.app.dialogs import Ask, Sheet
from tui.app.muted import MutedList
from tui.app.post_rows import PostRows
from tui.app.stories import Stories
from tui.app.summary import SummaryScreen
from tui.wording import byline, local


class WorkingStories(Stories):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "summarize", "Summary", tooltip="Summarize the story or search, with its keyphrases"),
        Binding("f", "earliest", "First", tooltip="Who posted it first? Go to the earliest we collected"),
        Binding("space,asterisk", "star", "Star", tooltip="Star the story for the briefing, or unstar it"),
        Binding("v", "order", "Order", show=False, tooltip="Order the posts by rank, oldest or newest"),
        Binding("r", "rerank", "Re-rank", show=False, tooltip="Put stories that have arrived in rank order"),
        Binding("u", "toggle_read", "Unread", show=False, tooltip="Mark the story unread, or read"),
        Binding("R", "read_all", "All read", show=False, tooltip="Mark all of these stories read"),
        Binding("m", "mute_story", "Mute story", show=False, tooltip="Mute the story"),
        Binding("M", "mute_author", "Mute author", show=False, tooltip="Mute the post's author, and reposts of them"),
        Binding("U", "muted", "Muted", show=False, tooltip="List what is muted, to unmute it"),
        Binding("Y", "copy_briefing", "Copy briefing", show=False, tooltip="Copy the starred stories as Markdown"),
        Binding("e", "save_briefing", "Save briefing", show=False, tooltip="Save the starred stories as Markdown"),
    ]

    class AuthorsChanged(Stories.Marked):
        """An author was muted, or anything unmuted, so the page must be made anew."""

    def action_summarize(self) -> None:
        if subject := self.pane.subject:
            self.app.push_screen(SummaryScreen(self.backroom, subject))

    async def action_earliest(self) -> None:
        if self.pane.subject:
            self.pane.go_to_earliest()
            await self.run_action("screen.go_to('posts')")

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
            tell(self, f"{entry.story.headline.text}\nU brings it back.", "Story muted")
            await self._mark(Mark.MUTE, entry, True)

    @job()
    async def action_mute_author(self) -> None:
        focused = self.screen.focused
        if isinstance(focused, PostRows) and (post := focused.post):
            await self.backroom.quick.write(lambda reader: reader.marks.mute_author(post))
            tell(self, f"{byline(post.writer)} is muted. U brings them back.")
            self.post_message(self.AuthorsChanged())

    def action_muted(self) -> None:
        muted = MutedList(self.backroom, lambda: self.post_message(self.AuthorsChanged()))
        self.app.push_screen(Sheet("Muted", muted, "Enter unmutes"))

    @job()
    async def action_copy_briefing(self) -> None:
        briefing, size = await self._briefing()
        await outside.copy(self, await asyncio.to_thread("".join, briefing), "Briefing copied", f"{size}, as Markdown.")

    def action_save_briefing(self) -> None:
        async def save(name: str) -> None:
            path = await asyncio.to_thread(_new_file, name)
            briefing, size = await self._briefing()
            await asyncio.to_thread(briefing.save, path)
            tell(self, f"{size} in {path}", "Briefing saved")

        name = f"briefing-{local(datetime.now(UTC)):%Y-%m-%d-%H%M}.md"
        self.app.push_screen(Ask("Save the briefing as", "The starred stories, as Markdown.", save, name))

    async def _mark(self, mark: Mark, entry: Entry, on: bool) -> None:
        await self.backroom.quick.write(lambda reader: reader.marks.set_story(mark, entry.number, on))
        self.post_message(self.Marked())

    async def _briefing(self) -> tuple[Export, str]:
        await self.backroom.quick.read(lambda _: None)  # after any star that is still being written
        if not (stories := await self.backroom.summaries.read(lambda reader: reader.briefing())):
            raise InputError("A briefing is made of starred stories; star some with Space.")
        return export_stories(stories, "markdown", "Briefing"), counted(len(stories), "story", "stories")


def _new_file(name: str) -> Path:
    try:
        path = Path(name).expanduser().absolute()
        check_destination(path, overwrite=False, remedy="choose another name")
    except (OSError, RuntimeError, ValueError):
        raise InputError("That cannot be a file's name; choose another.") from None
    return path

"""The briefing of the starred stories: read it, add or drop a line, write a note, and copy or save it."""

import asyncio
from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Static

from engine import InputError, Post, export_briefing
from engine.briefing.models import NOTE, BriefedStory, Briefing, Line, Section
from engine.export.documents import BRIEFING_FORMATS, format_of
from engine.export.lines import source_marks, source_name
from engine.outputs import check_destination
from engine.text.display import counted
from engine.times import local
from tui.app import desktop
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.dialogs import Ask
from tui.app.drawing import MUTED, NAME, dotted, heading, plain, stacked
from tui.app.post_rows import PostRows
from tui.app.rows import Row
from tui.formatting import clock, story_facts

NONE_STARRED = "A briefing is made of starred stories; star some with {star}."
CHECK_SECONDS = 5  # between looks for a quoted post that has been deleted


class BriefingRow(NamedTuple):
    """A line in its story, with the title of the section that it begins."""

    story: BriefedStory
    line: Line
    title: str = ""


class BriefingRows(PostRows[BriefingRow]):
    """The lines of a briefing, each marked as in it or left out."""

    @property
    def post(self) -> Post | None:
        return self.current.line.post if self.current else None

    def identify(self, item: BriefingRow) -> Hashable:
        return item.story.id, item.line.key

    def draw(self, item: BriefingRow) -> Row:
        story, line, title = item
        if line is story.headline:
            note = (
                Content(" ").join([plain(NOTE, "bold $text-warning"), plain(story.note)]) if story.note else Content()
            )
            body = stacked(_words(line, story.first_at, "bold"), plain(story_facts(story), MUTED), note)
            return Row(body, Content.styled(" ★  ", "$text-warning"), heading=heading(title))
        gutter = Content.styled("[x] ", "$text-success") if line.is_shown else Content.styled("[ ] ", MUTED)
        return Row(_words(line, story.first_at, "" if line.is_shown else MUTED), gutter, heading=heading(title))


class BriefingScreen(Screen[None]):
    """The briefing as it will be sent, with the keys that edit it."""

    CSS_PATH = "briefing.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Back", id="close"),
        Binding("space,x", "toggle_line", "Add/drop", tooltip="Drop the line, or add it", id="add_or_drop_line"),
        Binding("a", "toggle_all", "All lines", tooltip="Show or hide the story's other lines", id="all_lines"),
        Binding("n", "note", "Note", tooltip="Write a note on the story", id="note"),
        Binding("Y", "copy", "Copy", tooltip="Copy the briefing as Markdown", id="copy_briefing"),
        Binding("e", "save", "Save", tooltip="Save the briefing as a web page or Markdown", id="save_briefing"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._app_context = context
        self.briefing = Briefing()
        self.rows = BriefingRows()
        self._summary = Static("Briefing", id="summary")
        self._opened: set[str] = set()  # the stories whose every line is listed
        self._dropped: set[str] = set()  # these lines stay listed, so that the same key brings them back

    def compose(self) -> ComposeResult:
        yield self._summary
        yield self.rows
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.rows.show((), "Reading the starred stories…")
        self._read()
        self.set_interval(CHECK_SECONDS, self._check)

    @job()
    async def action_toggle_line(self) -> None:
        if row := self.rows.current:
            key, is_shown = row.line.key, not row.line.is_shown
            changed = row.story.showing(key, is_shown)
            if not changed.headline.is_shown and row.line is row.story.headline:
                raise InputError("A story needs a headline; add another line first, or unstar the story.")
            self._dropped.add(key)
            self._change(changed)
            await self._app_context.quick.run(lambda browser: browser.briefing.set_line(key, is_shown))

    def action_toggle_all(self) -> None:
        if row := self.rows.current:
            self._opened ^= {row.story.id}
            self._present(self.briefing)

    def action_note(self) -> None:
        if not (row := self.rows.current):
            return

        async def write(text: str) -> None:
            await self._app_context.quick.run(lambda browser: browser.briefing.set_note(row.story.id, text))
            for story in self.briefing.stories:
                if story.id == row.story.id:
                    self._change(replace(story, note=text))

        hint = "It stands under the headline, marked as yours. An empty note removes it."
        self.app.push_screen(Ask("Your note on this story", hint, write, row.story.note))

    @job()
    async def action_copy(self) -> None:
        await copy_briefing(self, self._app_context)

    def action_save(self) -> None:
        save_briefing(self, self._app_context)

    @job("briefing")
    async def _read(self) -> None:
        briefing = await _current(self._app_context)
        self.rows.placeholder = with_keys(self, NONE_STARRED)
        self._present(briefing)

    @job("check")
    async def _check(self) -> None:
        shown = self.briefing
        if await self._app_context.quick.read(lambda browser: browser.briefing.quotes_a_deleted_post(shown)):
            self._present(Briefing())
            self.rows.placeholder = "A post was deleted. Reading the starred stories again…"
            self._read()

    def _change(self, changed: BriefedStory) -> None:
        self._present(Briefing(tuple(changed if each.id == changed.id else each for each in self.briefing.stories)))

    def _present(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._summary.update(dotted(plain("Briefing", "bold"), briefing.size))
        self.rows.update([row for place, story in enumerate(briefing.stories, 1) for row in self._rows(story, place)])

    def _rows(self, story: BriefedStory, place: int) -> Iterator[BriefingRow]:
        left_out = sum(not line.is_shown for line in story.lines)
        yield BriefingRow(
            story,
            story.headline,
            f"━━ Story {place}" + (f" · {counted(left_out, 'line')} left out" if left_out else ""),
        )
        for section in Section:
            lines = story.section(section, whole=True)
            listed = [line for line in lines if line.is_shown or story.id in self._opened or line.key in self._dropped]
            yield from (BriefingRow(story, line, "" if n else section) for n, line in enumerate(listed))


async def copy_briefing(widget: Widget, context: AppContext) -> None:
    briefing = await _not_empty(widget, context)
    text = "".join(export_briefing(briefing, "markdown"))
    await desktop.copy(widget, text, "Briefing copied", f"{briefing.size}, as Markdown.")


def save_briefing(widget: Widget, context: AppContext) -> None:
    """Ask for a file's name, whose ending sets the format."""

    async def save(name: str) -> None:
        path = await asyncio.to_thread(_new_file, name)
        format = format_of(path, BRIEFING_FORMATS, default="markdown")
        briefing = await _not_empty(widget, context)
        await asyncio.to_thread(export_briefing(briefing, format).save, path)
        tell(widget, f"{briefing.size} in {path}", "Briefing saved")

    name = f"briefing-{local(datetime.now(UTC)):%Y-%m-%d-%H%M}.html"
    widget.app.push_screen(
        Ask("Save the briefing as", "End the name in .html for a web page, or .md for Markdown.", save, name)
    )


async def _current(context: AppContext) -> Briefing:
    await context.quick.read(lambda _: None)  # after any star or edit that is still being written
    return await context.summaries.read(lambda browser: browser.briefing.read())


async def _not_empty(widget: Widget, context: AppContext) -> Briefing:
    if not (briefing := await _current(context)).stories:
        raise InputError(with_keys(widget, NONE_STARRED))
    return briefing


def _new_file(name: str) -> Path:
    try:
        path = Path(name).expanduser().absolute()
        check_destination(path, overwrite=False, remedy="choose another name")
    except (OSError, RuntimeError, ValueError):
        raise InputError("That cannot be a file's name; choose another.") from None
    return path


def _words(line: Line, day: datetime | None, style: str) -> Content:
    post = line.post
    source = dotted(
        plain(source_name(post), NAME),
        *source_marks(post),
        clock(post.created_at, day) if post.created_at else "",
        *(f"earlier: {figure.text}" for figure in line.earlier),
    )
    words = Content(" ").join(filter(None, [plain(line.label, "bold $text-warning"), plain(line.text, style), source]))
    return stacked(words, _words(line.correction, day, style)) if line.correction else words

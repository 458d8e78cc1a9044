"""The app: opens the desk, collects beside it, and holds the keys that work anywhere."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual import events, work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from engine import Collector, WiredeskError
from engine.formats.options import Rejections
from tui.app.context import AppContext, tell
from tui.app.dialogs import Sheet, Welcome
from tui.app.help import Help
from tui.app.keys import Keymap
from tui.app.loading import Loading
from tui.app.main_screen import MainScreen
from tui.app.post_rows import SearchFor, ToggleTrust

NEWSPRINT = Theme(
    name="wiredesk",
    primary="#5fa8d3",
    secondary="#9d8fd1",
    accent="#f2a93b",
    success="#6fbf73",
    warning="#f2c14e",
    error="#ef6461",
    foreground="#dfe3e8",
    background="#12161c",
    surface="#181d25",
    panel="#222936",
)


class WiredeskApp(App[str | WiredeskError]):
    """The terminal UI. Its result is `DEMO` if the reader asked for that, or the error that kept it from opening."""

    TITLE = "Wiredesk"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "Help", tooltip="List the keys", id="help"),
        Binding(
            "ctrl+p",
            "command_palette",
            "Commands",
            show=False,
            priority=True,
            tooltip="Every command, by name",
            id="commands",
        ),
        Binding("T", "change_theme", "Theme", show=False, tooltip="Choose a theme", id="theme"),
        Binding(
            "B", "toggle_bell", "Bell", show=False, tooltip="Turn the bell for breaking stories on or off", id="bell"
        ),
        Binding("q", "quit", "Quit", id="quit"),
    ]

    def __init__(self, context: AppContext, search: str = "") -> None:
        super().__init__()
        self.context = context
        self.desk: MainScreen | None = None
        self._search = search
        self._keys_in_force = Keymap(context.settings.keys)
        self.key_names = self._keys_in_force.names()
        self._collector: Collector | None = None
        self.scroll_sensitivity_y = 1  # lists scroll by whole rows
        self.register_theme(NEWSPRINT)
        self.theme = NEWSPRINT.name

    @work
    async def on_mount(self) -> None:
        self.set_keymap(self._keys_in_force.changes)
        try:
            await self._open()
        except WiredeskError as error:
            self.exit(error)

    async def _open(self) -> None:
        context, rejections = self.context, Rejections()
        if context.archive:
            await self.push_screen(loading := Loading(context, context.archive))
            rejections = await loading.read()
            await self.pop_screen()
        await context.recall()
        if context.ui_state.theme in self.available_themes:
            self.theme = context.ui_state.theme
        await self.push_screen(desk := MainScreen(context, rejections))
        self.desk = desk
        desk.start(self._search)
        if not context.archive:
            if not context.ui_state.welcomed and await context.quick.read(lambda browser: browser.is_new()):
                await self.push_screen_wait(Welcome(desk.beats.add))  # no source is contacted until it is answered
                context.ui_state.welcomed = True
            self._collector = await asyncio.to_thread(Collector, context.database, context.settings)
            self._collector.start()

    async def on_unmount(self) -> None:
        self.workers.cancel_all()
        if self.desk:
            self.context.ui_state.theme = self.theme
            self.context.idle.touch(time.time())
            with suppress(WiredeskError):  # the status line has said why, and it must not keep the app from closing
                await self.context.remember()
                await self.context.keep_marks()
        if self._collector:
            await asyncio.to_thread(self._collector.stop)
        await self.context.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown | events.MouseScrollDown | events.MouseScrollUp):
            self.context.idle.touch(time.time())
        await super().on_event(event)

    def on_search_for(self, message: SearchFor) -> None:
        if self.desk:
            self.desk.pop_until_active()
            self.desk.search_for(message.words.replace('"', " ").replace(",", " "))

    def on_toggle_trust(self, message: ToggleTrust) -> None:
        if self.desk:
            self.desk.stories.toggle_trust(message.post, message.done)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """Every described key that works where the reader is."""
        described = {b.binding.tooltip: b for b in screen.active_bindings.values() if b.binding.tooltip}
        for tooltip, (node, binding, *_) in described.items():
            key = f"Key: {self._keys_in_force.in_force(binding)[0]}".replace("[", "\\[")
            yield SystemCommand(tooltip, key, partial(self.run_action, binding.action, node))
        yield SystemCommand("Quit", f"Key: {self.key_names['quit']}".replace("[", "\\["), self.action_quit)

    def action_help(self) -> None:
        self.push_screen(Sheet("Keys", Help(self._keys_in_force)))

    def action_toggle_bell(self) -> None:
        ui_state = self.context.ui_state
        ui_state.bell = not ui_state.bell
        tell(self.screen, f"The bell for breaking stories is {'on' if ui_state.bell else 'off'}.")

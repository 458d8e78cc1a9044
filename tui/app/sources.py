"""The sources in use, with the keys that add and remove them."""

import asyncio
from collections.abc import Hashable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from engine import SourceList
from engine.checked import Verdict
from engine.sources.presets import languages
from engine.sources.registry import NamedSource, some_sources
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.dialogs import Ask, Sheet
from tui.app.drawing import MUTED, NAME, dotted, plain
from tui.app.rows import Row, Rows


class SourceRows(Rows[NamedSource]):
    """The sources in use."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "a",
            "add",
            "Add",
            tooltip="Add a feed, a site, a Mastodon server, an OPML list or a preset",
            id="add_source",
        ),
        Binding("x,delete", "remove", "Remove", tooltip="Remove the source; its posts stay", id="remove"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._source_list = SourceList(context.database, context.settings)
        self.placeholder = "Reading…"

    def draw(self, item: NamedSource) -> Row:
        about = (plain(part, MUTED) for part in (item.settings.kind, item.settings.place, item.origin))
        return Row(dotted(plain(item.name, NAME), *about, plain(item.settings.terms or "", "$text-warning")))

    def identify(self, item: NamedSource) -> Hashable:
        return item.id

    def on_mount(self) -> None:
        self._reload()

    def action_add(self) -> None:
        hint = (
            "The address of a feed, a site or a Mastodon server, the path of an OPML list, or a preset: "
            f"{', '.join(languages())}, or with a country, as in fr-CA."
        )
        self.app.push_screen(Ask("Add a source", hint, self._add, waiting="Trying it…"))

    @job()
    async def action_remove(self) -> None:
        if source := self.current:
            removed = await asyncio.to_thread(self._source_list.remove, source.id)
            self._reload()
            tell(self, f"Removed {some_sources(removed)}.")

    async def _add(self, what: str) -> None:
        adding = asyncio.ensure_future(asyncio.to_thread(self._source_list.add, what, files=True))
        adding.add_done_callback(lambda _: adding.cancelled() or adding.exception() or self._reload())
        addition = await asyncio.shield(adding)  # it goes on if the question is closed
        trials = sorted(addition.trials, key=lambda trial: trial.verdict is not Verdict.FAILED)
        lines = [plain(str(trial), "$text-error" if trial.verdict is Verdict.FAILED else "") for trial in trials]
        report = Content("\n").join([plain(addition.summary, "bold"), *lines])
        self.app.switch_screen(Sheet("What was found", VerticalScroll(Static(report))))

    @job("reload")
    async def _reload(self) -> None:
        self.placeholder = with_keys(self, "No source is in use. {add_source} adds one.")
        self.update(await asyncio.to_thread(self._source_list.in_use))

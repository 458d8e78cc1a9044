"""The line that says where the posts come from, and how each source is doing."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from rich.console import Group
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from engine import Status, WiredeskError
from engine.formats.options import Rejections
from engine.status import SourceStatus, State
from engine.text.display import counted, one_line
from tui.app.context import AppContext, with_keys
from tui.app.dialogs import Sheet
from tui.app.drawing import MUTED, dotted, plain
from tui.cli.status_view import status_blocks
from tui.formatting import clock

_SIGNS = {State.OK: ("●", "$text-success"), State.NOTHING_NEW: ("●", "$text-success")}


class StatusLine(Widget):
    """One line on the sources' health, which opens their details."""

    def __init__(self, context: AppContext, rejections: Rejections) -> None:
        super().__init__()
        self._app_context, self._rejections = context, rejections
        self.status: Status | None = None
        self._trouble = ""  # why the screen is not being kept up to date

    async def check(self) -> None:
        self.status = await self._app_context.counting.read(lambda browser: browser.wire.status())
        self._trouble = ""
        self.refresh()

    def report(self, trouble: WiredeskError) -> None:
        self._trouble = str(trouble)
        self.refresh()

    def render(self) -> Content:
        if self._trouble or not (status := self.status):
            return plain(self._trouble, "bold $text-error")
        if archive := self._app_context.archive:
            rejected, hint = self._rejections.count, with_keys(self, "{status} lists them")
            return dotted(
                plain(archive.notice, "$text-warning") or "Apart from your live data",
                counted(status.posts, "post"),
                plain(f"{counted(rejected, 'record')} rejected ({hint})", "$text-warning") if rejected else "",
            )
        return health(status, self.size.width, partial(with_keys, self))

    def on_click(self) -> None:
        self.show_details()

    def show_details(self) -> None:
        if archive := self._app_context.archive:
            first, count = self._rejections.first, self._rejections.count
            lines = [*map(str, archive.files), f"{counted(count, 'record')} rejected.", *map(str, first)]
            lines += [f"…and {count - len(first):,} more."] if count > len(first) else []
            body = Static(Content("\n".join(map(one_line, lines))))
        else:
            body = Static(Group(*status_blocks(self.status)) if self.status else "Checking…")
        self.app.push_screen(Sheet("Sources", VerticalScroll(body)))


def health(status: Status, width: int, hint: Callable[[str], str]) -> Content:
    """Name every source if there is room, and otherwise those at fault."""
    sources = [source for source in status.sources if source.state is not State.OFF]
    faulty = [source for source in sources if source.state.is_fault]
    posts = counted(status.posts, "post")
    if status.problems:
        posts = f"{counted(len(status.problems), 'problem')} ({hint('{status} lists them')}) · {posts}"
    if not sources:
        return dotted(plain(hint("No sources: {sources} adds some, or import a file"), "$text-warning"), posts)
    if all(source.state is State.UNREACHABLE for source in sources):
        return dotted(
            plain("Offline", "bold $text-error"), "no source answers; trying again", hint("{status} says more")
        )
    lead = plain("Live", "bold $text-success") if status.collecting else plain("Not collecting", "bold $text-warning")
    newest = f"newest {clock(status.newest, datetime.now(UTC))}" if status.newest else ""
    full = dotted(lead, *map(_source, sources), posts, newest)
    if full.cell_length <= width:
        return full
    signs = Content().join(Content.styled(*_sign(source)) for source in sources)
    return dotted(lead, signs, *map(_source, faulty), posts, newest, hint("{status} says more"))


def _sign(source: SourceStatus) -> tuple[str, str]:
    return ("✕", "bold $text-error") if source.state.is_fault else _SIGNS.get(source.state, ("○", MUTED))


def _source(source: SourceStatus) -> Content:
    state = "" if source.state in _SIGNS else f" {source.state}"
    return Content.assemble(
        _sign(source), " ", plain(source.name + state, "$text-error" if source.state.is_fault else "")
    )

"""Posts over time, with the period on screen marked."""

import asyncio
import math
from datetime import UTC, datetime

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from engine import Query
from engine.browse.scope import Scope
from engine.times import Volume, local
from tui.app.context import AppContext, job
from tui.app.drawing import MUTED
from tui.formatting import BARS, clock

LABEL_CELLS = 16  # the least room for a label and the gap after it
AFTER_SEARCH = 0.3  # seconds in which a search's first posts have the database to themselves
_LEVELS = len(BARS) - 1


class VolumeChart(Widget):
    """Bars of posts over time."""

    ALLOW_SELECT = False

    class Chosen(Message):
        def __init__(self, moment: datetime) -> None:
            super().__init__()
            self.moment = moment

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._app_context = context
        self._scope = Scope()
        self._charted: tuple[Query, tuple[int, int, int] | None] | None = None
        self.chart: Volume | None = None

    def show(self, scope: Scope, *, changed: bool = False) -> None:
        """Chart a scope. `changed` says that the database has, so that the counts are stale."""
        self._scope = scope
        self._charted = None if changed else self._charted
        self.refresh()
        self._count(scope)

    @job("chart")
    async def _count(self, scope: Scope) -> None:
        thread = self._app_context.counting
        window = await thread.read(lambda browser: browser.calendar.window(scope.period))
        if (scope.query, window) != self._charted:
            await asyncio.sleep(AFTER_SEARCH if scope.query else 0)
            self.chart = await thread.read(
                lambda browser: browser.calendar.chart(scope.query, *window) if window else None
            )
            self._charted = scope.query, window
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        if self.chart and (offset := event.get_content_offset(self)) is not None:
            bar = self._bars_at(self.chart, offset.x)[0]
            self.post_message(self.Chosen(_moment(self.chart, bar)))

    def render(self) -> Content:
        if not (chart := self.chart) or not self.size.width:
            return Content()
        period, rows = self._scope.period, self.size.height - 1
        cells = [self._bars_at(chart, x) for x in range(self.size.width)]
        peak = max(chart.posts) or 1
        levels = [math.ceil(max(chart.posts[bar] for bar in bars) / peak * rows * _LEVELS) for bars in cells]
        chosen = [
            x
            for x, bars in enumerate(cells)
            if chart.at(bars.start) < period.end and chart.at(bars.stop) > period.start
        ]
        lines = [
            Content.styled(
                "".join(BARS[min(max(level - row * _LEVELS, 0), _LEVELS)] for level in levels), "$primary 45%"
            )
            for row in reversed(range(rows))
        ]
        axis = Content.styled(self._axis(chart, cells, chosen), MUTED)
        start, end = (chosen[0], chosen[-1] + 1) if chosen else (0, 0)
        return Content("\n").join(line.stylize("$text-accent", start, end) for line in [*lines, axis])

    def _bars_at(self, chart: Volume, x: int) -> range:
        """The bars that a column stands for. A wide terminal gives one bar several columns."""
        first, after = (column * len(chart.posts) // self.size.width for column in (x, x + 1))
        return range(first, max(after, first + 1))

    def _axis(self, chart: Volume, cells: list[range], chosen: list[int]) -> str:
        """A heavy line under the period, and times at even steps of the clock."""
        axis = ["━" if chosen and chosen[0] <= x <= chosen[-1] else "─" for x in range(len(cells))]
        least = LABEL_CELLS * len(chart.posts) / len(cells)
        every = next((n for n in (1, 2, 4, 8, 12, 16, 24) if n >= least), math.ceil(least))
        previous = None
        for bar in range(len(chart.posts)):
            moment = _moment(chart, bar)
            here = local(moment)
            wall_clock = here.replace(tzinfo=UTC).timestamp()
            x = math.ceil(bar * len(cells) / len(chart.posts))
            date = f"{here.day} {here:%b} " if previous is None or here.date() != previous else ""
            label = f" {date}{clock(moment, moment, seconds=bool(moment.second))} "
            hides_period = bool(chosen) and x <= chosen[0] and chosen[-1] < x + len(label)
            if wall_clock // chart.step % every == 0 and x + len(label) <= len(axis) and not hides_period:
                axis[x : x + len(label)] = "╵" + label[1:]
                previous = here.date()
        return "".join(axis)


def _moment(chart: Volume, bar: int) -> datetime:
    return datetime.fromtimestamp(chart.at(bar), UTC)

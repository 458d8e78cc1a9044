"""Announce the watched beats' turning points, one at a time, in a banner that stays for someone who was not looking."""

import time
from datetime import UTC, datetime

from textual.content import Content
from textual.widgets import Static

from engine.browse.browser import Breaking
from engine.text.display import one_line
from tui.app.context import AppContext, with_keys
from tui.formatting import clock

WAITING = 9  # notices; older ones are no longer breaking, and their stories are in the list
BEAT_LENGTH = 16  # characters, so that a long query leaves room for the news


class Banner(Static):
    """Shows the newest notice, and counts those that wait behind it."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._app_context = context
        self._waiting: list[Breaking] = []  # the newest last
        self._latest: Breaking | None = None  # which can be opened even after it was dismissed
        self.display = False

    async def catch_up(self) -> None:
        thread, shown = self._app_context.counting, list(self._waiting)
        over = await thread.read(lambda browser: [each for each in shown if not browser.is_still_breaking(each)])
        self._waiting = [each for each in self._waiting if each not in over]
        has_news = False
        while news := await thread.run(lambda browser: browser.breaking_news(time.time())):
            others = (each for each in self._waiting if each.story.id != news.story.id)
            self._waiting, self._latest, has_news = [*others, news][-WAITING:], news, True
        self._draw()
        if has_news and self._app_context.ui_state.bell:
            self.app.bell()

    def take(self) -> Breaking | None:
        """Give up the notice that is shown, and show the next."""
        news = self._waiting.pop() if self._waiting else self._latest
        self._draw()
        return news

    def dismiss(self) -> None:
        self._waiting.clear()
        self._draw()

    def _draw(self) -> None:
        self.display = bool(self._waiting)
        if not self._waiting:
            return
        *others, news = self._waiting
        beat = news.beat if len(news.beat) <= BEAT_LENGTH else f"{news.beat[: BEAT_LENGTH - 1]}…"
        when = clock(datetime.fromtimestamp(news.at, UTC), datetime.now(UTC))
        more = f" (+{len(others)})" if others else ""
        label = f"BREAKING {when}{more} · {one_line(beat)} · {with_keys(self, '{breaking} opens')} · "
        self.update(Content.assemble((label, "bold"), one_line(news.story.headline.text)))

    async def on_click(self) -> None:
        await self.run_action("screen.breaking")

"""Announce a breaking story: a passing notice, and a banner that stays for someone who was not looking."""

import time
from datetime import UTC, datetime

from textual.content import Content
from textual.widgets import Static

from engine import Story
from engine.text.display import one_line
from tui.app.context import AppContext, tell
from tui.formatting import clock


class Banner(Static):
    """Shows the latest breaking story."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._app_context = context
        self.story: Story | None = None  # the latest to break
        self.display = False

    async def catch_up(self) -> None:
        thread, shown = self._app_context.counting, self.story
        if shown and not await thread.read(lambda browser: browser.still_stands(shown)):
            self.display = False
        stories = await thread.read(lambda browser: browser.breaking_news(time.time()))
        for story in stories:
            tell(self, story.headline.text, "Breaking")
        if stories:
            self.story, self.display, now = stories[0], True, datetime.now(UTC)
            label = f"BREAKING {clock(now, now)} · n opens · "
            self.update(Content.assemble((label, "bold"), one_line(self.story.headline.text)))
            if self._app_context.ui_state.bell:
                self.app.bell()

    async def on_click(self) -> None:
        await self.run_action("screen.breaking")

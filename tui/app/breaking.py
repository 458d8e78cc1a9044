"""Announce a breaking story: a passing notice, and a banner that stays for someone who was not looking."""

import time
from datetime import UTC, datetime

from textual.content import Content
from textual.widgets import Static

from engine import Story, one_line
from tui.app.backroom import Backroom, tell
from tui.wording import clock


class Banner(Static):
    def __init__(self, backroom: Backroom) -> None:
        super().__init__()
        self._backroom = backroom
        self.story: Story | None = None  # the latest to break
        self.display = False

    async def catch_up(self) -> None:
        lane, shown = self._backroom.counting, self.story
        if shown and not await lane.read(lambda reader: reader.still_stands(shown)):
            self.display = False
        stories = await lane.read(lambda reader: reader.breaking.news(time.time()))
        for story in stories:
            tell(self, story.headline.text, "Breaking")
        if stories:
            self.story, self.display, now = stories[0], True, datetime.now(UTC)
            label = f"BREAKING {clock(now, now)} · n opens · "
            self.update(Content.assemble((label, "bold"), one_line(self.story.headline.text)))
            if self._backroom.remembered.bell:
                self.app.bell()

    async def on_click(self) -> None:
        await self.run_action("screen.breaking")

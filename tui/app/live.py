"""Keep the desk up to date with the database, whichever process is collecting into it."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from textual.widget import Widget

from engine import Story, WiredeskError
from tui.app.newsroom import Newsroom
from tui.app.status import StatusLine
from tui.wording import counted, one_line

PULSE = 1.0  # seconds between looks at the database
STATUS_PULSE = 3.0
REST = 4  # times as long as catching up took, so that it never has more than a fifth of a core
NOTICE_SECONDS = 30


class Live:
    def __init__(
        self, newsroom: Newsroom, screen: Widget, status: StatusLine, catch_up: Callable[[], Awaitable[None]]
    ) -> None:
        self._newsroom, self._screen, self._status, self._catch_up = newsroom, screen, status, catch_up
        self.latest_breaking: Story | None = None

    async def follow(self, stamp: object) -> None:
        """`stamp` is the database's from before the first page was read."""
        await asyncio.gather(self._follow_posts(stamp), self._follow_sources())

    async def _follow_posts(self, seen: object) -> None:
        pause = PULSE
        while True:
            await asyncio.sleep(pause)
            began, trouble = time.monotonic(), ""
            try:
                if (stamp := await self._newsroom.quick.read(lambda reader: reader.stamp())) != seen:
                    for story in await self._newsroom.background.read(lambda reader: reader.breaking.news(time.time())):
                        self._announce(story)
                    await self._catch_up()
                    seen = stamp
            except WiredeskError as error:
                trouble = str(error)
            self._report(trouble)
            pause = max(PULSE, REST * (time.monotonic() - began))

    async def _follow_sources(self) -> None:
        while True:
            try:
                await self._status.check()
                if self._newsroom.remembered.last_looked != self._newsroom.attention.last_active:
                    await self._newsroom.remember()
            except WiredeskError as error:
                self._report(str(error))
            await asyncio.sleep(STATUS_PULSE)

    def _report(self, trouble: str) -> None:
        if trouble != self._status.trouble:
            self._status.trouble = trouble
            self._status.refresh()

    def _announce(self, story: Story) -> None:
        self.latest_breaking = story
        message = f"{one_line(story.headline.text)}\n{counted(story.authors, 'author')} · n opens it"
        self._screen.notify(message, title="Breaking", severity="warning", timeout=NOTICE_SECONDS, markup=False)
        if self._newsroom.remembered.bell:
            self._screen.app.bell()

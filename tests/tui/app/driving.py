"""Drive the app as a person would, waiting for what should appear and never for a fixed time."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from engine import Settings
from tui.app.app import WiredeskApp
from tui.app.context import AppContext
from tui.app.launch import SAMPLE, demo_settings

PATIENCE = 60  # seconds
DEPTH = 7  # widgets through which a key bubbles; each pause lets it pass at least one


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def desk(self):
        return self.app.desk

    @property
    def stories(self):
        return self.desk.stories.list

    @property
    def posts(self):
        return self.desk.stories.pane.posts

    @property
    def headlines(self):
        return [entry.story.headline.text for entry in self.stories.entries]

    @property
    def screen(self):
        """The text on the screen, notices apart."""
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def notices(self):
        return "\n".join(f"{notice.title}: {notice.message}" for notice in self.app._notifications)

    async def press(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, None))
            for _ in range(DEPTH):
                await self.pilot.pause(0)

    async def click(self, text):
        """Where this first stands on the screen."""
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text) + 1, y))

    async def answer(self, key, text):
        """Open a question with a key, or keep to the one that is open, and answer it."""
        await self.press(*filter(None, [key]))
        await self.until(lambda: hasattr(self.app.focused, "value"))
        self.app.focused.value = text
        await self.press("enter")

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"It never happened.\n{self.screen}\n{self.notices}"
            await asyncio.sleep(0.01)

    async def see(self, *texts):
        await self.until(lambda: all(text in self.screen + self.notices for text in texts))

    async def settled(self):
        """On the desk, with its stories and the chosen one's posts."""
        await self.until(lambda: self.app.screen is self.desk and not self.desk.stories.is_ranking)
        await self.until(lambda: self.posts.story_posts and self.posts.story_posts.whole)


@asynccontextmanager
async def opened_on(path, settings=None, archive=None, search="", size=(160, 50), settle=True):
    app = WiredeskApp(AppContext(path, settings or Settings(sources=()), archive), search)
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        if settle:
            await user.settled()
        yield user


def demo(path, **options):
    return opened_on(path, demo_settings(), SAMPLE, **options)

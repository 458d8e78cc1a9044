"""A newsroom on a clock that the test turns, fed through the collector's own intake."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing
from functools import partial

from engine import Settings
from engine.alerts.at_once import Load
from engine.alerts.destinations import ChatAddress
from engine.alerts.schedule import Span
from engine.alerts.service import AlertService
from engine.collect.intake import Intake
from engine.notices import Bulletin
from engine.sources.base import Batch
from engine.store.destinations import Audience
from engine.store.store import Store
from engine.trusted import Trusted
from tests.builders import NOON

ME = ChatAddress(7)


class Day(ExitStack):
    def __init__(self, path, start=NOON, **settings):
        super().__init__()
        self.path, self.start, self.settings = path, start.timestamp(), Settings(**{"sources": ()} | settings)
        self.now = self.start
        self.run = self.enter_context(asyncio.Runner()).run
        self.db = self.enter_context(closing(Store(path))).db
        self.intake = Intake(self.db, self.settings.slot_seconds, Trusted(None), lambda: self.now)
        opened = AsyncExitStack()
        self.alerts = self.run(
            opened.enter_async_context(AlertService.open(self.settings, path, partial(ThreadPoolExecutor, 1)))
        )
        self.callback(lambda: self.run(opened.aclose()))
        self.run(self.alerts.access.load())
        self.alerts.audience = Audience.EVERYONE
        self.chats, self.outbox = self.alerts.chats, self.alerts.outbox

    def destination(self, place=ME):
        return self.run(self.chats.get(place, self.now))

    def subscribe(self, *queries, place=ME, **preferences):
        for query in queries:
            self.run(self.chats.subscribe(place, query, self.now))
        for name, value in preferences.items():
            self.run(self.chats.change(place, name, str(value), self.now))

    def collect(self, *posts, **changes):
        """They arrive together, when the last of them was written."""
        self.now = max([self.now, *(post.claimed_at for post in posts)])
        self.intake.take(self.db, "test", Batch(list(posts), **changes), "{}")

    def close_slots(self, minute):
        self.now = self.start + 60 * minute
        self.intake.close_due(self.db)

    def publish(self, minute):
        self.close_slots(minute)
        for span in Span:
            self.run(self.alerts.publish_slots(span, self.now))

    def slot(self, minute, place=ME):
        """Turn the clock to this many minutes after the start, and return what a place is then sent."""
        self.publish(minute)
        return self.delivered().get(place, [])

    def breaking(self, place=ME):
        self.run(self.alerts.publish_breaking(self.now))
        return self.delivered().get(place, [])

    def at_once(self, seconds=5, place=ME):
        """Let some seconds pass, and return what a place is then sent at once."""
        self.close_slots((self.now + seconds - self.start) / 60)
        for load in Load:
            self.run(self.alerts.publish_at_once(load, self.now))
        return self.delivered().get(place, [])

    def pace(self, query, pace=None, every_match=False, place=ME):
        subscription = self.destination(place).subscription(query)
        self.run(self.chats.set_pace(self.destination(place), subscription, pace))
        self.run(self.chats.set_every_match(subscription, every_match))

    def delivered(self):
        notices = {}
        while messages := self.run(self.outbox.due(self.now, (), 10_000)):
            for message in messages:
                notices.setdefault(message.place, []).append(message.notice)
                self.run(self.outbox.sent(message, 1))
        return notices


def lines(notices):
    bulletins = [notice for notice in notices if isinstance(notice, Bulletin)]
    return [line.text for bulletin in bulletins for item in bulletin.items for line in item.lines]

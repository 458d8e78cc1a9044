"""Whatever the story list's cursor is on: its brief above, and its posts below."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from textual.app import ComposeResult
from textual.cache import LRUCache
from textual.containers import Vertical
from textual.worker import WorkerCancelled

from engine import Clippings, Entry, Headline, Order, Point, Scope
from tui.app.backroom import Backroom, job
from tui.app.brief import Passages, brief
from tui.app.post_list import PostList

Subject = Entry | Scope  # a story, or all of a scope's posts

STORIES_KEPT = 16
SUMMARY_SENTENCES = 3
SETTLE = 0.08  # seconds; longer than a held key's repeat, so that stories passed over are not read


class Told(NamedTuple):
    """As much as has been read of a subject."""

    clippings: Clippings | None = None
    developments: Sequence[Headline] | None = None
    points: Sequence[Point] = ()


class StoryPane(Vertical):
    def __init__(self, backroom: Backroom) -> None:
        super().__init__()
        self._backroom = backroom
        self.subject: Subject | None = None
        self.told = Told()
        self.brief = Passages("brief")
        self.posts = PostList()
        self._story_order = Order.RANK
        self._kept: LRUCache[str, Told] = LRUCache(STORIES_KEPT)
        self._has_all_posts = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield self.brief
        yield self.posts

    def on_mount(self) -> None:
        self._reading = self._read(None)

    def open(self, subject: Subject | None, glimpse: Clippings | None = None) -> None:
        """What is known at once is shown at once, and the rest as it is read."""
        before, self.subject = self.subject, subject
        if _is_same(before, subject):
            if isinstance(before, Entry) and isinstance(subject, Entry) and before.story != subject.story:
                self._present(self.told)
            return
        self._has_all_posts.clear()
        self.brief.display = is_story = isinstance(subject, Entry)
        self.brief.show(())
        self.posts.order = self._story_order if is_story else Order.NEWEST
        self.posts.day = subject.story.first_seen if isinstance(subject, Entry) else datetime.now(UTC)
        self.posts.wait("Reading the posts…" if subject else "")
        kept = self._kept.get(subject.key) if isinstance(subject, Entry) else None
        self._present(kept or Told(glimpse))
        self._reading = self._read(None if kept else subject)

    async def catch_up(self) -> None:
        """Read the subject again, since the database has changed. Moving to another story cuts this short."""
        self._kept.clear()
        while not (reading := self._reading).is_finished:
            with suppress(WorkerCancelled):
                await reading.wait()
        self._kept.clear()  # of what was being read before the change
        self._reading = self._read(self.subject)
        with suppress(WorkerCancelled):
            await self._reading.wait()

    def next_order(self) -> None:
        orders = list(Order)
        self.posts.reorder(orders[(orders.index(self.posts.order) + 1) % len(orders)])
        if isinstance(self.subject, Entry):
            self._story_order = self.posts.order

    @job("earliest")
    async def go_to_earliest(self) -> None:
        subject = self.subject
        await self._has_all_posts.wait()
        if _is_same(self.subject, subject):
            self.posts.go_to_earliest()

    @job("read")
    async def _read(self, subject: Subject | None) -> None:
        if subject:
            await asyncio.sleep(SETTLE)
            async for told in _parts(subject, self.told, self._backroom):
                self._present(told)
            if isinstance(subject, Entry):
                self._kept[subject.key] = self.told

    def _present(self, told: Told) -> None:
        self.told = told
        if told.clippings and told.clippings is not self.posts.clippings:
            self.posts.present(told.clippings)
            if told.clippings.whole:
                self._has_all_posts.set()
        if isinstance(entry := self.subject, Entry):
            self.brief.border_title = f"Story {entry.id}"
            self.brief.update(brief(entry, told.developments, told.points))


def _is_same(one: Subject | None, other: Subject | None) -> bool:
    if isinstance(one, Entry) and isinstance(other, Entry):
        return one.key == other.key
    if isinstance(one, Scope) and isinstance(other, Scope):
        return one.is_same(other)
    return one is other


async def _parts(subject: Subject, told: Told, backroom: Backroom) -> AsyncIterator[Told]:
    """Renew what is told of a subject part by part, the quickest first."""
    lane = backroom.posts
    if isinstance(subject, Scope):
        if not told.clippings:
            yield Told(await lane.read(lambda reader: reader.glimpse(subject)))
        yield Told(await lane.read(lambda reader: reader.matches(subject)))
        return
    clippings = await lane.read(lambda reader: reader.clippings(subject))
    yield (told := told._replace(clippings=clippings))
    yield (told := told._replace(developments=await lane.read(lambda reader: reader.developments(subject, clippings))))
    summary = await backroom.summaries.read(lambda reader: reader.summary(clippings, SUMMARY_SENTENCES))
    yield told._replace(points=summary.sentences)

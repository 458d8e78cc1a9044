"""Whatever the story list's cursor is on: its brief above, and its posts below."""

import asyncio
from datetime import UTC, datetime

from textual.app import ComposeResult
from textual.cache import LRUCache
from textual.containers import Vertical

from engine import Clippings, Entry, Order, Point, Reader, Scope
from tui.app.brief import Passages, brief
from tui.app.newsroom import Newsroom, job
from tui.app.post_list import PostList

Subject = Entry | Scope  # a story, or all of a scope's posts

STORIES_KEPT = 16
SUMMARY_SENTENCES = 3
SETTLE = 0.08  # seconds; longer than a held key's repeat, so that stories passed over are not read


class StoryPane(Vertical):
    def __init__(self, newsroom: Newsroom) -> None:
        super().__init__()
        self._newsroom = newsroom
        self.subject: Subject | None = None
        self.brief = Passages("brief")
        self.posts = PostList()
        self._story_order = Order.RANK
        self._points: tuple[Point, ...] = ()
        self._kept: LRUCache[str, tuple[Clippings, tuple[Point, ...]]] = LRUCache(STORIES_KEPT)
        self._whole = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield self.brief
        yield self.posts

    def open(self, subject: Subject | None, glimpse: Clippings | None = None) -> None:
        """What is known at once is shown at once, and the rest as it is read."""
        same, self.subject = _is_same(self.subject, subject), subject
        self.brief.display = isinstance(subject, Entry)
        if not same:
            self._points = ()
            self._whole.clear()
            self.brief.show(())
            self.posts.order = self._story_order if isinstance(subject, Entry) else Order.NEWEST
            self.posts.day = subject.story.first_seen if isinstance(subject, Entry) else datetime.now(UTC)
            self.posts.wait("Reading the posts…" if subject else "")
            if glimpse:
                self.posts.present(glimpse)
            self._read(subject)
        self._write_brief()

    async def catch_up(self) -> None:
        """Read the subject again, since the database has changed."""
        self._kept.clear()
        if subject := self.subject:
            clippings, points = await self._newsroom.background.read(lambda reader: _read_all(reader, subject))
            if _is_same(self.subject, subject):
                self.workers.cancel_group(self, "read")
                self._present(clippings, points)

    def next_order(self) -> None:
        orders = list(Order)
        self.posts.reorder(orders[(orders.index(self.posts.order) + 1) % len(orders)])
        if isinstance(self.subject, Entry):
            self._story_order = self.posts.order

    @job("earliest")
    async def go_to_earliest(self) -> None:
        subject = self.subject
        await self._whole.wait()
        if _is_same(self.subject, subject):
            self.posts.go_to_earliest()

    @job("read")
    async def _read(self, subject: Subject | None) -> None:
        lane = self._newsroom.posts
        if isinstance(subject, Scope):
            if not self.posts.clippings:
                self.posts.present(await lane.read(lambda reader: reader.glimpse(subject)))
            self._present(await lane.read(lambda reader: reader.matches(subject)), ())
        elif subject and subject.key in self._kept:
            self._present(*self._kept[subject.key])
        elif subject:
            await asyncio.sleep(SETTLE)
            clippings = await lane.read(lambda reader: reader.clippings(subject))
            self._present(clippings, ())
            points = await self._newsroom.summaries.read(lambda reader: _points(reader, clippings))
            self._kept[subject.key] = clippings, points
            self._points = points
            self._write_brief()

    def _present(self, clippings: Clippings, points: tuple[Point, ...]) -> None:
        self._points = points
        self.posts.present(clippings)
        self._write_brief()
        self._whole.set()

    def _write_brief(self) -> None:
        if isinstance(entry := self.subject, Entry):
            clippings = self.posts.clippings
            self.brief.border_title = f"Story {entry.id}"
            self.brief.update(brief(entry, clippings.timeline if clippings else (), self._points))


def _is_same(one: Subject | None, other: Subject | None) -> bool:
    if isinstance(one, Entry) and isinstance(other, Entry):
        return one.key == other.key
    return one == other


def _points(reader: Reader, clippings: Clippings) -> tuple[Point, ...]:
    return reader.summary(clippings, SUMMARY_SENTENCES).sentences


def _read_all(reader: Reader, subject: Subject) -> tuple[Clippings, tuple[Point, ...]]:
    if isinstance(subject, Scope):
        return reader.matches(subject), ()
    clippings = reader.clippings(subject)
    return clippings, _points(reader, clippings)

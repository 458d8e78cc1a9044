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

from engine.browse.pages import ListedStory
from engine.browse.posts import Order, StoryPosts
from engine.browse.scope import Scope
from engine.browse.story_now import Fact, StoryNow, newest_facts, story_now
from tui.app.brief import BriefRows, brief, language_rows
from tui.app.context import AppContext, job, tell, with_keys
from tui.app.dialogs import Sheet
from tui.app.post_rows import PostList
from tui.formatting import date_of

Shown = ListedStory | Scope  # a story, or all of a scope's posts

STORIES_KEPT = 16
SETTLE = 0.08  # seconds; longer than a held key's repeat, so that stories passed over are not read
LINGER = 0.3  # seconds on a large story before all of it is read, which slows the screen and cannot be cut short


class LoadedParts(NamedTuple):
    """As much as has been read of a subject."""

    story_posts: StoryPosts | None = None
    now: StoryNow | None = None
    facts: Sequence[Fact] | None = None


class StoryPane(Vertical):
    """The chosen story's brief, above its posts."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._app_context = context
        self.subject: Shown | None = None
        self.told = LoadedParts()
        self.brief = BriefRows("brief")
        self.posts = PostList()
        self._story_order = Order.RANK
        self._kept: LRUCache[tuple[str, str], LoadedParts] = LRUCache(STORIES_KEPT)
        self._has_all_posts = asyncio.Event()
        self._has_top = asyncio.Event()

    @property
    def has_story(self) -> bool:
        return isinstance(self.subject, ListedStory)

    def compose(self) -> ComposeResult:
        yield self.brief
        yield self.posts

    def on_mount(self) -> None:
        self._reading = self._read(None)

    def open(self, subject: Shown | None, at_once: LoadedParts | None = None) -> None:
        """What is known at once is shown at once, and the rest as it is read."""
        before, self.subject = self.subject, subject
        if _is_same(before, subject):
            if isinstance(before, ListedStory) and isinstance(subject, ListedStory):
                if _kept_as(before) != _kept_as(subject):
                    self._reading = self._read(subject)
                elif before.story != subject.story:
                    self._present(self.told)
            return
        self._has_top.clear()
        self._has_all_posts.clear()
        self.set_class(not self.has_story, "-no-story")
        self.brief.show(())
        self.posts.order = self._story_order if self.has_story else Order.NEWEST
        self.posts.day = datetime.now(UTC)
        self.posts.wait("Reading the posts…" if subject else "")
        kept = self._kept.get(_kept_as(subject)) if isinstance(subject, ListedStory) else None
        self._present(kept or at_once or LoadedParts())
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
        if isinstance(self.subject, ListedStory):
            self._story_order = self.posts.order

    @job("earliest")
    async def go_to_earliest(self) -> None:
        subject = self.subject
        await self._has_all_posts.wait()
        if _is_same(self.subject, subject):
            self.posts.go_to_earliest()

    @job("languages")
    async def show_languages(self) -> None:
        subject = self.subject
        await self._has_top.wait()
        if not (_is_same(self.subject, subject) and (now := self.told.now)):
            return
        if not now.other_languages:
            tell(self, "This story has no headline in another language here.")
            return
        rows = BriefRows()
        await self.app.push_screen(Sheet("In other languages", rows, "{open_link} opens · {cite} cites"))
        rows.show(language_rows(now.other_languages))

    @job("read")
    async def _read(self, subject: Shown | None) -> None:
        if subject:
            await asyncio.sleep(SETTLE)
            async for told in _parts(subject, self.told, self._app_context):
                self._present(told)
            if isinstance(subject, ListedStory):
                self._kept[_kept_as(subject)] = self.told

    def _present(self, told: LoadedParts) -> None:
        self.told = told
        if told.story_posts and told.story_posts is not self.posts.story_posts:
            if self.has_story and (posts := told.story_posts.posts):
                self.posts.day = posts[len(posts) // 2].created_at  # a late repost does not move it
            self.posts.present(told.story_posts)
            if told.story_posts.whole:
                self._has_all_posts.set()
        if told.now and told.now.whole:
            self._has_top.set()
        if isinstance(entry := self.subject, ListedStory):
            day = self.posts.day
            self.brief.border_title = f"Story {entry.id}" + (f" · {date_of(day)}" if day and told.story_posts else "")
            self.brief.update(brief(entry, told.now, told.facts, day, with_keys(self, "{languages} shows")))


def _kept_as(entry: ListedStory) -> tuple[str, str]:
    """A story's top depends on the headline under which it was found, which differs from slot to slot."""
    return entry.key, entry.story.headline.text


def _is_same(one: Shown | None, other: Shown | None) -> bool:
    if isinstance(one, ListedStory) and isinstance(other, ListedStory):
        return one.key == other.key
    if isinstance(one, Scope) and isinstance(other, Scope):
        return one.is_same(other)
    return one is other


async def _parts(subject: Shown, told: LoadedParts, context: AppContext) -> AsyncIterator[LoadedParts]:
    """Renew what is told of a subject part by part, the quickest first."""
    thread = context.posts
    if isinstance(subject, Scope):
        if not told.story_posts:
            yield LoadedParts(await thread.read(lambda browser: browser.newest_only(subject)))
        yield LoadedParts(await thread.read(lambda browser: browser.matches(subject)))
        return
    if not told.story_posts and (look := await thread.read(lambda browser: browser.first_look(subject))):
        yield (told := LoadedParts(look.story_posts, look.now))
    if told.now and not told.now.whole:
        await asyncio.sleep(LINGER)
    story_posts = await thread.read(lambda browser: browser.story_posts(subject))
    yield (told := told._replace(story_posts=story_posts))
    thread = context.facts
    if not (hindsight := await thread.read(lambda browser: browser.hindsight(subject, story_posts))):
        yield LoadedParts(story_posts, StoryNow(None, None, (), ()), ())
        return
    yield (told := told._replace(now=await thread.read(lambda _: story_now(hindsight, subject.story))))
    yield told._replace(facts=await thread.read(lambda _: newest_facts(hindsight)))

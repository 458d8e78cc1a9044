"""Answers for someone who asks now. These read every timeline, and may take seconds."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from engine.alerts.destinations import Destination, can_grow
from engine.alerts.story_answers import Entry, StoryReader
from engine.collect import backlog
from engine.collect.wire import Asked, Wire
from engine.collection import Filtered, find_story
from engine.desk import WHOLE_PERIOD, Desk
from engine.errors import InputError
from engine.ids import format_id
from engine.language_choice import desk_language
from engine.notices import Bulletin, Occasion
from engine.placements import HISTORY
from engine.post import Post
from engine.query import Query
from engine.settings import Settings
from engine.status import Fetched, Status
from engine.store import posts, stories
from engine.store.store import Store
from engine.store.thread import on_database
from engine.stories.filters import PostFilter
from engine.summaries.models import Keyword, Summary
from engine.telling.rankings import MAX_RANK, Candidate, whole_line
from engine.telling.sent import SentLine
from engine.telling.slots import LINES
from engine.text.statements import statements
from engine.times import ALL_TIME, Period, horizon, to_datetime
from engine.watchlist import parse_stored

T = TypeVar("T")

FOUND_POSTS = 10
SEARCHED_POSTS = 2000  # the newest matches, among which so many distinct ones are looked for


class Answer(NamedTuple):
    """The headlines that a chat asked for, with the lines to record as sent and what each source gave."""

    bulletin: Bulletin
    claims: list[SentLine]
    fetched: Sequence[Fetched]


class Found(NamedTuple):
    """A post that a search found."""

    entry: Entry
    story: str | None  # None until its story has been found


def warm_up() -> None:
    """Load what answers need, so that a new worker's first answer is as quick as the rest."""
    import engine.summaries.coverage  # noqa: F401

    statements("Officials say that the bridge (on route 4) has closed", "en")


def draw_word_cloud(keywords: Sequence[Keyword]) -> bytes:
    from engine.export.word_cloud import NoFontError, word_cloud

    try:
        return word_cloud(keywords).png
    except NoFontError:
        raise InputError(
            "There is no word cloud, since the bot has no font for these words; whoever runs it can install one."
        ) from None


class Answers:
    """Answers one request. Each call opens the database for itself, so any thread or process may make one."""

    def __init__(self, path: Path, settings: Settings, *, imports: bool = False) -> None:
        self._path, self._settings, self._imports = path, settings, imports

    def headlines(
        self, destination: Destination, text: str, spans: Sequence[float], is_new: bool, now: float
    ) -> Answer:
        """The top stories of the first span that has any. Without a query, those of the subscriptions.

        A query that is new is always fetched: it is being collected, but nothing may have come yet.
        """
        queries = [text] if text else [subscription.query for subscription in destination.subscriptions]
        parse = Query.parse if text else parse_stored
        query = Query(tuple(alternative for each in queries for alternative in parse(each).alternatives))
        fetched = self._fetch(query, _last(spans[-1], now), always=is_new).fetched if text else []
        if any(source.posts for source in fetched):
            on_database(self._path, backlog.catch_up, self._path, HISTORY)
        store = Store(self._path, imports=self._imports)
        language = destination.post_filter.reading_language(desk_language(self._settings, store.db))
        wanted = Filtered(store, lambda: destination.post_filter)
        with Desk(wanted, replace(self._settings, language=language, country=None)) as desk:
            for span in spans:
                if candidates := _top(desk, destination, query, _last(span, now), [] if text else queries):
                    break
        items = tuple(candidate.item for candidate in candidates)
        bulletin = Bulletin(Occasion.ASKED, destination.preferences.tzinfo.key, now - span, now, items)
        return Answer(bulletin, [claim for candidate in candidates for claim in candidate.claims], fetched)

    def summary(self, destination: Destination, text: str, span: float | None, keywords: int, now: float) -> Summary:
        """The summary of a query, or of the story whose id the text is. Many a word has the shape of an id.

        The chat's muted authors are left out.
        """
        with suppress(InputError):
            return self.story_summary(destination, text, keywords, _last(span, now) if span else ALL_TIME)
        query, period = Query.parse(text), _last(span, now) if span else ALL_TIME
        asked = self._fetch(query, period)
        with self._unmuted_desk(destination) as desk:
            summary = desk.summarize(query, period, keywords=keywords)
        caution = asked.caution("/subscribe asks them.") if self._imports else None  # no other chat may learn of a word
        note = " ".join(filter(None, [summary.note, caution])) or None
        return dataclasses.replace(summary, fetched=tuple(asked.fetched), note=note)

    def story_summary(
        self, destination: Destination, story_id: str, keywords: int, period: Period = ALL_TIME
    ) -> Summary:
        """The summary of a story. The chat's muted authors are left out."""
        with self._unmuted_desk(destination) as desk, _or_no_story(story_id):
            return desk.summarize(period=period, story=story_id, keywords=keywords)

    def story(self, destination: Destination, story_id: str, part: Callable[[StoryReader], T]) -> tuple[str, T]:
        """The id that a story has now, and one part of it. The chat's muted authors are left out."""
        with closing(Store(self._path, imports=self._imports)) as store, _or_no_story(story_id):
            story = self._story(store, destination, story_id)
        return story.id, part(story)

    def search(self, destination: Destination, text: str, span: float | None, now: float) -> list[Found]:
        """The newest stored posts that match, each wording once. No source is asked."""
        query, period = Query.parse(text), _last(span, now) if span else ALL_TIME
        with closing(Store(self._path, imports=self._imports)) as store:
            newest = store.latest(query, period.start, period.end, SEARCHED_POSTS)
            distinct: dict[str, Post] = {}
            for post in filter(PostFilter(destination.muted_authors).admits, newest):
                distinct.setdefault(post.wording, post)
            shown = nlargest(FOUND_POSTS, distinct.values(), key=lambda post: post.original.claimed_at)
            rows = {key: row for key, (row, _) in posts.by_key(store.db, (post.key for post in shown)).items()}
            numbers = stories.stories_of(store.db, list(rows.values()))
            story_of = cache(lambda number: self._story(store, destination, format_id(number)))
            return [
                Found(story_of(number).whole(post), format_id(number))
                if (number := numbers.get(rows.get(post.key, 0)))
                else Found(Entry(whole_line(post)), None)
                for post in shown
            ]

    def _unmuted_desk(self, destination: Destination) -> Desk:
        store = Store(self._path, imports=self._imports)
        return Desk.of_store(store, self._settings, wanted=PostFilter(destination.muted_authors))

    def _story(self, store: Store, destination: Destination, story_id: str) -> StoryReader:
        language = destination.post_filter.reading_language(desk_language(self._settings, store.db))
        dossier = find_story(Filtered(store, lambda: PostFilter(destination.muted_authors)), story_id, language)
        return StoryReader(dossier, can_grow(store.db, dossier.id))

    def status(self) -> Status:
        with Wire(self._path, self._settings) as wire:
            return wire.status()

    def _fetch(self, query: Query, period: Period, *, always: bool = False) -> Asked:
        with Wire(self._path, self._settings) as wire:
            return wire.fetch_if_needed(query, period, always=always)


@contextmanager
def _or_no_story(story_id: str) -> Iterator[None]:
    """The same words whether a story is unknown or hidden from this chat."""
    try:
        yield
    except InputError:
        raise InputError(f"There is no story '{story_id[:40]}'; each one's id is under its headline.") from None


def _last(span: float, now: float) -> Period:
    return Period(to_datetime(max(now - span, 0)), to_datetime(horizon(now)))


def _top(
    desk: Desk, destination: Destination, query: Query, period: Period, subscriptions: list[str]
) -> list[Candidate]:
    candidates: list[Candidate] = []
    for story in desk.stories(query, period, slot=WHOLE_PERIOD, top=MAX_RANK):
        candidate = Candidate.of(story)
        claims = candidate.claims
        if story.id not in destination.muted_stories:
            matched = tuple(each for each in subscriptions if any(map(parse_stored(each).matches, story.posts)))
            item = replace(candidate.item, lines=tuple(claim.line for claim in claims[:LINES]), matched=matched)
            candidates.append(Candidate(item, tuple(claims[:LINES])))
        if len(candidates) == destination.preferences.headlines:
            break
    return candidates

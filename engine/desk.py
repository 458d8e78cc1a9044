"""The one object that front ends and Python users talk to."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import structs

from engine.briefing.models import BRIEFED, Briefing
from engine.collection import Collection, Filtered, InMemory, find_story
from engine.errors import InputError, suggest
from engine.formats.options import ReadOptions, Rejections
from engine.formats.read import read_posts
from engine.language_choice import desk_language
from engine.parallel import IN_PROCESS, ParallelMap
from engine.paths import database_path
from engine.placements import ARCHIVE
from engine.post import Post
from engine.progress import Progress, no_progress
from engine.query import Query
from engine.settings import Settings
from engine.status import Problem
from engine.stories.dossier import Dossier
from engine.stories.filters import PostFilter
from engine.stories.models import Story
from engine.stories.ranking import rank_stories
from engine.stories.view import STORY_METHODS, View
from engine.summaries.models import Summary
from engine.summaries.summarize import Request, summarize
from engine.times import ALL_TIME, DAY, UNDATED, Period, horizon, parse_slot, whole_slots
from engine.trusted import Trusted

if TYPE_CHECKING:
    from engine.store.store import Store
    from engine.telling.timeline import ToldLine

WHOLE_PERIOD = "all"


@dataclass(frozen=True, slots=True)
class ImportReport:
    """How many of an import's records were new, already stored and unreadable."""

    imported: int
    duplicates: int
    rejected: int


class Desk:
    """Stories, summaries and search over the database (`Desk.open`) or over some files alone (`Desk.from_files`)."""

    def __init__(
        self,
        collection: Collection,
        settings: Settings,
        progress: Progress = no_progress,
        rejections: Rejections | None = None,
        parallel: ParallelMap = IN_PROCESS,
    ) -> None:
        self._collection = collection
        self._store: Store | None = None  # the database, of which the collection may be only a part
        self._parallel = parallel
        self._progress = progress
        self.settings = settings
        self.rejections = rejections or Rejections()  # the broken records of every file that this desk has read

    @classmethod
    def open(cls, path: Path | None = None, settings: Settings | None = None, progress: Progress = no_progress) -> Self:
        """Open the database at `path`, or the user's own. It is created if need be."""
        from engine.store.store import Store

        return cls.of_store(Store(path or database_path()), settings or Settings(), progress, ParallelMap())

    @classmethod
    def of_store(
        cls,
        store: "Store",
        settings: Settings,
        progress: Progress = no_progress,
        parallel: ParallelMap = IN_PROCESS,
        *,
        wanted: PostFilter | None = None,
    ) -> Self:
        """A desk over a database that is already open, or over its `wanted` posts. Closing the desk closes it."""
        collection = store if wanted is None or wanted.admits_all else Filtered(store, lambda: wanted)
        desk = cls(collection, settings, progress, parallel=parallel)
        desk._store = store
        return desk

    @classmethod
    def from_files(
        cls,
        paths: Iterable[Path],
        settings: Settings | None = None,
        progress: Progress = no_progress,
        reading: ReadOptions | None = None,
    ) -> Self:
        """Open only these files, in memory. No database is touched."""
        rejections = Rejections()
        settings = settings or Settings()
        posts = chain.from_iterable(read_posts(path, rejections, progress, reading) for path in paths)
        parallel = ParallelMap()
        collection = InMemory(map(Trusted(settings.trusted).mark, posts), progress, parallel)
        return cls(collection, settings, progress, rejections, parallel)

    @property
    def language(self) -> str | None:
        """The language that stories are headed in, where a post has it."""
        return desk_language(self.settings, self._store.db if self._store else None)

    def close(self) -> None:
        self._collection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_files(self, paths: Iterable[Path], reading: ReadOptions | None = None) -> ImportReport:
        """Store the files' posts and find their stories. Running it again changes nothing, or finishes the job."""
        if not (store := self._store):
            raise InputError("A desk made from files has no database to import into; use Desk.open().")
        from engine.collect import backlog
        from engine.collect.ranked_slots import RankingAhead
        from engine.store.database import translate_db_errors

        mark = Trusted(self.settings.trusted).with_stored(store.db).mark
        rejected_before, counts = self.rejections.count, []
        ahead = RankingAhead(store, self.settings.slot_seconds, self.language)
        with translate_db_errors(store.path), closing(ahead):
            try:
                for path in paths:
                    posts = map(mark, read_posts(path, self.rejections, self._progress, reading))
                    counts.append(backlog.import_posts(store.db, store.path, path, posts))
            except InputError:  # the files before the bad one are kept, whole
                backlog.catch_up(store.db, store.path, ARCHIVE, self._progress, self._parallel, ahead)
                raise
            backlog.catch_up(store.db, store.path, ARCHIVE, self._progress, self._parallel, ahead)
        imported = sum(added for added, _ in counts)
        return ImportReport(
            imported, sum(seen for _, seen in counts) - imported, self.rejections.count - rejected_before
        )

    def unfinished_imports(self) -> list[Problem]:
        """The imports that were interrupted or are still running. While there are any, results may be incomplete."""
        return self._store.unfinished_imports() if self._store else []

    def search(self, query: Query | str = "", period: Period = ALL_TIME, limit: int | None = None) -> Iterator[Post]:
        """Matching posts, newest first."""
        return self._collection.latest(_parsed(query), period.start, period.end, limit)

    def stories(
        self,
        query: Query | str = "",
        period: Period = ALL_TIME,
        *,
        slot: str | None = None,
        top: int | None = 10,
        method: str = STORY_METHODS[0],
    ) -> Iterator[Story]:
        """Each slot's stories, in slot order and then by rank.

        `slot="all"` makes the period one slot, and `top=None` lists every cluster, newsworthy or not.
        Without a period, files are read whole and the database for the 24 hours up to its newest match.
        """
        if method not in STORY_METHODS:
            raise InputError(f"There is no method '{method}'; {suggest(method, STORY_METHODS)}.")
        query = _parsed(query)
        length = None if slot == WHOLE_PERIOD else parse_slot(slot or self.settings.slot)
        view = View(query, period or self._default_period(query, length), length, top, self.language)
        if method == "twibing":
            from engine.stories.twibing.method import find_stories

            posts = self._collection.posts(Query(), view.lookback, view.period.end)
            return find_stories(posts, view, self.settings.twibing, self._parallel)
        is_everything = self._collection is self._store and not query
        if self._store and self._store.has_imports and length and top and is_everything:
            from engine.collect.ranked_slots import RankedSlots

            return RankedSlots(self._store, length, view.language).stories(view.period, top, self._parallel)
        return rank_stories(*self._collection.tracked(query, view.lookback, view.period.end), view, self._parallel)

    def timeline(
        self, query: Query | str = "", period: Period = ALL_TIME, *, story: str | None = None, slot: str | None = None
    ) -> Iterator["ToldLine"]:
        """Every line that a subscriber to the query would be told at the default settings, in order.

        With `story`, only that story's posts count. The default period is that of `summarize`.
        """
        from engine.telling.timeline import tell

        query, settings = (
            _parsed(query),
            structs.replace(self.settings, slot=slot or self.settings.slot, language=self.language),
        )
        if story is None:
            period = period or self._default_period(query, settings.slot_seconds)
            found, successors = self._collection.tracked(query, period.start, period.end, with_revisions=True)
            return tell(list(found), successors, query, settings)
        dossier = self.story(story)
        members = [structs.replace(each, story=dossier.number) for each in dossier.placements]
        return tell([each for each in members if period.start <= each.post.at < period.end], {}, query, settings)

    def story(self, story_id: str) -> Dossier:
        """A story from first to last, under the id that it has now."""
        return find_story(self._collection, story_id, self.language)

    def briefing(
        self, query: Query | str = "", period: Period = ALL_TIME, *, top: int = BRIEFED, stories: Sequence[str] = ()
    ) -> Briefing:
        """The top stories of a period, or those with these ids, each from its first post up to the period's end."""
        from engine.briefing.writing import brief

        stories = stories or [story.id for story in self.stories(query, period, slot=WHOLE_PERIOD, top=top)]
        briefed = []
        for dossier in {each.number: each for each in map(self.story, stories)}.values():
            if placements := tuple(each for each in dossier.placements if each.post.at < period.end):
                briefed.append(brief(replace(dossier, placements=placements)))
        return Briefing(tuple(briefed))

    def summarize(
        self,
        query: Query | str = "",
        period: Period = ALL_TIME,
        *,
        story: str | None = None,
        sentences: int = 5,
        keywords: int = 20,
        method: str = "coverage",
    ) -> Summary:
        """What the matching posts say, or those of one story.

        Without a period, files and stories are read whole and the database for the 24 hours up to its newest match.
        """
        query = _parsed(query)
        if not period and story is None:
            period = self._default_period(query, slot=1)
        request = Request(query, period, story, sentences, keywords, method)
        return summarize(self._collection, request, self.settings.layered)

    def _default_period(self, query: Query, slot: int | None) -> Period:
        """The day up to the newest match that is not dated in the future.

        It is widened to whole slots, so that a closed slot reads the same whenever it is asked for.
        """
        if not self._store:
            return ALL_TIME
        now = horizon(time.time())
        newest_matches = (self._collection.latest(each, -math.inf, now, 1) for each in (query, Query()))
        newest = next(chain.from_iterable(newest_matches), None)
        if newest is None or newest.at == UNDATED:
            return ALL_TIME
        return whole_slots(newest.at - DAY, newest.at, slot or self.settings.slot_seconds)


def _parsed(query: Query | str) -> Query:
    return Query.parse(query) if isinstance(query, str) else query

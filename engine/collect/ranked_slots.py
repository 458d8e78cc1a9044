"""Keep the ranked stories of closed slots, so that asking for them again reads no more than their own posts.

A kept slot only saves work. It goes when its posts change, and is ranked again when it is next asked for.
"""

import json
import math
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, reduce
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack

from engine.parallel import IN_PROCESS, ParallelMap, WorkerDiedError, WorkerProcess
from engine.placements import ARCHIVE, HISTORY, MERGE_STEP_SECONDS, ClosedSlot
from engine.progress import Progress
from engine.query import Query
from engine.store import checkpoints, pages, posts, problems
from engine.store.database import transaction, translate_db_errors, unless_busy
from engine.store.pages import Page
from engine.store.store import Store
from engine.stories.models import Story
from engine.stories.ranking import rank_stories
from engine.stories.view import View
from engine.times import UNDATED, Period, slot_start, to_datetime

TOP = 25  # stories on a page: what a tall terminal shows
BUSY_STEP = 2000  # posts in a quarter of an hour; with fewer, an import leaves the ranking until it is asked for
RUN = 4  # slots that an import ranks together, since each run must also read the slot before it


class KeptStory(NamedTuple):
    """A story without its posts, and the rows that hold them."""

    story: Story
    rows: list[int]


class _KeptSlot(Struct):
    top: int  # how many were asked for; the first few are the same however many follow
    stories: list[KeptStory]


_decode = msgpack.Decoder(_KeptSlot).decode


class RankedSlots:
    """The stories of all of a database's posts, in slots of one length and headed in one language."""

    def __init__(self, store: Store, slot: int, language: str | None) -> None:
        self._store, self._db = store, store.db
        self._slot, self._language = slot, language
        self._prefix = json.dumps(["slot", ranking_version(), slot, language])

    def stories(self, period: Period, top: int, parallel: ParallelMap) -> Iterator[Story]:
        """What `rank_stories` gives for the period. Slots that were not kept are ranked, and then kept."""
        since = period.start
        with translate_db_errors(self._store.path):
            for end in pages.ends(self._db, self._prefix, period.start + self._slot, period.end):
                if (kept := self.kept(end - self._slot, top)) is None:
                    continue
                yield from self._rank_and_keep(since, end - self._slot, top, parallel)
                for story, rows in kept:
                    yield replace(story, posts=tuple(post for _, post in posts.load_rows(self._db, rows)))
                since = end
            yield from self._rank_and_keep(since, period.end, top, parallel)

    def kept(self, start: float, top: int) -> list[KeptStory] | None:
        """One slot's first stories, if so many are kept. None are trusted while any stories are being found again."""
        if any(checkpoints.backlog(self._db, timeline) for timeline in (ARCHIVE, HISTORY)):
            return None
        body = pages.load(self._db, self._key(start))
        slot = body and problems.decoded(self._db, _decode, body, "copy of a ranked slot", "was ranked again")
        return slot.stories[:top] if slot and slot.top >= top else None

    def rank(self, since: float, until: float, top: int, parallel: ParallelMap = IN_PROCESS) -> Iterator[Story]:
        onwards = Period(to_datetime(since))  # a period with an end and no start would leave out undated posts
        view = View(Query(), onwards, self._slot, top, self._language)
        return rank_stories(*self._store.tracked(view.query, view.lookback, until), view, parallel)

    def page_of(self, start: float, top: int, stories: Iterable[Story]) -> Page:
        """One slot's stories as they are stored. They depend on the slot before it too."""
        kept = [KeptStory(replace(story, posts=()), posts.rows_of(self._db, story.posts)) for story in stories]
        return Page(self._key(start), start - self._slot, start + self._slot, msgpack.encode(_KeptSlot(top, kept)))

    def _rank_and_keep(self, since: float, until: float, top: int, parallel: ParallelMap) -> Iterator[Story]:
        if since >= until:
            return
        closed, guard, ranked = min(until, checkpoints.final_until(self._db)), None, []
        if closed - since >= self._slot:
            with unless_busy(self._db):
                guard = pages.guard(self._db, since - self._slot, closed)
        for slot, members in groupby(self.rank(since, until, top, parallel), lambda story: story.slot):
            stories = list(members)
            if guard and slot and since <= slot.timestamp() <= closed - self._slot:
                ranked.append(self.page_of(slot.timestamp(), top, stories))
            yield from stories
        if guard:
            with unless_busy(self._db), transaction(self._db):
                if pages.release(self._db, guard):
                    pages.put(self._db, ranked)

    def _key(self, start: float) -> str:
        return f"{self._prefix}{start:.0f}"


class RankingAhead:
    """Ranks an import's busy slots in another process, while the tracker goes on with the later ones."""

    def __init__(self, store: Store, slot: int, language: str | None) -> None:
        self._store, self._slot, self._language = store, slot, language
        self._worker: WorkerProcess | None = None
        self._busy: set[int] = set()  # the starts of slots whose posts are not all placed yet
        self._ranked: list[Future[list[Page]]] = []

    def follow(self, closed: ClosedSlot) -> None:
        """Take note of placements that have been stored."""
        end = closed.start + MERGE_STEP_SECONDS
        if len(closed.placements) >= BUSY_STEP:
            self._busy.update(range(slot_start(closed.start, self._slot), end, self._slot))
        self._start_before(end, RUN)

    def finish(self, progress: Progress) -> list[Page]:
        """Wait for the pages, once every post has been placed."""
        self._start_before(math.inf, 1)
        ranked: list[Page] = []
        with suppress(WorkerDiedError):  # it has been logged, and the rest are ranked when they are asked for
            for done, run in enumerate(self._ranked):
                progress("Ranking stories", done, len(self._ranked))
                ranked += run.result()
        return ranked

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown()

    def _start_before(self, end: float, fewest: int) -> None:
        """Send off the busy slots that end by then, if they are enough."""
        end = min(end, checkpoints.final_until(self._store.db))
        if len(starts := sorted(start for start in self._busy if UNDATED < start <= end - self._slot)) >= fewest:
            self._busy.difference_update(starts)
            with suppress(OSError):
                worker = self._worker = self._worker or WorkerProcess()
                self._ranked.append(worker.submit(_rank_slots, self._store.path, starts, self._slot, self._language))


def _rank_slots(path: Path, starts: list[int], slot: int, language: str | None) -> list[Page]:
    ranked: list[Page] = []
    with closing(Store(path)) as store:
        slots = RankedSlots(store, slot, language)
        for _, adjoining in groupby(enumerate(starts), lambda each: each[1] - each[0] * slot):
            run = [start for _, start in adjoining]
            found = list(slots.rank(run[0], run[-1] + slot, TOP))
            ranked += (slots.page_of(at, TOP, (each for each in found if each.slot == to_datetime(at))) for at in run)
    return ranked


@cache
def ranking_version() -> int:
    """A checksum of the code and data that make a page, so that any change to them retires the stored pages."""
    engine = Path(__file__).parents[1]
    files = [Path(__file__), *engine.glob("*.py")]
    files += (file for package in ("text", "facts", "stories", "browse") for file in (engine / package).rglob("*.*"))
    sources = sorted(file for file in files if "__pycache__" not in file.parts)
    return reduce(lambda checksum, file: zlib.crc32(file.read_bytes(), checksum), sources, 0)

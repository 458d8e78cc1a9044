"""Find the stories of posts that were imported or fetched, carrying the tracker's work on from where it stopped.

Imports share one timeline, so the database gives the same stories as its files would, in whatever order they came.
"""

import math
import os
import time
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from sqlite_utils import Database

from engine.collect.import_writer import ImportWriter
from engine.collect.ranked_slots import RankingAhead
from engine.parallel import IN_PROCESS, ParallelMap
from engine.placements import ARCHIVE, HISTORY, MERGE_STEP_SECONDS
from engine.post import Post
from engine.progress import Progress, no_progress
from engine.status import ProblemKind
from engine.store import checkpoints, marks, pages, posts, problems, stories
from engine.store.database import lock_for, transaction
from engine.stories.tracker import MEMORY_SECONDS, Tracker
from engine.times import DAY, slot_start

_LOCKS = {ARCHIVE: "import", HISTORY: "history"}


def import_posts(db: Database, path: Path, file: Path, stream: Iterable[Post]) -> tuple[int, int]:
    """Store a file's posts a page at a time, and return how many were new and how many there were.

    The file counts as unfinished from its first page to its last, so that a killed import does not pass for whole.
    """
    seen = 0
    name = "standard input" if file == Path("-") else os.fsencode(file.absolute()).decode(errors="replace")
    remaining = iter(stream)
    with closing(ImportWriter(db, path)) as writer:
        try:
            while page := list(islice(remaining, posts.PAGE)):
                if not seen:
                    problems.note(db, ProblemKind.IMPORT, name, "it has not been imported to its end", time.time())
                writer.write(page)
                seen += len(page)
        finally:  # the pages before a fault are kept
            added = writer.wait()
    problems.clear(db, ProblemKind.IMPORT, name)
    return added, seen


def catch_up(
    db: Database,
    path: Path,
    name: str,
    progress: Progress = no_progress,
    parallel: ParallelMap = IN_PROCESS,
    ahead: RankingAhead | None = None,
) -> None:
    """Find the stories of a timeline's backlog, waiting for any other process that is doing so."""
    if checkpoints.backlog(db, name):
        with lock_for(path, _LOCKS[name]):
            _catch_up(db, name, progress, parallel, ahead)


@contextmanager
def locked(path: Path, timeout: float = -1) -> Iterator[None]:
    """Keep every process from finding the stories of imports or history. Raises `filelock.Timeout`."""
    with lock_for(path, _LOCKS[ARCHIVE]).acquire(timeout), lock_for(path, _LOCKS[HISTORY]).acquire(timeout):
        yield


def finish_all(db: Database, progress: Progress) -> None:
    """Empty both backlogs. The caller is inside `locked`."""
    for name in _LOCKS:
        _catch_up(db, name, progress, ParallelMap())


def _catch_up(
    db: Database, name: str, progress: Progress, parallel: ParallelMap, ahead: RankingAhead | None = None
) -> None:
    """Place the backlog's posts, and again any others that they bear on. If it is killed, the next run starts over."""
    if not (backlog := checkpoints.backlog(db, name)):
        return
    last_entry, since, until = backlog
    start, state = checkpoints.latest(db, name, since) or (-math.inf, None)
    rows = posts.of_timeline(db, name, start, math.inf)
    first, last = _affected(rows, since, until)
    rows = rows[first:last] or [(0, since)]  # all may since have been withdrawn
    if first:
        start, state = slot_start(rows[0][1], MERGE_STEP_SECONDS), None
    tracker = Tracker.load(state) if state else Tracker(name)
    with transaction(db):
        marks.pin(db, name)
        stories.drop_merges(db, name, start, rows[-1][1])
        checkpoints.drop(db, name, start, rows[-1][1])
        guard = pages.guard(db, rows[0][1] - 2 * DAY, rows[-1][1] + DAY)  # no slot is longer than a day

    # The last slot may get more posts from the next file, so the state is saved from before it.
    open_at = slot_start(rows[-1][1], MERGE_STEP_SECONDS)
    closed = bisect_left(rows, float(open_at), key=lambda row: row[1])
    for done in _track(db, tracker, rows[:closed], parallel, ahead):
        progress("Finding stories", done, len(rows))
    state = tracker.save()
    for done in _track(db, tracker, rows[closed:], parallel, ahead):
        progress("Finding stories", closed + done, len(rows))
    ranked = ahead.finish(progress) if ahead else []
    with transaction(db):
        is_unchanged = pages.release(db, guard)
        pages.drop_after(db, rows[0][1])
        checkpoints.save(db, name, open_at, state)
        checkpoints.clear_backlog(db, name, last_entry)
        marks.follow_pins(db, name)
        pages.put(db, ranked if is_unchanged else [])


def _affected(rows: stories.PostRefs, since: float, until: float) -> tuple[int, int]:
    """The stretch of rows around a period, out to the nearest silences that the tracker's memory does not cross."""
    first = 0
    for index in range(1, len(rows)):
        if rows[index][1] - rows[index - 1][1] > MEMORY_SECONDS:
            if rows[index][1] > until:
                return first, index
            if rows[index][1] <= since:
                first = index
    return first, len(rows)


def _track(
    db: Database, tracker: Tracker, rows: stories.PostRefs, parallel: ParallelMap, ahead: RankingAhead | None
) -> Iterator[int]:
    """Place and store some posts, yielding how many are done."""
    waiting: deque[int] = deque()

    def in_order() -> Iterator[Post]:
        for row, post in posts.load(db, rows):
            waiting.append(row)
            yield post

    done = 0
    for closed in tracker.track(in_order(), parallel):
        with transaction(db):
            stories.save(db, tracker.timeline, closed, [waiting.popleft() for _ in closed.placements])
        if ahead:
            ahead.follow(closed)
        yield (done := done + len(closed.placements))

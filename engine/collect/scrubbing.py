"""Remove every trace of deleted, edited and pruned words: from the tracker, the outbox, the index and the file.

Such words are hidden at once. Removing their traces takes time in proportion to the database, so it is done
after pruning, before a backup, and otherwise twice a day.
"""

import math
import time
from contextlib import suppress
from pathlib import Path

from sqlite_utils import Database

from engine.collect import backlog
from engine.collect.live import MAX_NEWS_AGE_SECONDS, restore
from engine.placements import ARCHIVE, HISTORY, LIVE
from engine.progress import Progress, no_progress
from engine.store import checkpoints, erasures, outbox, posts, search, sent_lines
from engine.store.database import transaction
from engine.stories.tracker import Tracker
from engine.times import HOUR

SCRUB_EVERY_SECONDS = 12 * HOUR


def scrub(db: Database, progress: Progress = no_progress) -> None:
    """Remove the traces of whatever has been erased since the last time. The caller is inside `backlog.locked`."""
    if not (pending := erasures.pending(db)):
        return
    last, oldest = pending
    for name in (ARCHIVE, HISTORY):  # a live post may first have been history, at the time that it claims
        checkpoints.drop(db, name, oldest - MAX_NEWS_AGE_SECONDS, math.inf)
    if closed_until := checkpoints.closed_until(db):
        restore(db, tracker := Tracker(LIVE), -math.inf, closed_until, progress)
        checkpoints.replace_live(db, closed_until, tracker.save())
    erasures.drop_orphans(db, progress)
    outbox.erase_deleted(db)
    with transaction(db):
        sent_lines.erase_deleted(db)
    posts.refresh_index(db)
    search.compact_index(db)
    progress("Erasing deleted words", 0, None)
    erasures.rewrite_file(db)
    erasures.finish(db, last, time.time())


def scrub_now(db: Database, path: Path, progress: Progress) -> None:
    """Scrub if there is anything to remove, waiting for any import that is under way."""
    if erasures.pending(db):
        with backlog.locked(path):
            scrub(db, progress)


def scrub_if_due(db: Database, path: Path, progress: Progress) -> None:
    """Scrub if it is long since the last time, unless an import is under way."""
    from filelock import Timeout

    if abs(time.time() - erasures.scrubbed_at(db)) > SCRUB_EVERY_SECONDS and erasures.pending(db):
        with suppress(Timeout), backlog.locked(path, timeout=0):
            scrub(db, progress)

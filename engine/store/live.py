"""The live timeline: posts are placed as they arrive, and each slot is closed when its time is up."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec.structs import replace
from sqlite_utils import Database

from engine.post import Post
from engine.store import posts, timeline
from engine.store.database import transaction
from engine.store.search import Condition
from engine.stories.placements import LIVE, LONGEST_STEP, Placement
from engine.times import slot_start

# When the clock is set back, slots stand still until it has caught up. If that would take longer than this, it was
# wrong before, and what was collected "in the future" is moved to the last closed slot.
LONGEST_STALL = 2 * LONGEST_STEP


def closed_until(db: Database) -> float | None:
    """No live post will ever be added before this time."""
    row = db.execute("SELECT value FROM meta WHERE name = 'closed_until'").fetchone()
    return float(row[0]) if row else None


class LiveTimeline:
    """Only the collector that holds the database's lock may make one."""

    def __init__(self, db: Database, slot: int) -> None:
        self._db = db
        self._step = math.gcd(slot, LONGEST_STEP)
        self._open: dict[int, Placement] = {}  # by row id
        self._closed_until = self._latest = closed_until(db) or 0.0
        saved_at, self._tracker = timeline.checkpoint(db, LIVE, math.inf)
        self.place(posts.load(db, posts.find(db, Condition("timeline = ? AND at >= ?", [LIVE, saved_at]))))

    def arrival(self, now: float) -> float:
        """A time for the next post: its own, and never in a closed slot, even when the clock is set back."""
        self._latest = max(now, self._latest + 2e-6)
        return self._latest

    def place(self, stored: Iterable[tuple[int, Post]]) -> None:
        """Give posts their provisional stories, in the order of their arrival."""
        rows = []
        for row, post in stored:
            self.close_due(post.at)
            self._latest = max(self._latest, post.at)
            self._open[row] = self._tracker.place(post)
            rows.append(row)
        if rows := [row for row in rows if row in self._open]:
            with transaction(self._db):
                timeline.save_placements(self._db, rows, [self._open[row] for row in rows])

    def close_due(self, now: float) -> None:
        """Close the open slot if its time is up, committing its stories and the tracker's state together."""
        end = slot_start(now, self._step)
        if end > self._closed_until or self._closed_until - end > LONGEST_STALL:
            self._close(end)

    def _close(self, end: int) -> None:
        placements = list(self._open.values())
        closed = placements and self._tracker.close(slot_start(placements[0].post.at, self._step), placements)
        if set_back := end < self._closed_until:
            self._tracker.rewind(end)
        state = self._tracker.save() if closed or set_back else None
        with transaction(self._db):
            if closed:
                timeline.save(self._db, LIVE, closed, list(self._open))
            if set_back:
                _move_back(self._db, end)
            if state:
                self._db.execute("DELETE FROM checkpoints WHERE timeline = ?", [LIVE])
                self._db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (LIVE, end, state))
            self._db.execute("INSERT OR REPLACE INTO meta VALUES ('closed_until', ?)", [str(end)])
        self._open = {}
        self._latest = end if set_back else max(self._latest, end)
        self._closed_until = end


def _move_back(db: Database, end: int) -> None:
    moment = datetime.fromtimestamp(at := end - 1, UTC)
    moved = list(posts.load(db, posts.find(db, Condition("timeline = ? AND at >= ?", [LIVE, end]))))
    db.conn.executemany(
        "UPDATE posts SET at = ?, body = ? WHERE id = ?",
        [(at, posts.body_of(replace(post, observed_at=moment)), row) for row, post in moved],
    )
    db.conn.executemany(
        "UPDATE placements SET first_seen = min(first_seen, ?) WHERE post = ?", [(at, row) for row, _ in moved]
    )
    db.execute("UPDATE merges SET slot = ? WHERE timeline = ? AND slot >= ?", (at, LIVE, end))

"""The live timeline: posts are placed as they arrive, and each slot is closed when its time is up."""

import math
from collections.abc import Iterable

from sqlite_utils import Database

from engine.post import Post
from engine.store import posts, timeline
from engine.store.database import transaction
from engine.store.search import Condition
from engine.stories.tracker import LIVE, LONGEST_STEP, ClosedSlot, Placement
from engine.times import slot_start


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
                timeline.save(self._db, LIVE, ClosedSlot(0, [self._open[row] for row in rows], []), rows)

    def close_due(self, now: float) -> None:
        """Close the open slot if its time is up, committing its stories and the tracker's state together."""
        end = slot_start(now, self._step)
        if end <= self._closed_until:
            return
        placements = list(self._open.values())
        closed = placements and self._tracker.close(slot_start(placements[0].post.at, self._step), placements)
        state = self._tracker.save() if closed else None
        with transaction(self._db):
            if closed:
                timeline.save(self._db, LIVE, closed, list(self._open))
                self._db.execute("DELETE FROM checkpoints WHERE timeline = ?", [LIVE])
                self._db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (LIVE, end, state))
            self._db.execute("INSERT OR REPLACE INTO meta VALUES ('closed_until', ?)", [str(end)])
        self._open = {}
        self._closed_until = end
        self._latest = max(self._latest, end)

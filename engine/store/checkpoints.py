"""The tracker's saved states, and the backlog of posts whose stories are still to be found.

A checkpoint only saves work: whatever it holds can be made again from the stored posts.
"""

import time
import zlib

from sqlite_utils import Database

from engine.placements import LIVE
from engine.store import problems
from engine.store.database import get_meta, set_meta, transaction
from engine.times import DAY, slot_start

_CHECKSUM_BYTES = 4


def latest(db: Database, timeline: str, before: float) -> tuple[float, bytes] | None:
    """The time and state of the last whole checkpoint up to `before`. A damaged one is reported and dropped."""
    sql = "SELECT at, CAST(state AS BLOB) FROM checkpoints WHERE timeline = ? AND at <= ? ORDER BY at DESC LIMIT 1"
    while row := db.execute(sql, (timeline, before)).fetchone():
        at, stored = row[0], row[1] or b""
        if stored[:_CHECKSUM_BYTES] == _checksum(state := stored[_CHECKSUM_BYTES:]):
            return at, state
        problems.note_damage(db, f"checkpoint of {timeline} stories", "was made again from the stored posts")
        with transaction(db):
            db.execute("DELETE FROM checkpoints WHERE timeline = ? AND at = ?", (timeline, at))
    return None


def save(db: Database, timeline: str, at: float, state: bytes) -> None:
    """Keep the tracker's state from before it saw any post from `at` on. Imports and history keep one a day."""
    with transaction(db):
        if timeline == LIVE:
            db.execute("DELETE FROM checkpoints WHERE timeline = ?", [LIVE])
        else:
            sql = "DELETE FROM checkpoints WHERE timeline = ? AND at BETWEEN ? AND ?"
            db.execute(sql, (timeline, slot_start(at, DAY), at))
        db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (timeline, at, _checksum(state) + state))


def drop(db: Database, timeline: str, after: float, until: float) -> None:
    with transaction(db):
        db.execute("DELETE FROM checkpoints WHERE timeline = ? AND at > ? AND at <= ?", (timeline, after, until))


def live_edition(db: Database) -> int:
    """A number that rises whenever the live checkpoint is replaced by anything but the collector's own tracker."""
    return int(get_meta(db, "live_edition") or 0)


def replace_live(db: Database, at: float, state: bytes) -> None:
    """Replace the live checkpoint, so that a running collector lets go of the state that it holds."""
    with transaction(db):
        save(db, LIVE, at, state)
        set_meta(db, "live_edition", live_edition(db) + 1)


def closed_until(db: Database) -> float | None:
    """The end of the last live slot that is final."""
    value = get_meta(db, "closed_until")
    return float(value) if value else None


def final_until(db: Database) -> float:
    """The time before which collecting will add no live post."""
    return closed_until(db) or time.time()


def set_closed_until(db: Database, end: float) -> None:
    set_meta(db, "closed_until", end)


def backlog(db: Database, timeline: str) -> tuple[int, float, float] | None:
    """The backlog's last entry, and the times of its first and last post. None if no post is waiting."""
    sql = "SELECT max(id), min(since), max(until) FROM backlog WHERE timeline = ?"
    last_entry, since, until = db.execute(sql, [timeline]).fetchone()
    return None if last_entry is None else (last_entry, since, until)


def clear_backlog(db: Database, timeline: str, last_entry: int) -> None:
    with transaction(db):
        db.execute("DELETE FROM backlog WHERE timeline = ? AND id <= ?", (timeline, last_entry))


def _checksum(state: bytes) -> bytes:
    return zlib.crc32(state).to_bytes(_CHECKSUM_BYTES)

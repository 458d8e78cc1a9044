"""Get the words of deleted posts out of the file's bytes, where SQLite leaves copies of them."""

import json
import sqlite3
import time

from sqlite_utils import Database

from engine.errors import StoreError
from engine.progress import Progress
from engine.store.database import BUSY_TIMEOUT_SECONDS, get_meta, set_meta, transaction

ROWS_DROPPED_AT_ONCE = 2000
PAGES_FREED_AT_ONCE = 5000
LOG_WAIT_MILLISECONDS = 500  # other writers wait while the log is being emptied, so it is tried in short spells


def note(db: Database, rows: list[int]) -> None:
    """Record that these posts' words are being deleted or changed. The caller holds a transaction."""
    sql = "INSERT INTO erasures (at) SELECT min(at) FROM posts WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, [json.dumps(rows)])


def pending(db: Database) -> tuple[int, float] | None:
    """The last erasure that has not been scrubbed, and the time of the oldest post in any such. None if all have."""
    last, oldest = db.execute("SELECT max(id), min(at) FROM erasures").fetchone()
    return None if last is None else (last, oldest or 0.0)


def scrubbed_at(db: Database) -> float:
    return float(get_meta(db, "scrubbed_at") or 0)


def finish(db: Database, last: int, now: float) -> None:
    with transaction(db):
        db.table("erasures").delete_where("id <= ?", [last])
        set_meta(db, "scrubbed_at", now)


def drop_orphans(db: Database, progress: Progress) -> None:
    """Delete the rows that are neither listed, nor a tombstone, nor the original of a stored repost."""
    orphan = (
        "timeline IS NULL AND deleted IS NULL AND NOT EXISTS (SELECT 1 FROM posts AS repost WHERE original = posts.id)"
    )
    while rows := [row for (row,) in db.execute(f"SELECT id FROM posts WHERE {orphan}")]:  # reposts, then originals
        for start in range(0, len(rows), ROWS_DROPPED_AT_ONCE):
            progress("Erasing deleted words", start, len(rows))
            with transaction(db):
                page = json.dumps(rows[start : start + ROWS_DROPPED_AT_ONCE])
                db.execute(f"DELETE FROM posts WHERE id IN (SELECT value FROM json_each(?)) AND {orphan}", [page])


def rewrite_file(db: Database) -> None:
    """Write the file anew and empty its log.

    `secure_delete` is not enough: when SQLite moves a row between pages, it can leave a copy that no later
    deletion reaches. Free pages are given back first, since rewriting needs room.
    """
    while db.execute("PRAGMA freelist_count").fetchone()[0] and db.execute("PRAGMA auto_vacuum").fetchone()[0]:
        db.executescript(f"PRAGMA incremental_vacuum({PAGES_FREED_AT_ONCE})")
    db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
    db.vacuum()
    _empty_log(db.conn)


def _empty_log(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA busy_timeout = {LOG_WAIT_MILLISECONDS}")
    try:
        deadline = time.monotonic() + BUSY_TIMEOUT_SECONDS
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                raise StoreError(
                    "Deleted words are still in the database's log, because another program keeps reading it; "
                    "close that program and run the command again."
                )
            time.sleep(LOG_WAIT_MILLISECONDS / 1000)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_SECONDS * 1000}")

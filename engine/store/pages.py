"""Ranked pages, kept until a trigger finds that their posts have changed."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from engine.store.database import transaction

KEPT = 2000  # pages: a few days of slots for a handful of beats


class Page(NamedTuple):
    """A page, with the period of the posts that it was ranked from."""

    key: str
    since: float
    until: float
    body: bytes


def ends(db: Database, prefix: str, first: float, last: float) -> list[float]:
    """The times within a period at which pages end, of those whose keys begin alike."""
    sql = "SELECT until FROM pages WHERE key > ? AND key < ? AND until BETWEEN ? AND ? ORDER BY until"
    return [until for (until,) in db.execute(sql, (prefix, f"{prefix}\U0010ffff", first, last))]


def load(db: Database, key: str) -> bytes | None:
    row = db.execute("SELECT body FROM pages WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def reserve(db: Database, key: str, since: float, until: float) -> int:
    """Call this before reading the posts. If they change meanwhile the reservation goes, and `fill` keeps nothing."""
    with transaction(db):
        _keep_latest(db, KEPT - 1)
        db.execute(
            "INSERT OR IGNORE INTO pages (id, key, since, until) VALUES (?, ?, ?, ?)",
            (_new_id(), key, since, until),
        )
        return int(db.execute("SELECT id FROM pages WHERE key = ?", [key]).fetchone()[0])


def fill(db: Database, reservation: int, body: bytes) -> None:
    with transaction(db):
        db.execute("UPDATE pages SET body = ? WHERE id = ?", (body, reservation))


def guard(db: Database, since: float, until: float) -> int:
    """One reservation for all the pages of a period, for when it is not yet known which there will be."""
    return reserve(db, f"guard {since} {until}", since, until)


def release(db: Database, guard: int) -> bool:
    """End a guard, and return whether its posts are unchanged. The caller holds a transaction."""
    return bool(db.execute("DELETE FROM pages WHERE id = ?", [guard]).rowcount)


def put(db: Database, ranked: Sequence[Page]) -> None:
    """Store pages, in the transaction that has released their guard."""
    sql = "INSERT OR REPLACE INTO pages (id, key, since, until, body) VALUES (?, ?, ?, ?, ?)"
    db.conn.executemany(sql, [(_new_id(), *page) for page in ranked[-KEPT:]])
    _keep_latest(db, KEPT)


def drop_after(db: Database, at: float) -> None:
    """Drop the pages that depend on any post from a time on. The caller holds a transaction."""
    db.execute("DELETE FROM pages WHERE until > ?", [at])


def stamp(db: Database) -> tuple[object, ...]:
    """A value that changes whenever posts are added, placed, edited or withdrawn, or a slot closes."""
    sql = """SELECT (SELECT max(id) FROM posts), (SELECT max(post) FROM placements),
        (SELECT group_concat(value) FROM meta WHERE name IN ('revision', 'closed_until'))"""
    return tuple(db.execute(sql).fetchone())


def _keep_latest(db: Database, count: int) -> None:
    db.execute("DELETE FROM pages WHERE id IN (SELECT id FROM pages ORDER BY until DESC LIMIT -1 OFFSET ?)", [count])


def _new_id() -> int:
    """SQLite would give a deleted row's id to the next, and a stale reservation would then pass for a new one."""
    return secrets.randbits(62)

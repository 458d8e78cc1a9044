"""Ranked pages, kept until a trigger finds that their posts have changed."""

import secrets

from sqlite_utils import Database

from engine.store.database import transaction

KEPT = 2000  # pages: a few days of slots for a handful of beats


def load(db: Database, key: str) -> bytes | None:
    row = db.execute("SELECT body FROM pages WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def reserve(db: Database, key: str, since: float, until: float) -> int:
    """Call this before reading the posts. If they change meanwhile the reservation goes, and `fill` keeps nothing."""
    with transaction(db):
        db.execute(
            "DELETE FROM pages WHERE id IN (SELECT id FROM pages ORDER BY until DESC LIMIT -1 OFFSET ?)", [KEPT - 1]
        )
        db.execute(
            "INSERT OR IGNORE INTO pages (id, key, since, until) VALUES (?, ?, ?, ?)",
            (secrets.randbits(62), key, since, until),  # SQLite would give a deleted row's id to the next
        )
        return int(db.execute("SELECT id FROM pages WHERE key = ?", [key]).fetchone()[0])


def fill(db: Database, reservation: int, body: bytes) -> None:
    with transaction(db):
        db.execute("UPDATE pages SET body = ? WHERE id = ?", (body, reservation))


def stamp(db: Database) -> tuple[object, ...]:
    """A value that changes whenever posts are added, placed, edited or withdrawn, or a slot closes."""
    sql = """SELECT (SELECT max(id) FROM posts), (SELECT max(post) FROM placements),
        (SELECT group_concat(value) FROM meta WHERE name IN ('revision', 'closed_until'))"""
    return tuple(db.execute(sql).fetchone())

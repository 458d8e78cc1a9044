"""The posts that their source is to be asked about again, for their authors' names and their moderation labels."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlite_utils import Database

from engine.placements import ARCHIVE
from engine.post import Post
from engine.store import posts, search
from engine.store.database import transaction

STORED_WITHIN_SECONDS = 60  # a post is put on the list just before it is stored, perhaps by another process


class Review(NamedTuple):
    """A post that is due, and when it was first put on the list."""

    post: Post
    since: float


def add(db: Database, due_at: Mapping[str, float], now: float) -> None:
    """Put these keys on the list. Meeting a post again never puts off its turn."""
    sql = (
        "INSERT INTO reviews (key, due, since) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET due = min(due, excluded.due)"
    )
    with transaction(db):
        db.conn.executemany(sql, [(key, at, now) for key, at in due_at.items()])


def put_off(db: Database, due_at: Mapping[str, float | None]) -> None:
    """Set when each of these keys is next due. None takes it off the list."""
    with transaction(db):
        db.conn.executemany("UPDATE reviews SET due = ? WHERE key = ?", [(at, key) for key, at in due_at.items()])
        db.execute("DELETE FROM reviews WHERE due IS NULL")


def due(db: Database, now: float, limit: int) -> list[Review]:
    """The latest posts that are due. Those that are no longer stored, or were imported, leave the list."""
    listed = "SELECT key, since FROM reviews WHERE due <= ? ORDER BY due DESC LIMIT ?"
    collected = "SELECT key FROM posts WHERE key IN (SELECT value FROM json_each(?)) AND timeline IS NOT ?"
    while since := dict(db.execute(listed, (now, limit))):
        stored = posts.by_key(db, [key for (key,) in db.execute(collected, (json.dumps(list(since)), ARCHIVE))])
        if gone := since.keys() - stored.keys():
            ends = {key: since[key] + STORED_WITHIN_SECONDS for key in gone}
            put_off(db, {key: end if end > now else None for key, end in ends.items()})
        if stored:
            return [Review(post, since[key]) for key, (_, post) in stored.items()]
    return []


def apply(db: Database, reviewed: Sequence[Post]) -> None:
    """Inside a transaction: give stored posts these authors and this sensitivity, and change nothing else."""
    if not reviewed:
        return
    keyed = {post.key: post for post in reviewed}
    stored = posts.by_key(db, keyed)
    rows = [row for row, _ in stored.values()]
    posts.unindex(db, rows)
    for key, (row, old) in stored.items():
        new = keyed[key]
        sensitive = new.sensitive if new.pictures == old.pictures else old.sensitive  # it may have been edited since
        body = posts.body_of(replace(old, author=new.author, sensitive=sensitive))
        db.execute("UPDATE posts SET body = ? WHERE id = ?", (body, row))
    search.add_entries(db, posts.indexed_entries(db, rows))

"""The accounts that the user has trusted or untrusted by command, and the mark on their stored posts."""

import re

from sqlite_utils import Database

from engine.store.database import transaction


def choices(db: Database) -> dict[str, bool]:
    """Whether each handle is trusted, the oldest choice first."""
    sql = "SELECT handle, is_trusted FROM trusted ORDER BY rowid"
    return {handle: bool(is_trusted) for handle, is_trusted in db.execute(sql)}


def choose(db: Database, handle: str, is_trusted: bool | None) -> None:
    """Store a choice, or with None forget it."""
    with transaction(db):
        db.execute("DELETE FROM trusted WHERE handle = ?", [handle])
        if is_trusted is not None:
            db.execute("INSERT INTO trusted VALUES (?, ?)", (handle, is_trusted))


def mark_posts(db: Database, handle: str, is_trusted: bool) -> None:
    """Put the mark on an account's stored posts, or take it off."""
    # The search index lacks the posts known only from a repost. LIKE ignores the case of ASCII letters alone.
    pattern = '%"handle":"{}"%'.format(re.sub(r"[^ -~]", "_", handle))
    sql = """SELECT id, json_extract(body, '$.author.handle') FROM posts
        WHERE body LIKE ? AND json_valid(body) AND ifnull(json_extract(body, '$.author.trusted'), 0) != ?"""
    rows = [(row,) for row, name in db.execute(sql, (pattern, is_trusted)) if (name or "").lower() == handle]
    body = "json_set(body, '$.author.trusted', json('true'))" if is_trusted else "json_remove(body, '$.author.trusted')"
    with transaction(db):
        db.conn.executemany(f"UPDATE posts SET body = {body} WHERE id = ? AND deleted IS NULL", rows)

"""The plain posts that were imported before format 7, when some rows were read differently. See `collect/rereading`."""

import json
from collections.abc import Iterable

from sqlite_utils import Database

from engine.placements import ARCHIVE
from engine.store import erasures, posts


def any_left(db: Database) -> bool:
    return db.execute("SELECT 1 FROM early_imports LIMIT 1").fetchone() is not None


def without_signs(db: Database) -> list[int]:
    """A page of those that cannot be found by their signs yet."""
    return [row for (row,) in db.execute("SELECT post FROM early_imports WHERE words IS NULL LIMIT ?", [posts.PAGE])]


def set_signs(db: Database, signs: Iterable[tuple[int, int | None, int]]) -> None:
    """Store the sign of each post's words, and that of its name, given before its row id."""
    db.conn.executemany("UPDATE early_imports SET words = ?, name = ? WHERE post = ?", signs)


def with_signs(db: Database, signs: Iterable[int]) -> list[tuple[int, int, int | None]]:
    """The row ids and both signs of the posts that have any of these, in the order in which they were imported."""
    sql = """SELECT post, words, name FROM early_imports
        WHERE words IN (SELECT value FROM json_each(:signs)) OR name IN (SELECT value FROM json_each(:signs))"""
    return sorted(db.execute(sql, {"signs": json.dumps(list(signs))}))


def settle(db: Database, keys: Iterable[str]) -> None:
    """Forget the posts with these keys, which are still read as they were."""
    sql = "DELETE FROM early_imports WHERE post IN (SELECT id FROM posts WHERE key IN (SELECT value FROM json_each(?)))"
    db.execute(sql, [json.dumps(list(keys))])


def hand_over(db: Database, keys: dict[int, str]) -> int:
    """Inside a transaction: unlist some rows and give them new keys, so that the posts with those keys take them.

    Stars and mutes follow rows, and so are kept. Returns how many of the rows were still there.
    """
    sql = "SELECT post FROM early_imports WHERE post IN (SELECT value FROM json_each(?))"
    if not (rows := [row for (row,) in db.execute(sql, [json.dumps(list(keys))])]):
        return 0
    posts.unindex(db, rows)
    erasures.note(db, rows)
    these = "FROM posts WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(
        f"INSERT INTO backlog (timeline, since, until) SELECT ?, min(at), max(at) {these}", [ARCHIVE, json.dumps(rows)]
    )
    db.execute("UPDATE posts SET timeline = NULL WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(rows)])
    db.conn.executemany("UPDATE OR IGNORE posts SET key = ? WHERE id = ?", [(keys[row], row) for row in rows])
    return len(rows)

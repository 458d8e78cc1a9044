"""Apply the deletions and edits that a source announces. Call these inside a transaction."""

import json
import time
from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from sqlite_utils import Database

from engine.post import Post
from engine.store import articles, erasures, posts, search
from engine.times import CLOCK_SKEW


def erase(db: Database, keys: Iterable[str], now: float) -> int:
    """Leave of each post and its reposts only a tombstone, which keeps them from being stored again."""
    sql = "SELECT id FROM posts WHERE key IN (SELECT value FROM json_each(?)) AND deleted IS NULL"
    if not (found := [row for (row,) in db.execute(sql, [json.dumps(list(keys))])]):
        return 0
    rows = _with_reposts(db, found)
    posts.unindex(db, rows)
    erasures.note(db, rows)
    db.execute(
        """UPDATE posts SET deleted = ?, timeline = NULL, original = NULL, body = ?
        WHERE id IN (SELECT value FROM json_each(?))""",
        (int(now), posts.body_of(Post("", "")), json.dumps(rows)),
    )
    return len(found)


def gone_among(db: Database, keys: Iterable[str]) -> set[str]:
    """Those of these posts that have been withdrawn or pruned."""
    sql = """SELECT value FROM json_each(?)
        WHERE value != '' AND NOT EXISTS (SELECT 1 FROM posts WHERE posts.key = value AND deleted IS NULL)"""
    return {key for (key,) in db.execute(sql, [json.dumps(list(keys))])}


def keys_starting(db: Database, prefix: str) -> list[str]:
    sql = "SELECT key FROM posts WHERE key >= ? AND key < ? AND deleted IS NULL"
    return [key for (key,) in db.execute(sql, (prefix, f"{prefix}\U0010ffff"))]


def revise(db: Database, edits: Sequence[Post]) -> int:
    """Give stored posts their new words and searches. Each keeps its author, its slot and its story."""
    edits = articles.under_stored_ids(db, sorted(edits, key=lambda edit: edit.version_at if edit.is_article else 0))
    stored = posts.by_key(db, [edit.key for edit in edits])
    changed = 0
    for key, edit in {edit.key: edit for edit in edits}.items():
        row, old = stored.get(key, (0, edit))
        if edit.is_article:
            edit = _later_version(old, edit)
        edit = edit.also_found_by(old.found_by)
        if old.repost_of or _editable(old) == _editable(edit):
            continue
        rows = _with_reposts(db, [row])
        posts.unindex(db, rows)
        erasures.note(db, rows)
        times = {name: getattr(old, name) for name in ("created_at", "observed_at", "by_arrival")}
        db.execute(
            "UPDATE posts SET body = ? WHERE id = ?", (posts.body_of(replace(edit, author=old.author, **times)), row)
        )
        search.add_entries(db, posts.indexed_entries(db, rows))
        changed += 1
    return changed


def _later_version(old: Post, edit: Post) -> Post:
    """The version of an article to keep, with its own time in `revised_at`, since `created_at` stays the first one's.

    A revision that is dated in the future shuts out no other.
    """
    if not edit.created_at:
        return replace(edit, revised_at=old.revised_at)
    if edit.version_at < (old.version_at if old.version_at <= time.time() + CLOCK_SKEW else old.claimed_at):
        return old.also_found_by(edit.found_by)
    return replace(edit, revised_at=edit.revised_at or edit.created_at) if edit.version_at > old.claimed_at else edit


def _editable(post: Post) -> tuple[object, ...]:
    return post.text, post.pictures, post.sensitive, post.found_by


def _with_reposts(db: Database, rows: list[int]) -> list[int]:
    sql = "SELECT id FROM posts WHERE original IN (SELECT value FROM json_each(?)) AND deleted IS NULL"
    return list(dict.fromkeys([*rows, *(row for (row,) in db.execute(sql, [json.dumps(rows)]))]))


def due_for_recheck(db: Database, source: str, start: float, end: float) -> list[str]:
    """The ids of a source's stored posts: those never checked first, and the newest before the rest."""
    sql = """SELECT substr(key, length(:source) + 2) FROM posts WHERE key > :source || ':' AND key < :source || ';'
        AND deleted IS NULL AND at >= :start AND at < :end ORDER BY checked, at DESC"""
    return [number for (number,) in db.execute(sql, {"source": source, "start": start, "end": end})]


def mark_checked(db: Database, keys: list[str], now: float) -> None:
    db.execute(
        "UPDATE posts SET checked = ? WHERE key IN (SELECT value FROM json_each(?))", (int(now), json.dumps(keys))
    )

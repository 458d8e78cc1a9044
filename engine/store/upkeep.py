"""Copy the database, and take old posts out of it when the user asks."""

import json
from pathlib import Path

from sqlite_utils import Database

from engine.errors import InputError
from engine.progress import Progress
from engine.store import marks, posts, search, timeline, told
from engine.store.database import explained, transaction
from engine.store.posts import PAGE
from engine.store.search import Condition
from engine.stories.placements import LIVE
from engine.times import UNDATED

PAGES_FREED_AT_ONCE = 5000


def size(db: Database) -> int:
    """In bytes."""
    return int(db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def back_up(db: Database, target: Path) -> None:
    """A whole copy as of one moment, while others go on writing. It has its name only once it is complete."""
    if target.exists():
        raise InputError(f"{target} already exists; name a new file.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with explained(target):
            db.execute("VACUUM INTO ?", [str(partial.absolute())])
        partial.rename(target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}. Name a file in a folder of yours.") from None
    finally:
        if partial.is_file():
            partial.unlink()


def older_than(db: Database, before: float) -> list[int]:
    """Posts without a time have no age, and those of starred stories are the user's to keep."""
    stories = [timeline.in_story(timeline.current_id(db, story)) for story in marks.marked(db, marks.STAR)]
    starred = {row for story in stories for row, _ in posts.find(db, story)}
    old = posts.find(db, Condition("timeline IS NOT NULL AND at > ? AND at < ?", [UNDATED, before]))
    return [row for row, _ in old if row not in starred]


def prune(db: Database, before: float, progress: Progress) -> int:
    """A page at a time, so that it can be interrupted and starves nobody. An original stays in its later reposts."""
    rows = older_than(db, before)
    for start in range(0, len(rows), PAGE):
        progress("Pruning", start, len(rows))
        page = json.dumps(rows[start : start + PAGE])
        with transaction(db):
            search.remove_entries(db, posts.indexed_entries(db, rows[start : start + PAGE]))
            db.execute("DELETE FROM placements WHERE post IN (SELECT value FROM json_each(?))", [page])
            db.execute("UPDATE posts SET timeline = NULL WHERE id IN (SELECT value FROM json_each(?))", [page])
    while _drop_unneeded(db, before):
        progress("Freeing space", 0, None)
    with transaction(db):
        db.execute("DELETE FROM checkpoints WHERE timeline != ? AND at < ?", (LIVE, before))
        db.execute("DELETE FROM gaps WHERE until < ?", [before])
        told.forget(db, before)  # it quotes posts
    while db.execute("PRAGMA freelist_count").fetchone()[0] and db.execute("PRAGMA auto_vacuum").fetchone()[0]:
        db.executescript(f"PRAGMA incremental_vacuum({PAGES_FREED_AT_ONCE})")
    return len(rows)


def _drop_unneeded(db: Database, before: float) -> int:
    """Rows that are neither listed, nor a tombstone, nor the original of a stored repost."""
    with transaction(db):
        return db.execute(
            """DELETE FROM posts WHERE id IN (
                SELECT id FROM posts AS old WHERE at < ? AND timeline IS NULL AND deleted IS NULL
                AND NOT EXISTS (SELECT 1 FROM posts WHERE original = old.id) ORDER BY at DESC LIMIT ?)""",
            (before, PAGE),
        ).rowcount

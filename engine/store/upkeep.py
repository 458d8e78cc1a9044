"""Copy the database, and take old posts out of it when the user asks."""

import json
import os
import sqlite3
from pathlib import Path

from sqlite_utils import Database

from engine.errors import InputError
from engine.outputs import saving
from engine.placements import ARCHIVE
from engine.progress import Progress
from engine.store import erasures, marks, posts, stories
from engine.store.database import error_family, transaction
from engine.store.posts import PAGE
from engine.store.search import Condition
from engine.times import UNDATED, horizon


def size(db: Database) -> int:
    """The database's size in bytes."""
    return int(db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def back_up(db: Database, target: Path) -> None:
    """A whole copy as of one moment, while others go on writing. It has its name only once it is complete."""
    with saving(target, private=True) as draft:
        try:
            db.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(draft)])
        except sqlite3.Error as error:
            if error_family(error) not in ("SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_IOERR"):
                raise  # it is the database's fault, and not the copy's
            raise InputError(f"Cannot write {target}: {error}. Choose a place with enough free space.") from None


def older_than(db: Database, before: float, now: float) -> list[int]:
    """The rows that pruning would delete.

    Posts without a time have no age, and those of starred stories are the user's to keep. A post that claims to
    be recent is kept whenever our clock says that it arrived, since that clock may have been wrong.
    """
    conditions = map(stories.in_story, marks.marked_stories(db, marks.TERMINAL, marks.Mark.STAR))
    starred = {row for story in conditions for row, _ in posts.find(db, story)}
    sql = f"""timeline IS NOT NULL AND at > ? AND at < ?
        AND (timeline = ? OR ({posts.CLAIMED_AT} BETWEEN ? AND ?) IS NOT TRUE)"""
    old = posts.find(db, Condition(sql, [UNDATED, before, ARCHIVE, before, horizon(now)]))
    return [row for row, _ in old if row not in starred]


def prune(db: Database, before: float, now: float, progress: Progress) -> int:
    """Unlist old posts a page at a time, so that nobody is starved. Scrubbing then drops their rows."""
    rows = older_than(db, before, now)
    for start in range(0, len(rows), PAGE):
        progress("Pruning", start, len(rows))
        page = rows[start : start + PAGE]
        with transaction(db):
            posts.unindex(db, page)
            erasures.note(db, page)
            db.execute("DELETE FROM placements WHERE post IN (SELECT value FROM json_each(?))", [json.dumps(page)])
            db.execute(
                "UPDATE posts SET timeline = NULL WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(page)]
            )
    with transaction(db):
        db.execute("DELETE FROM gaps WHERE until < ?", [before])
    return len(rows)

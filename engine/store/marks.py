"""What a reader has read, starred, muted and chosen."""

import json
from collections.abc import Iterable, Mapping

from sqlite_utils import Database

from engine.store.database import transaction

STAR = "star"


def marked(db: Database, mark: str) -> list[int]:
    """Stories under the ids that they had when they were marked, the oldest mark first."""
    return [story for (story,) in db.execute("SELECT story FROM marks WHERE mark = ? ORDER BY rowid", [mark])]


def all_marked(db: Database) -> list[int]:
    return [story for (story,) in db.execute("SELECT DISTINCT story FROM marks")]


def move(db: Database, new_ids: Mapping[int, int]) -> None:
    """Inside a transaction. The marks keep their order."""
    rows = db.execute("SELECT mark, story FROM marks ORDER BY rowid").fetchall()
    db.execute("DELETE FROM marks")
    moved = [(mark, new_ids.get(story, story)) for mark, story in rows]
    db.conn.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", moved)


def add(db: Database, mark: str, story: int) -> None:
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?)", (mark, story))


def remove(db: Database, mark: str, stories: Iterable[int]) -> None:
    with transaction(db):
        db.conn.executemany("DELETE FROM marks WHERE mark = ? AND story = ?", [(mark, story) for story in stories])


def read_among(db: Database, lines: Iterable[int]) -> set[int]:
    sql = "SELECT line FROM read_lines WHERE line IN (SELECT value FROM json_each(?))"
    return {line for (line,) in db.execute(sql, [json.dumps(list(lines))])}


def set_read(db: Database, lines: Iterable[int], read: bool) -> None:
    sql = "INSERT OR IGNORE INTO read_lines VALUES (?)" if read else "DELETE FROM read_lines WHERE line = ?"
    with transaction(db):
        db.conn.executemany(sql, [(line,) for line in lines])


def muted_authors(db: Database) -> list[str]:
    return [account for (account,) in db.execute("SELECT account FROM muted_authors ORDER BY account")]


def set_author_muted(db: Database, account: str, muted: bool) -> None:
    sql = "INSERT OR IGNORE INTO muted_authors VALUES (?)" if muted else "DELETE FROM muted_authors WHERE account = ?"
    with transaction(db):
        db.execute(sql, [account])


def preferences(db: Database) -> str:
    row = db.execute("SELECT value FROM meta WHERE name = 'preferences'").fetchone()
    return str(row[0]) if row else "{}"


def save_preferences(db: Database, encoded: str) -> None:
    with transaction(db):
        db.execute("INSERT OR REPLACE INTO meta VALUES ('preferences', ?)", [encoded])

"""What is known of each source: where it stopped, how it is doing, what was missed and what was spent."""

import json
import math
from typing import Any, NamedTuple

from sqlite_utils import Database

from engine.store import problems
from engine.store.database import transaction
from engine.times import DAY

GAPS_SHOWN = 5


class Entry(NamedTuple):
    cursor: dict[str, Any]
    session: dict[str, Any]  # a login's tokens
    state: str | None
    detail: str | None
    last_success: float | None
    retry_at: float | None
    posts: int


def entry(db: Database, source: str) -> Entry:
    sql = """SELECT CAST(cursor AS BLOB), CAST(session AS BLOB), state, detail, last_success, retry_at, posts
        FROM sources WHERE id = ?"""
    cursor, session, *rest = db.execute(sql, [source]).fetchone() or (None,) * 6 + (0,)
    cursor, session = (
        problems.decoded(db, json.loads, stored or b"{}", f"{name} of source {source}", "starts afresh") or {}
        for name, stored in (("cursor", cursor), ("login", session))
    )
    return Entry(cursor, session, *rest)


def _update(db: Database, source: str, assignments: str, *values: object) -> None:
    db.execute("INSERT OR IGNORE INTO sources (id) VALUES (?)", [source])
    db.execute(f"UPDATE sources SET {assignments} WHERE id = ?", [*values, source])


def advance(db: Database, source: str, cursor: str, posts: int) -> None:
    """Inside the transaction that stores the posts."""
    _update(db, source, "cursor = ?, posts = posts + ?", cursor, posts)


def save_session(db: Database, source: str, session: dict[str, Any]) -> None:
    with transaction(db):
        _update(db, source, "session = ?", json.dumps(session))


def succeed(db: Database, source: str, state: str, now: float) -> None:
    with transaction(db):
        _update(db, source, "state = ?, detail = NULL, last_success = ?, retry_at = NULL", state, now)
        db.execute("UPDATE gaps SET until = ? WHERE source = ? AND until IS NULL", (now, source))


def fail(db: Database, source: str, state: str, detail: str, now: float, retry_at: float | None) -> None:
    """A gap opens at the last success, and stays open until the next."""
    with transaction(db):
        _update(db, source, "state = ?, detail = ?, retry_at = ?", state, detail, retry_at)
        if not db.execute("SELECT 1 FROM gaps WHERE source = ? AND until IS NULL", [source]).fetchone():
            add_gap(db, source, entry(db, source).last_success or now, None, state)


def hold_off(db: Database, source: str, retry_at: float) -> None:
    with transaction(db):
        _update(db, source, "retry_at = ?", retry_at)


def add_gap(db: Database, source: str, since: float, until: float | None, reason: str) -> None:
    db.execute("INSERT INTO gaps (source, since, until, reason) VALUES (?, ?, ?, ?)", (source, since, until, reason))


def gaps(db: Database, source: str) -> list[tuple[float, float | None, str]]:
    """The latest first."""
    sql = "SELECT since, until, reason FROM gaps WHERE source = ? ORDER BY id DESC LIMIT ?"
    return db.execute(sql, (source, GAPS_SHOWN)).fetchall()


def spent(db: Database, now: float) -> int:
    """Today's, in thousandths of a dollar."""
    row = db.execute("SELECT mills FROM spending WHERE day = ?", [int(now // DAY)]).fetchone()
    return int(row[0]) if row else 0


def reserve(db: Database, now: float, cap: int, price: int, fewest: int, most: int) -> int:
    """Charge today for as many items as the cap allows, before they are asked for. 0 if not even the fewest fit."""
    with transaction(db):
        items = min(most, math.floor((cap - spent(db, now)) / price))
        if items < fewest:
            return 0
        _charge(db, now, items * price)
        return items


def refund(db: Database, reserved_at: float, mills: int) -> None:
    with transaction(db):
        _charge(db, reserved_at, -mills)


def _charge(db: Database, now: float, mills: int) -> None:
    sql = "INSERT INTO spending VALUES (?, ?) ON CONFLICT (day) DO UPDATE SET mills = mills + excluded.mills"
    db.execute(sql, (int(now // DAY), mills))

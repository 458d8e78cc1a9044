"""The problems that `status` shows, and reading a stored value that may be damaged."""

import json
import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

import msgspec
from sqlite_utils import Database

from engine.status import Problem, ProblemKind
from engine.store.database import transaction
from engine.times import DAY

T = TypeVar("T")

SHOWN_SECONDS = DAY  # after a problem was last seen
IMPORT_SHOWN_SECONDS = 30 * DAY  # an unfinished import is not seen again until it is run again
MAX_SHOWN = 200

log = logging.getLogger("wiredesk.store")


def note(
    db: Database, kind: ProblemKind, subject: str, detail: str, now: float, *, source: str = "", key: str | None = None
) -> None:
    """Record a problem, or that it goes on. `key` tells it from others of its kind, and is the subject by default."""
    sql = """INSERT INTO problems (kind, source, key, subject, detail, since, last_seen)
        VALUES (:kind, :source, :key, :subject, :detail, :now, :now)
        ON CONFLICT (kind, source, key) DO UPDATE SET subject = :subject, detail = :detail, last_seen = :now"""
    values = {"kind": kind, "source": source, "subject": subject, "detail": detail, "now": now}
    with transaction(db):
        db.execute(f"DELETE FROM problems WHERE NOT ({_IS_CURRENT})", {"now": now})
        db.execute(sql, values | {"key": subject if key is None else key})


def clear(db: Database, kind: ProblemKind, key: str, *, source: str = "") -> None:
    with transaction(db):
        db.execute("DELETE FROM problems WHERE kind = ? AND source = ? AND key = ?", (kind, source, key))


def failing_requests(db: Database, source: str, wanted: Collection[str]) -> dict[str, float]:
    """When each of a source's failing requests last failed. Those that are no longer wanted are cleared."""
    sql = "SELECT key, last_seen FROM problems WHERE kind = ? AND source = ?"
    failing: dict[str, float] = dict(db.execute(sql, (ProblemKind.QUERY, source)))
    for key in failing.keys() - wanted:
        clear(db, ProblemKind.QUERY, key, source=source)
    return failing


_IS_CURRENT = f":now - last_seen < iif(kind = '{ProblemKind.IMPORT}', {IMPORT_SHOWN_SECONDS}, {SHOWN_SECONDS})"


def current(db: Database, now: float, source_names: Mapping[str, str]) -> list[Problem]:
    """The latest problems, without those of sources that are no longer in use. `source_names` is by source id."""
    sql = f"""SELECT kind, subject, detail, since, last_seen, source FROM problems
        WHERE {_IS_CURRENT} AND source IN (SELECT value FROM json_each(:sources))
        ORDER BY since DESC LIMIT {MAX_SHOWN}"""
    parameters = {"now": now, "sources": json.dumps(["", *source_names])}
    return [
        Problem(ProblemKind(kind), subject, detail, _time(since), _time(last_seen), source_names.get(source))
        for kind, subject, detail, since, last_seen, source in db.execute(sql, parameters)
    ]


def note_damage(db: Database, subject: str, outcome: str) -> None:
    """Report a damaged value. Reading goes on even if the report cannot be written."""
    detail, now = f"it is damaged, and {outcome}", time.time()
    sql = "SELECT 1 FROM problems WHERE kind = ? AND key = ? AND last_seen > ?"
    with suppress(sqlite3.Error):
        if db.execute(sql, (ProblemKind.DATABASE, subject, now - _REPEAT_SECONDS)).fetchone():
            return
        note(db, ProblemKind.DATABASE, subject, detail, now)
    log.warning("The database's %s is damaged, and %s.", subject, outcome)


_REPEAT_SECONDS = 1  # one command reads a post several times, and should say so once


def decoded(db: Database, decode: Callable[[bytes], T], stored: bytes, subject: str, outcome: str) -> T | None:
    """Decode a stored value, or report it as damaged and return None."""
    try:
        return decode(stored)
    except (ValueError, msgspec.DecodeError):
        note_damage(db, subject, outcome)
        return None


def _time(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)

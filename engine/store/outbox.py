"""The outbox's rows. Call those that write inside a transaction."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine.notices import Bulletin, Notice, Unconfirmed
from engine.store import changes, problems, sent_lines
from engine.store.database import transaction
from engine.store.destinations import Audience


class OutboxRow(NamedTuple):
    """A waiting notice, with its address and how far sending it has got."""

    id: int
    destination: int
    chat: int
    topic: int
    notice: Notice
    part: int
    unconfirmed_sends: int
    failures: int


_COLUMNS = "outbox.id, destination, chat, topic, CAST(body AS BLOB), part, doubts, failures"
_decode = msgspec.json.Decoder(Notice).decode


def add(db: Database, destination: int, notice: Notice) -> None:
    db.execute("INSERT INTO outbox (destination, body) VALUES (?, ?)", (destination, _encoded(notice)))


def due(db: Database, now: float, busy: Iterable[int], most: int, audience: Audience) -> list[OutboxRow]:
    """The first message of each chat, if it may go now and the chat is not among the busy. The oldest come first."""
    sql = f"""SELECT {_COLUMNS} FROM outbox JOIN (
            SELECT min(outbox.id) AS id, chat, topic FROM outbox JOIN destinations ON destinations.id = destination
            WHERE NOT paused AND {audience.condition} GROUP BY chat
        ) USING (id) WHERE not_before <= ? AND chat NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?"""
    return _read(db, sql, [now, json.dumps(list(busy)), most])


def erase_deleted(db: Database) -> None:
    """Take the words of withdrawn and pruned posts out of every waiting message."""
    _read(db, f"SELECT {_COLUMNS} FROM outbox JOIN destinations ON destinations.id = destination", [])


def _read(db: Database, sql: str, parameters: list[object]) -> list[OutboxRow]:
    """Read some messages as they now stand. A damaged one becomes a notice that something was missed."""
    rows = []
    for number, destination, chat, topic, body, *progress in db.execute(sql, parameters).fetchall():
        notice = problems.decoded(db, _decode, body, f"waiting message {number}", "was not sent") or Unconfirmed()
        if row := _without_deleted(db, OutboxRow(number, destination, chat, topic, notice, *progress)):
            rows.append(row)
    return rows


def _without_deleted(db: Database, row: OutboxRow) -> OutboxRow | None:
    """Rewrite a bulletin without the lines of posts that are gone, or remove it if nothing is left.

    Its messages then break in other places, so one that had begun to go out starts again. The lines that may
    already have arrived stay on record as told, and a notice of their deletion follows.
    """
    if not isinstance(row.notice, Bulletin) or not (gone := changes.gone_among(db, row.notice.quoted_posts())):
        return row
    with transaction(db):
        if not (row.part or row.unconfirmed_sends):
            sent_lines.remove_posts(db, row.destination, {line.credit.post for line in row.notice.lines()} & gone)
        if (left := row.notice.without(gone)) is None:
            remove(db, row.id)
            return None
        db.execute("UPDATE outbox SET body = ?, part = 0 WHERE id = ?", (_encoded(left), row.id))
    return row._replace(notice=left, part=0)


def _encoded(notice: Notice) -> str:
    return msgspec.json.encode(notice).decode()


def update(db: Database, message: int, unconfirmed_sends: int, failures: int, not_before: float) -> None:
    sql = "UPDATE outbox SET doubts = ?, failures = ?, not_before = ? WHERE id = ?"
    db.execute(sql, (unconfirmed_sends, failures, not_before, message))


def next_part(db: Database, message: int, notice: Notice) -> None:
    """Count one more part of a notice as sent, unless it has been rewritten meanwhile and so starts again.

    The words are compared, since a rewriting during the first part leaves the count as it was.
    """
    for (body,) in db.execute("SELECT CAST(body AS BLOB) FROM outbox WHERE id = ?", [message]).fetchall():
        with suppress(msgspec.DecodeError, UnicodeDecodeError):  # the next reading reports the damage
            if _encoded(_decode(body)) == _encoded(notice):
                db.execute("UPDATE outbox SET part = part + 1 WHERE id = ?", [message])


def retry_now(db: Database, destination: int, *, from_the_start: bool) -> None:
    """End the wait of a destination's messages."""
    sql = "UPDATE outbox SET not_before = 0, failures = 0, part = iif(?, 0, part) WHERE destination = ?"
    db.execute(sql, (from_the_start, destination))


def remove(db: Database, message: int) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", [message])


def waiting(db: Database) -> dict[int, int]:
    """How many messages each destination has, of those that have any."""
    return dict(db.execute("SELECT destination, count(*) FROM outbox GROUP BY destination"))

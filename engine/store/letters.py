"""The outbox's rows. Call those that write inside a transaction."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database


class Row(NamedTuple):
    id: int
    destination: int
    chat: int
    topic: int
    body: str
    part: int
    doubts: int
    failures: int


def add(db: Database, destination: int, body: str) -> None:
    db.execute("INSERT INTO outbox (destination, body) VALUES (?, ?)", (destination, body))


def due(db: Database, now: float, busy: Iterable[int], most: int) -> list[Row]:
    """The first letter of each chat, if it may go now and the chat is not among the busy. The oldest come first."""
    sql = """SELECT id, destination, chat, topic, body, part, doubts, failures FROM outbox JOIN (
            SELECT min(outbox.id) AS id, chat, topic FROM outbox JOIN destinations ON destinations.id = destination
            WHERE NOT paused GROUP BY chat
        ) USING (id) WHERE not_before <= ? AND chat NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?"""
    return [Row(*row) for row in db.execute(sql, (now, json.dumps(list(busy)), most))]


def of_paused(db: Database) -> list[Row]:
    sql = """SELECT outbox.id, destination, chat, topic, body, part, doubts, failures
        FROM outbox JOIN destinations ON destinations.id = destination WHERE paused"""
    return [Row(*row) for row in db.execute(sql)]


def rewrite(db: Database, letter: int, body: str) -> None:
    db.execute("UPDATE outbox SET body = ? WHERE id = ?", (body, letter))


def update(db: Database, letter: int, part: int, doubts: int, failures: int, not_before: float) -> None:
    sql = "UPDATE outbox SET part = ?, doubts = ?, failures = ?, not_before = ? WHERE id = ?"
    db.execute(sql, (part, doubts, failures, not_before, letter))


def remove(db: Database, letter: int) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", [letter])


def waiting(db: Database) -> dict[int, int]:
    """How many letters each destination has, of those that have any."""
    return dict(db.execute("SELECT destination, count(*) FROM outbox GROUP BY destination"))

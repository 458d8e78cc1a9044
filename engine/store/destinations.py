"""Where alerts go, and what each place has asked for. Call those that write inside a transaction."""

from typing import NamedTuple

from sqlite_utils import Database

from engine.store import marks

WATCH_OWNER = "destination "  # and its id


class Row(NamedTuple):
    id: int
    chat: int
    topic: int
    preferences: bytes  # JSON
    told_until: float
    checked_until: float
    muted_until: float
    paused: int
    revision: int
    subscriptions: str  # JSON: id, query and since


_SELECT = """SELECT id, chat, topic, CAST(preferences AS BLOB), told_until, checked_until, muted_until, paused,
    revision,
    (SELECT json_group_array(json_array(id, query, since)) FROM subscriptions WHERE destination = destinations.id)
    FROM destinations"""


def find(db: Database, chat: int, topic: int) -> Row | None:
    row = db.execute(f"{_SELECT} WHERE chat = ? AND topic = ?", (chat, topic)).fetchone()
    return Row(*row) if row else None


def active(db: Database) -> list[Row]:
    return [Row(*row) for row in db.execute(f"{_SELECT} WHERE NOT paused ORDER BY id")]


def in_chat(db: Database, chat: int) -> list[Row]:
    return [Row(*row) for row in db.execute(f"{_SELECT} WHERE chat = ? ORDER BY topic", [chat])]


def revision(db: Database, destination: int) -> int | None:
    """A number that rises whenever the destination is told something. None if it has been removed."""
    row = db.execute("SELECT revision FROM destinations WHERE id = ?", [destination]).fetchone()
    return int(row[0]) if row else None


def raise_revision(db: Database, destination: int) -> None:
    db.execute("UPDATE destinations SET revision = revision + 1 WHERE id = ?", [destination])


def create(db: Database, chat: int, topic: int, now: float) -> None:
    """A topic starts with the preferences of its chat."""
    sql = """INSERT OR IGNORE INTO destinations (chat, topic, preferences, told_until, checked_until) VALUES (:chat,
        :topic, coalesce((SELECT preferences FROM destinations WHERE chat = :chat AND topic = 0), '{}'), :now, :now)"""
    db.execute(sql, {"chat": chat, "topic": topic, "now": now})


def update(db: Database, destination: int, /, **columns: object) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    db.execute(f"UPDATE destinations SET {assignments} WHERE id = :id", {**columns, "id": destination})


def set_paused(db: Database, destination: int, paused: bool) -> None:
    update(db, destination, paused=paused)
    _refresh_watches(db, destination)


def delete(db: Database, destination: int) -> None:
    marks.delete_owner(db, destination)
    for table in ("subscriptions", "told", "surges", "outages", "outbox"):
        db.execute(f"DELETE FROM {table} WHERE destination = ?", [destination])
    db.execute("DELETE FROM destinations WHERE id = ?", [destination])
    _refresh_watches(db, destination)


def renumber(db: Database, old: int, new: int) -> None:
    """Give a chat its new id. Whatever was subscribed to under that id meanwhile is kept."""
    for row in in_chat(db, old):
        if early := find(db, new, row.topic):
            db.execute("UPDATE OR IGNORE subscriptions SET destination = ? WHERE destination = ?", (row.id, early.id))
            delete(db, early.id)
        update(db, row.id, chat=new)
        set_paused(db, row.id, False)


def subscribe(db: Database, destination: int, query: str, now: float) -> None:
    db.execute("INSERT INTO subscriptions (destination, query, since) VALUES (?, ?, ?)", (destination, query, now))
    _refresh_watches(db, destination)


def unsubscribe(db: Database, destination: int, subscription: int) -> None:
    db.execute("DELETE FROM subscriptions WHERE destination = ? AND id = ?", (destination, subscription))
    _refresh_watches(db, destination)


def _refresh_watches(db: Database, destination: int) -> None:
    """Sources are asked, and X is paid, only for what can be delivered."""
    names = {"owner": f"{WATCH_OWNER}{destination}", "id": destination}
    db.execute("DELETE FROM watches WHERE owner = :owner", names)
    sql = """INSERT INTO watches SELECT :owner, query FROM subscriptions
        JOIN destinations ON destinations.id = destination WHERE destination = :id AND NOT paused"""
    db.execute(sql, names)

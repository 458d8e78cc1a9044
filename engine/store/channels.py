"""Which destination each channel is, and how sending to it goes. Writers need the caller's transaction."""

from typing import NamedTuple

from sqlite_utils import Database

from engine.status import ProblemKind
from engine.store import destinations, problems

JOB = "channels"  # the lock of the one process that sends to them

_FAULT, _LOSS = "fault", "loss"  # the keys of a channel's two problems


class ChannelRow(NamedTuple):
    """A channel as it is stored."""

    chat: int
    destination: int
    key: str
    last_success: float | None
    removed_at: float | None  # when it was first missed in the settings
    fault: str | None
    waiting: int


def stored(db: Database) -> list[ChannelRow]:
    sql = """SELECT chat, id, channels.key, last_success, removed_at,
        (SELECT detail FROM problems WHERE kind = ? AND source = channels.key AND problems.key = ?),
        (SELECT count(*) FROM outbox WHERE destination = destinations.id)
        FROM channels JOIN destinations USING (chat) ORDER BY chat"""
    return [ChannelRow(*row) for row in db.execute(sql, (ProblemKind.CHANNEL, _FAULT))]


def create(db: Database, key: str, now: float) -> ChannelRow:
    (chat,) = db.execute("SELECT coalesce(max(chat) + 1, ?) FROM channels", [destinations.FIRST_CHANNEL]).fetchone()
    destinations.create(db, chat, 0, now)
    db.execute("INSERT INTO channels (chat, key) VALUES (?, ?)", (chat, key))
    return stored(db)[-1]


def restore(db: Database, channel: ChannelRow, key: str) -> None:
    """Put a channel in use, under the key that it has now."""
    db.execute("UPDATE channels SET key = ?, removed_at = NULL WHERE chat = ?", (key, channel.chat))
    destinations.set_paused(db, channel.destination, False)


def set_aside(db: Database, channel: ChannelRow, now: float) -> None:
    db.execute("UPDATE channels SET removed_at = ? WHERE chat = ?", (now, channel.chat))
    destinations.set_paused(db, channel.destination, True)


def delete(db: Database, channel: ChannelRow) -> None:
    db.execute("DELETE FROM channels WHERE chat = ?", [channel.chat])
    destinations.delete(db, channel.destination)


def note_success(db: Database, key: str, now: float) -> None:
    db.execute("UPDATE channels SET last_success = ? WHERE key = ?", (now, key))
    problems.clear(db, ProblemKind.CHANNEL, _FAULT, source=key)


def note_fault(db: Database, key: str, detail: str, now: float) -> None:
    """Record why a channel fails, until it next takes a message."""
    problems.note(db, ProblemKind.CHANNEL, "", detail, now, source=key, key=_FAULT)


def note_loss(db: Database, key: str, detail: str, now: float) -> None:
    """Record that a message will not arrive. It stays in `status` when later ones do."""
    problems.note(db, ProblemKind.CHANNEL, "", detail, now, source=key, key=_LOSS)

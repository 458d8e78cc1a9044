"""Who may use the bot, where alerts go, and what each place has asked for. Writers need the caller's transaction."""

from collections.abc import Iterable
from enum import Flag, auto
from typing import NamedTuple

from sqlite_utils import Database

from engine.store import marks

WATCH_OWNER = "destination "  # and its id
FIRST_CHANNEL = 2**53  # a channel has a number in place of a chat's id, and Telegram's ids have 52 bits at most


class Audience(Flag):
    """Whose destinations are meant. One process may serve Telegram's chats while another serves the channels."""

    NOBODY = 0
    CHATS = auto()
    CHANNELS = auto()
    EVERYONE = CHATS | CHANNELS

    @property
    def condition(self) -> str:
        """The same in SQL, for a row of `destinations`."""
        return f"iif(chat < {FIRST_CHANNEL}, {Audience.CHATS in self}, {Audience.CHANNELS in self})"


_SELECT = """SELECT id, chat, topic, CAST(preferences AS BLOB), told_until, checked_until, muted_until, paused,
    revision,
    (SELECT json_group_array(json_array(id, query, since, quote(subscriptions.told_until), pace, every_match))
        FROM subscriptions WHERE destination = destinations.id)
    FROM destinations"""


class DestinationRow(NamedTuple):
    """A destination as it is stored, with its subscriptions."""

    id: int
    chat: int
    topic: int
    preferences: bytes  # JSON
    told_until: float
    checked_until: float
    muted_until: float
    paused: int
    revision: int
    subscriptions: str  # JSON: id, query, since, told_until (as text, since JSON would round it), pace and every_match


def find(db: Database, chat: int, topic: int) -> DestinationRow | None:
    row = db.execute(f"{_SELECT} WHERE chat = ? AND topic = ?", (chat, topic)).fetchone()
    return DestinationRow(*row) if row else None


def active(db: Database, audience: Audience = Audience.EVERYONE) -> list[DestinationRow]:
    sql = f"{_SELECT} WHERE NOT paused AND {audience.condition} ORDER BY id"
    return [DestinationRow(*row) for row in db.execute(sql)]


def active_at_once(db: Database) -> list[DestinationRow]:
    """Those that may want something at once: they follow a story, or have that pace somewhere."""
    sql = f"""{_SELECT} WHERE NOT paused AND (instr(preferences, '"pace":"now"')
        OR id IN (SELECT destination FROM subscriptions WHERE pace = 'now')
        OR id IN (SELECT owner FROM marks WHERE mark = ?))"""
    return [DestinationRow(*row) for row in db.execute(sql, [marks.Mark.FOLLOW])]


def in_chat(db: Database, chat: int) -> list[DestinationRow]:
    return [DestinationRow(*row) for row in db.execute(f"{_SELECT} WHERE chat = ? ORDER BY topic", [chat])]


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


def update_subscriptions(db: Database, subscriptions: Iterable[int], /, **columns: object) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    sql = f"UPDATE subscriptions SET {assignments} WHERE id = :id"
    db.conn.executemany(sql, ({**columns, "id": each} for each in subscriptions))


def unsubscribe(db: Database, destination: int, subscription: int) -> None:
    db.execute("DELETE FROM subscriptions WHERE destination = ? AND id = ?", (destination, subscription))
    _refresh_watches(db, destination)


def _refresh_watches(db: Database, destination: int) -> None:
    """Watch a destination's queries unless it is paused, so that X is paid only for what can be delivered."""
    names = {"owner": f"{WATCH_OWNER}{destination}", "id": destination}
    db.execute("DELETE FROM watches WHERE owner = :owner", names)
    sql = """INSERT INTO watches SELECT :owner, query FROM subscriptions
        JOIN destinations ON destinations.id = destination WHERE destination = :id AND NOT paused"""
    db.execute(sql, names)


class Admitted(NamedTuple):
    """A user or chat that may use the bot."""

    id: int  # of a user, a group or a channel
    name: str
    is_owner: bool


def admitted(db: Database) -> list[Admitted]:
    rows = db.table("admitted").rows_where(order_by="is_owner DESC, name")
    return [Admitted(row["id"], row["name"], bool(row["is_owner"])) for row in rows]


def admit(db: Database, admitted: Admitted) -> None:
    """Let a user or chat in. An owner who is admitted again stays one."""
    is_owner = admitted.is_owner or db.table("admitted").count_where("id = ? AND is_owner", [admitted.id])
    db.table("admitted").insert(admitted._asdict() | {"is_owner": is_owner}, replace=True)


def remove_admitted(db: Database, number: int) -> None:
    db.table("admitted").delete_where("id = ?", [number])


def renumber_admitted(db: Database, old: int, new: int) -> None:
    db.execute("UPDATE OR REPLACE admitted SET id = ? WHERE id = ?", (new, old))


def add_invitation(db: Database, digest: str, for_owner: bool, expires: float) -> None:
    """Store an invitation. Only the latest invitation to be the owner holds."""
    cancel_owner_invitation(db)
    db.table("invitations").insert({"digest": digest, "for_owner": for_owner, "expires": expires})


def take_invitation(db: Database, digest: str, now: float) -> bool | None:
    """Use it up, and return whether it was for the owner. None if there is no such invitation."""
    sql = "DELETE FROM invitations WHERE digest = ? AND expires > ? RETURNING for_owner"
    rows = db.execute(sql, (digest, now)).fetchall()
    return bool(rows[0][0]) if rows else None


def cancel_owner_invitation(db: Database) -> None:
    db.table("invitations").delete_where("for_owner")

"""Who may use the bot, and the invitations that are open. Call those that write inside a transaction."""

from typing import NamedTuple

from sqlite_utils import Database


class Admitted(NamedTuple):
    id: int  # of a user, a group or a channel
    name: str
    is_owner: bool


def everyone(db: Database) -> list[Admitted]:
    rows = db.execute("SELECT id, name, is_owner FROM admitted ORDER BY is_owner DESC, name")
    return [Admitted(number, name, bool(is_owner)) for number, name, is_owner in rows]


def admit(db: Database, admitted: Admitted) -> None:
    sql = """INSERT INTO admitted (id, name, is_owner) VALUES (?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET name = excluded.name, is_owner = max(is_owner, excluded.is_owner)"""
    db.execute(sql, admitted)


def remove(db: Database, number: int) -> None:
    db.execute("DELETE FROM admitted WHERE id = ?", [number])


def renumber(db: Database, old: int, new: int) -> None:
    db.execute("UPDATE OR REPLACE admitted SET id = ? WHERE id = ?", (new, old))


def add_invitation(db: Database, digest: str, for_owner: bool, expires: float) -> None:
    """Only the latest invitation to be the owner holds."""
    db.execute("DELETE FROM invitations WHERE for_owner")
    db.execute("INSERT INTO invitations VALUES (?, ?, ?)", (digest, for_owner, expires))


def take_invitation(db: Database, digest: str, now: float) -> bool | None:
    """Use it up, and return whether it was for the owner. None if there is no such invitation."""
    sql = "DELETE FROM invitations WHERE digest = ? AND expires > ? RETURNING for_owner"
    rows = db.execute(sql, (digest, now)).fetchall()
    return bool(rows[0][0]) if rows else None


def cancel_owner_invitation(db: Database) -> None:
    db.execute("DELETE FROM invitations WHERE for_owner")

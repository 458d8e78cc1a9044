"""The sources that the user has added, and the default ones that the user has removed."""

from typing import NamedTuple

from sqlite_utils import Database

from engine.store.database import transaction


class AddedSource(NamedTuple):
    """A source as it is stored."""

    id: str
    origin: str
    settings: bytes  # its table of the settings, as JSON


def added(db: Database) -> list[AddedSource]:
    """The oldest first."""
    sql = "SELECT id, origin, CAST(settings AS BLOB) FROM added_sources ORDER BY rowid"
    return [AddedSource(*row) for row in db.execute(sql)]


def add(db: Database, source: AddedSource) -> None:
    with transaction(db):
        db.execute("INSERT OR REPLACE INTO added_sources VALUES (?, ?, CAST(? AS TEXT))", source)


def remove(db: Database, source: str) -> None:
    with transaction(db):
        db.execute("DELETE FROM added_sources WHERE id = ?", [source])


def removed_defaults(db: Database) -> set[str]:
    return {source for (source,) in db.execute("SELECT id FROM removed_defaults")}


def set_default_removed(db: Database, source: str, is_removed: bool) -> None:
    sql = (
        "INSERT OR IGNORE INTO removed_defaults VALUES (?)"
        if is_removed
        else "DELETE FROM removed_defaults WHERE id = ?"
    )
    with transaction(db):
        db.execute(sql, [source])


def has_had_sources(db: Database) -> bool:
    """Whether any source was ever polled, added or removed."""
    return any(db.table(name).count for name in ("sources", "added_sources", "removed_defaults"))

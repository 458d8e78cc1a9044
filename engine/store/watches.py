"""The queries that are being collected, and for whom."""

from sqlite_utils import Database

from engine.store.database import transaction


def add(db: Database, owner: str, query: str) -> bool:
    with transaction(db):
        return bool(db.execute("INSERT OR IGNORE INTO watches VALUES (?, ?)", (owner, query)).rowcount)


def remove(db: Database, owner: str, query: str) -> None:
    with transaction(db):
        db.execute("DELETE FROM watches WHERE owner = ? AND query = ?", (owner, query))


def queries(db: Database, owner: str | None = None) -> list[str]:
    """One owner's, or everyone's, the oldest first."""
    sql = "SELECT query FROM watches WHERE :owner IS NULL OR owner = :owner GROUP BY query ORDER BY min(rowid)"
    return [query for (query,) in db.execute(sql, {"owner": owner})]

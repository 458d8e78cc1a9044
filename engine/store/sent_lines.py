"""What each destination has been sent: lines, breaking alerts and outages. Writers need the caller's transaction."""

from collections.abc import Iterable

from sqlite_utils import Database


def all_lines(db: Database) -> list[tuple[int, bytes, bool]]:
    """The id and body of every claim that anyone has been told, and whether its post has since been deleted."""
    sql = "SELECT claims.id, CAST(claims.body AS BLOB), deleted IS NOT NULL FROM claims LEFT JOIN posts ON key = post"
    return db.execute(sql).fetchall()


def destinations_of(db: Database, claim: int) -> frozenset[int]:
    return frozenset(reader for (reader,) in db.execute("SELECT destination FROM told WHERE claim = ?", [claim]))


def lines_of(db: Database, destination: int) -> list[tuple[str, str]]:
    """The story and words of each line that a destination was sent and whose post is still there, the latest last."""
    sql = """SELECT json_extract(claims.body, '$.story'), json_extract(claims.body, '$.line.text')
        FROM told JOIN claims ON claims.id = claim JOIN posts ON key = post
        WHERE destination = ? AND deleted IS NULL AND json_valid(claims.body) ORDER BY told.at, posts.at"""
    return db.execute(sql, [destination]).fetchall()


def add_lines(db: Database, rows: Iterable[tuple[int, str, str]]) -> None:
    """Each is an id, the key of its post and a body."""
    db.conn.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", rows)


def erase_deleted(db: Database) -> None:
    """Drop the claims of pruned posts, and the words of withdrawn ones, of which a quiet chat has still to hear."""
    db.execute("DELETE FROM claims WHERE NOT json_valid(body) OR NOT EXISTS (SELECT 1 FROM posts WHERE key = post)")
    db.execute(
        """UPDATE claims SET body = json_set(body, '$.line.text', '')
        WHERE (SELECT deleted FROM posts WHERE key = post) IS NOT NULL"""
    )


def remove_posts(db: Database, destination: int, keys: Iterable[str]) -> None:
    """Forget that a destination was told these posts' lines."""
    sql = "DELETE FROM told WHERE destination = ? AND claim IN (SELECT id FROM claims WHERE post = ?)"
    db.conn.executemany(sql, ((destination, key) for key in keys))


def add(db: Database, destination: int, ids: Iterable[int], now: float) -> None:
    db.conn.executemany("INSERT OR REPLACE INTO told VALUES (?, ?, ?)", ((claim, destination, now) for claim in ids))


def remove(db: Database, destination: int, ids: Iterable[int]) -> None:
    db.conn.executemany("DELETE FROM told WHERE claim = ? AND destination = ?", ((claim, destination) for claim in ids))


def forget(db: Database, before: float) -> None:
    db.execute("DELETE FROM told WHERE at < ?", [before])
    db.execute("DELETE FROM surges WHERE at < ?", [before])
    db.execute("DELETE FROM claims WHERE NOT EXISTS (SELECT 1 FROM told WHERE claim = claims.id)")


def alerted_queries(db: Database, destination: int, since: float) -> list[str]:
    """The query that each breaking alert counted against."""
    sql = "SELECT query FROM surges WHERE destination = ? AND at > ?"
    return [query for (query,) in db.execute(sql, (destination, since))]


def add_alert(db: Database, destination: int, query: str, story: int, now: float) -> None:
    db.table("surges").insert({"destination": destination, "query": query, "story": story, "at": now})


def outages(db: Database) -> set[tuple[int, str]]:
    """Each destination that has been told of a source's outage and not yet of its end, with the source."""
    return set(db.execute("SELECT destination, source FROM outages"))


def set_outage(db: Database, destination: int, source: str, lasts: bool) -> None:
    if lasts:
        db.table("outages").insert({"destination": destination, "source": source})
    else:
        db.table("outages").delete_where("destination = ? AND source = ?", [destination, source])

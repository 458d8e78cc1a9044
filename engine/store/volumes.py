"""When posts were made and how many, from the indexes alone."""

from collections.abc import Iterator

from sqlite_utils import Database

from engine.query import Query
from engine.store.search import matching


def edge(db: Database, query: Query, start: float, end: float, *, newest: bool) -> float | None:
    """The time of the oldest or newest matching post of a period."""
    where, parameters = matching(query, start, end)
    sql = f"SELECT at FROM posts WHERE {where} ORDER BY at {'DESC' if newest else ''} LIMIT 1"
    row = db.execute(sql, parameters).fetchone()
    return float(row[0]) if row else None


def per_step(db: Database, query: Query, start: float, step: float, steps: int) -> list[int]:
    """The matching posts in each of some equal steps of time."""
    if not query:  # counting along the index is several times faster than grouping
        conditions = (matching(query, start + n * step, start + (n + 1) * step) for n in range(steps))
        return [db.execute(f"SELECT count(*) FROM posts WHERE {sql}", given).fetchone()[0] for sql, given in conditions]
    where, parameters = matching(query, start, start + steps * step)
    sql = f"SELECT CAST((at - ?) / ? AS INTEGER) AS step, count(*) FROM posts WHERE {where} GROUP BY step"
    counts = dict(db.execute(sql, [start, step, *parameters]).fetchall())
    return [counts.get(n, 0) for n in range(steps)]


def per_story_and_step(
    db: Database, query: Query, start: float, step: float, steps: int
) -> Iterator[tuple[int, int, int]]:
    """Each story as its posts were placed, a step's number, and the story's matching posts in that step."""
    where, parameters = matching(query, start, start + steps * step)
    yield from db.execute(
        f"""SELECT story, CAST((at - ?) / ? AS INTEGER) AS step, count(*)
        FROM posts CROSS JOIN placements ON post = posts.id WHERE {where} GROUP BY story, step""",
        [start, step, *parameters],
    ).fetchall()

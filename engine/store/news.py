"""Read the live timeline, the only one that may alert."""

import json
from collections.abc import Iterator

from sqlite_utils import Database

from engine.query import Query
from engine.store import posts, timeline
from engine.store.search import Condition, matching
from engine.stories.placements import LIVE, Placement


def placements(db: Database, query: Query, start: float, end: float) -> Iterator[Placement]:
    """Oldest first, and those of the open slot too."""
    sql, parameters = matching(query, start, end)
    return timeline.placements(db, posts.find(db, Condition(f"{sql} AND timeline = ?", [*parameters, LIVE])))


def of_stories(db: Database, stories: list[int], start: float) -> list[Placement]:
    """By the ids that they were stored under."""
    sql = """timeline = ? AND at >= ?
        AND (SELECT story FROM placements WHERE post = posts.id) IN (SELECT value FROM json_each(?))"""
    return list(timeline.placements(db, posts.find(db, Condition(sql, [LIVE, start, json.dumps(stories)]))))


def growth(db: Database, start: float, middle: float) -> list[tuple[int, int, int]]:
    """Each story with posts since `start`, and how many came before `middle` and how many since."""
    sql = """SELECT story, sum(at < :middle), sum(at >= :middle) FROM posts
        CROSS JOIN placements ON post = posts.id WHERE timeline = :live AND at >= :start GROUP BY story"""
    return db.execute(sql, {"live": LIVE, "start": start, "middle": middle}).fetchall()


def networks(db: Database, query: Query, start: float, end: float) -> dict[str, int]:
    """How many of a query's posts came from each network."""
    sql, parameters = matching(query, start, end)
    counts = f"SELECT substr(key, 1, instr(key, ':') - 1), count(*) FROM posts WHERE {sql} AND timeline = ? GROUP BY 1"
    return dict(db.execute(counts, [*parameters, LIVE]))

"""The live posts of a query or a story, for those who are told of them as they arrive."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from engine.placements import LIVE, Placement
from engine.query import Query
from engine.store import posts, stories
from engine.store.search import Condition, matching

_STEP_SECONDS = 1e-6  # less than lies between any two live posts


class Arrivals(NamedTuple):
    """How many posts came in some time, and when."""

    posts: int
    first: float
    last: float


def live(wanted: Query | int, start: float, end: float) -> Condition:
    """The live posts of a period that match a query, or are in a story."""
    sql, parameters = matching(wanted if isinstance(wanted, Query) else Query(), start, end)
    if not isinstance(wanted, Query):
        story = stories.in_story(wanted)
        sql, parameters = f"{sql} AND {story.sql}", parameters + story.parameters
    return Condition(f"{sql} AND timeline = ?", [*parameters, LIVE])


def count(db: Database, condition: Condition) -> Arrivals:
    sql = f"SELECT count(*), ifnull(min(at), 0), ifnull(max(at), 0) FROM posts WHERE {condition.sql}"
    return Arrivals(*db.execute(sql, condition.parameters).fetchone())


def placed_until(db: Database, start: float) -> float:
    """The time before which every live post has its story, or `start` if none has come since."""
    where, parameters = live(Query(), start, math.inf)
    sql = f"""SELECT at FROM posts WHERE {where} AND EXISTS (SELECT 1 FROM placements WHERE post = posts.id)
        ORDER BY at DESC LIMIT 1"""
    newest = db.execute(sql, parameters).fetchone()
    return float(newest[0]) + _STEP_SECONDS if newest else start


def placements(db: Database, conditions: Iterable[Condition]) -> list[Placement]:
    """The placements of the posts that meet any condition, oldest first."""
    rows = {row for condition in conditions for row in posts.find(db, condition)}
    return list(stories.placements(db, sorted(rows, key=lambda row: row[1])))


def timeline_of(db: Database, story: int) -> str | None:
    """The timeline that a story's posts are in, the live one before any other. None if it has no posts."""
    where, parameters = stories.in_story(story)
    found = [name for (name,) in db.execute(f"SELECT DISTINCT timeline FROM posts WHERE {where}", parameters)]
    return LIVE if LIVE in found else next(iter(found), None)

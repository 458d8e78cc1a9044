"""The tracker's findings: store them, read and count them, and follow a story's id through its merges."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec
from sqlite_utils import Database

from engine.placements import LIVE, UNCONTESTED, ClosedSlot, Merge, Placement, Successors, Verdict, follow_merges
from engine.query import Query
from engine.store import posts, problems
from engine.store.posts import PAGE
from engine.store.search import Condition, matching

PostRefs = Sequence[tuple[int, float]]

_decode = msgspec.json.Decoder(Verdict).decode


def save(db: Database, timeline: str, closed: ClosedSlot, rows: Sequence[int]) -> None:
    """Save a closed slot's placements and merges. The caller holds a transaction."""
    save_placements(db, rows, closed.placements)
    save_merges(db, timeline, closed.merges)


def save_placements(db: Database, rows: Sequence[int], placed: Sequence[Placement]) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (row, p.story, p.first_seen, p.development, p.earlier, p.echo, p.news, _encoded(p.verdict))
            for row, p in zip(rows, placed, strict=True)
        ],
    )


def _encoded(verdict: Verdict) -> str | None:
    return None if verdict == UNCONTESTED else msgspec.json.encode(verdict).decode()


def _decoded(db: Database, row: int, body: str | None) -> Verdict:
    if body is None:
        return UNCONTESTED
    return (
        problems.decoded(db, _decode, body.encode(), f"verdict on the post in row {row}", "is ignored") or UNCONTESTED
    )


def save_merges(db: Database, timeline: str, merges: Sequence[Merge]) -> None:
    """Record that some ids now lead to others. An id that takes another in is alive, so no chain runs in a circle."""
    for merge in merges:
        db.conn.execute("DELETE FROM merges WHERE story = ?", [merge.into])
        db.conn.execute(
            "INSERT OR REPLACE INTO merges VALUES (?, ?, ?, ?)", (merge.story, merge.slot, merge.into, timeline)
        )


def drop_merges(db: Database, timeline: str, since: float, until: float) -> None:
    db.execute("DELETE FROM merges WHERE timeline = ? AND slot >= ? AND slot <= ?", (timeline, since, until))


def placements(db: Database, rows: PostRefs) -> Iterator[Placement]:
    loaded = posts.load(db, rows)
    while page := dict(islice(loaded, PAGE)):
        for row, story, first_seen, development, earlier, echo, news, verdict in db.execute(
            "SELECT placements.* FROM json_each(?) AS wanted CROSS JOIN placements ON post = wanted.value",
            [json.dumps(list(page))],
        ).fetchall():
            yield Placement(
                page[row], story, first_seen, development, earlier, bool(echo), news, _decoded(db, row, verdict)
            )


def successors(db: Database, start: float, end: float) -> Successors:
    sql = "SELECT slot, story, successor FROM merges WHERE slot >= ? AND slot < ?"
    return {story: Merge(slot, story, into) for slot, story, into in db.execute(sql, (start, end))}


def stories_of(db: Database, rows: list[int]) -> dict[int, int]:
    """The story of each of these posts that has been placed, under its id now."""
    sql = "SELECT post, story FROM placements WHERE post IN (SELECT value FROM json_each(?))"
    stored = dict(db.execute(sql, [json.dumps(rows)]))
    current = {story: current_id(db, story) for story in set(stored.values())}
    return {row: current[story] for row, story in stored.items()}


def forward_if_empty(db: Database, timeline: str, merge: Merge) -> None:
    """Let an id that has lost all of its posts lead on to where they went, since a reader may still hold it."""
    if merge.story != merge.into and not has_posts(db, merge.story):
        save_merges(db, timeline, [merge])


def has_posts(db: Database, story: int) -> bool:
    sql, parameters = in_story(story)
    return bool(db.execute(f"SELECT 1 FROM posts WHERE {sql} LIMIT 1", parameters).fetchone())


def current_id(db: Database, story: int) -> int:
    """The id that a story has now, after all of its merges."""
    sql = "SELECT (SELECT successor FROM merges WHERE story = ?)"
    return follow_merges(story, lambda each: db.conn.execute(sql, [each]).fetchone()[0])


def in_story(story: int) -> Condition:
    """The posts of a story, and of all that have merged into it."""
    ids = """WITH RECURSIVE ids (id) AS (VALUES (?) UNION SELECT story FROM merges JOIN ids ON successor = id)
        SELECT id FROM ids"""
    return Condition(
        f"timeline IS NOT NULL AND posts.id IN (SELECT post FROM placements WHERE story IN ({ids}))", [story]
    )


def with_verdicts(query: Query, start: float, end: float) -> Condition:
    """A period's matching posts, and those of its others that bear a verdict."""
    found, period = matching(query, start, end), matching(Query(), start, end)
    judged = "posts.id IN (SELECT post FROM placements WHERE verdict IS NOT NULL)"
    return Condition(f"(({found.sql}) OR ({period.sql} AND {judged}))", [*found.parameters, *period.parameters])


def verdicts_in(db: Database, story: int) -> PostRefs:
    """The latest of a story's posts to bear each verdict."""
    sql, parameters = in_story(story)
    latest = f"""SELECT id, max(at) FROM posts CROSS JOIN placements ON post = id
        WHERE {sql} AND verdict IS NOT NULL GROUP BY development, verdict"""
    return db.execute(latest, parameters).fetchall()


def live_placements(db: Database, query: Query, start: float, end: float) -> Iterator[Placement]:
    """The matching live posts' placements, oldest first, with those of the open slot."""
    sql, parameters = matching(query, start, end)
    return placements(db, posts.find(db, Condition(f"{sql} AND timeline = ?", [*parameters, LIVE])))


def live_reports(db: Database, start: float, least_news: float) -> list[Placement]:
    """The live placements since `start` that read as news, under the ids that their stories have now."""
    sql = "timeline = ? AND at >= ? AND (SELECT news FROM placements WHERE post = posts.id) >= ?"
    found = list(placements(db, posts.find(db, Condition(sql, [LIVE, start, least_news]))))
    current = {story: current_id(db, story) for story in {placement.story for placement in found}}
    for placement in found:
        placement.story = current[placement.story]
    return found


def live_posts_by_network(db: Database, query: Query, start: float, end: float) -> dict[str, int]:
    """How many of a query's posts came from each network."""
    sql, parameters = matching(query, start, end)
    counts = f"SELECT substr(key, 1, instr(key, ':') - 1), count(*) FROM posts WHERE {sql} AND timeline = ? GROUP BY 1"
    return dict(db.execute(counts, [*parameters, LIVE]))


def edge_time(db: Database, query: Query, start: float, end: float, *, newest: bool) -> float | None:
    """The time of the oldest or newest matching post of a period."""
    where, parameters = matching(query, start, end)
    sql = f"SELECT at FROM posts WHERE {where} ORDER BY at {'DESC' if newest else ''} LIMIT 1"
    row = db.execute(sql, parameters).fetchone()
    return float(row[0]) if row else None


def posts_per_step(db: Database, query: Query, start: float, step: float, steps: int) -> list[int]:
    """The matching posts in each of some equal steps of time."""
    if not query:  # counting along the index is several times faster than grouping
        conditions = (matching(query, start + n * step, start + (n + 1) * step) for n in range(steps))
        return [db.execute(f"SELECT count(*) FROM posts WHERE {sql}", given).fetchone()[0] for sql, given in conditions]
    where, parameters = matching(query, start, start + steps * step)
    sql = f"SELECT CAST((at - ?) / ? AS INTEGER) AS step, count(*) FROM posts WHERE {where} GROUP BY step"
    counts = dict(db.execute(sql, [start, step, *parameters]).fetchall())
    return [counts.get(n, 0) for n in range(steps)]


def posts_per_story_and_step(
    db: Database, stories: list[int], query: Query, start: float, step: float, steps: int
) -> Iterator[tuple[int, int, int]]:
    """Each of some stories as its posts were placed, a step's number, and the story's matching posts in that step."""
    where, parameters = matching(query, start, start + steps * step)
    yield from db.execute(
        f"""SELECT story, CAST((at - ?) / ? AS INTEGER) AS step, count(*)
        FROM posts CROSS JOIN placements ON post = posts.id
        WHERE {where} AND +story IN (SELECT value FROM json_each(?)) GROUP BY story, step""",
        [start, step, *parameters, json.dumps(stories)],
    ).fetchall()

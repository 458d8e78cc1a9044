"""Keep the tracker's findings, read them back, and follow a story's id through its merges."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

from sqlite_utils import Database

from engine.store import posts
from engine.store.posts import PAGE
from engine.store.search import Condition
from engine.stories.placements import ClosedSlot, Merge, Placement, Successors

Rows = Sequence[tuple[int, float]]


def save(db: Database, timeline: str, closed: ClosedSlot, rows: Sequence[int]) -> None:
    """Save a closed slot's placements and merges. The caller holds a transaction."""
    save_placements(db, rows, closed.placements)
    save_merges(db, timeline, closed.merges)


def save_placements(db: Database, rows: Sequence[int], placed: Sequence[Placement]) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (row, p.story, p.first_seen, p.development, p.earlier, p.echo, p.news)
            for row, p in zip(rows, placed, strict=True)
        ],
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


def placements(db: Database, rows: Rows) -> Iterator[Placement]:
    loaded = posts.load(db, rows)
    while page := dict(islice(loaded, PAGE)):
        for row, story, first_seen, development, earlier, echo, news in db.execute(
            "SELECT placements.* FROM json_each(?) AS wanted CROSS JOIN placements ON post = wanted.value",
            [json.dumps(list(page))],
        ).fetchall():
            yield Placement(page[row], story, first_seen, development, earlier, bool(echo), news)


def successors(db: Database, start: float, end: float) -> Successors:
    sql = "SELECT slot, story, successor FROM merges WHERE slot >= ? AND slot < ?"
    return {story: Merge(slot, story, into) for slot, story, into in db.execute(sql, (start, end))}


def stories_of(db: Database, rows: list[int]) -> dict[int, int]:
    """The story of each of these posts that has been placed, under its id now."""
    sql = "SELECT post, story FROM placements WHERE post IN (SELECT value FROM json_each(?))"
    stored = dict(db.execute(sql, [json.dumps(rows)]))
    current = {story: current_id(db, story) for story in set(stored.values())}
    return {row: current[story] for row, story in stored.items()}


def main_story(db: Database, rows: list[int]) -> int | None:
    """The story that most of these posts are in."""
    return mode(found.values()) if (found := stories_of(db, rows)) else None


def forward_if_empty(db: Database, timeline: str, merge: Merge) -> None:
    """Let an id that has lost all of its posts lead on to where they went, since a reader may still hold it."""
    if merge.story != merge.into and not has_posts(db, merge.story):
        save_merges(db, timeline, [merge])


def has_posts(db: Database, story: int) -> bool:
    sql, parameters = in_story(story)
    return bool(db.execute(f"SELECT 1 FROM posts WHERE {sql} LIMIT 1", parameters).fetchone())


def current_id(db: Database, story: int) -> int:
    while row := db.execute("SELECT successor FROM merges WHERE story = ?", [story]).fetchone():
        story = row[0]
    return story


def in_story(story: int) -> Condition:
    """The posts of a story, and of all that have merged into it."""
    ids = """WITH RECURSIVE ids (id) AS (VALUES (?) UNION SELECT story FROM merges JOIN ids ON successor = id)
        SELECT id FROM ids"""
    return Condition(
        f"timeline IS NOT NULL AND posts.id IN (SELECT post FROM placements WHERE story IN ({ids}))", [story]
    )

"""Keep the tracker's findings, read them back, and follow a story's id through its merges."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

from sqlite_utils import Database

from engine.store import posts
from engine.store.database import transaction
from engine.store.posts import PAGE
from engine.store.search import Condition
from engine.stories.placements import LIVE, ClosedSlot, Merge, Placement, Successors
from engine.stories.tracker import Tracker

Rows = Sequence[tuple[int, float]]


def checkpoint(db: Database, timeline: str, before: float) -> tuple[float, Tracker]:
    sql = "SELECT at, state FROM checkpoints WHERE timeline = ? AND at <= ? ORDER BY at DESC LIMIT 1"
    row = db.execute(sql, (timeline, before)).fetchone()
    return (row[0], Tracker.load(row[1])) if row else (-math.inf, Tracker(timeline))


def save(db: Database, timeline: str, closed: ClosedSlot, rows: Sequence[int]) -> None:
    """Inside a transaction, as are its two halves."""
    save_placements(db, rows, closed.placements)
    _save_merges(db, timeline, closed.merges)


def save_placements(db: Database, rows: Sequence[int], placed: Sequence[Placement]) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (row, p.story, p.first_seen, p.development, p.earlier, p.echo, p.news)
            for row, p in zip(rows, placed, strict=True)
        ],
    )


def _save_merges(db: Database, timeline: str, merges: Sequence[Merge]) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO merges VALUES (?, ?, ?, ?)",
        [(merge.story, merge.slot, merge.into, timeline) for merge in merges],
    )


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
    return {row: current_id(db, story) for row, story in db.execute(sql, [json.dumps(rows)]).fetchall()}


def forward_emptied(db: Database, former: dict[int, int], now: float) -> None:
    """A story of history whose posts have all been taken by the live timeline leads on to where most of them went.

    Its id has been shown to whoever had the posts fetched, and may have been starred or muted.
    """
    homes = defaultdict(list)
    for row, story in stories_of(db, list(former)).items():
        homes[former[row]].append(story)
    for story, now_in in homes.items():
        if not posts.find(db, in_story(story), limit=1):
            with transaction(db):
                _save_merges(db, LIVE, [Merge(int(now), story, mode(now_in))])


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

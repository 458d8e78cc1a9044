"""Keep the tracker's findings, and carry its work on from where it stopped.

Imports share one timeline, so the database gives the same stories as its files would, in whatever order they came.
"""

import json
import math
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

from sqlite_utils import Database

from engine.helper import ALONE, Helper
from engine.post import Post
from engine.progress import Progress
from engine.store import posts
from engine.store.database import transaction
from engine.store.posts import PAGE
from engine.store.search import Condition
from engine.stories.placements import LIVE, LONGEST_STEP, ClosedSlot, Merge, Placement, Successors
from engine.stories.tracker import MEMORY, Tracker
from engine.times import DAY, slot_start

Rows = Sequence[tuple[int, float]]


def catch_up(db: Database, timeline: str, slot: int, progress: Progress, helper: Helper = ALONE) -> None:
    """Find the stories of the posts in the backlog, and again those of any later posts that they bear on."""
    sql = "SELECT max(id), min(since), max(until) FROM backlog WHERE timeline = ?"
    newest_entry, since, until = db.execute(sql, [timeline]).fetchone()
    if newest_entry is None:
        return
    resumed_at, tracker = checkpoint(db, timeline, since)
    rows = _affected(posts.find(db, Condition("timeline = ? AND at >= ?", [timeline, resumed_at])), until)
    if not rows:  # all have since been withdrawn
        rows = [(0, since)]
    with transaction(db):
        span = (timeline, resumed_at, rows[-1][1])
        db.execute("DELETE FROM merges WHERE timeline = ? AND slot >= ? AND slot <= ?", span)
        db.execute("DELETE FROM checkpoints WHERE timeline = ? AND at > ? AND at <= ?", span)

    # The last slot may get more posts from the next file, so the state is saved from before it.
    open_at = slot_start(rows[-1][1], LONGEST_STEP)
    closed = bisect_left(rows, float(open_at), key=lambda row: row[1])
    for done in _track(db, tracker, rows[:closed], slot, helper):
        progress("Finding stories", done, len(rows))
    state = tracker.save()
    for done in _track(db, tracker, rows[closed:], slot, helper):
        progress("Finding stories", closed + done, len(rows))
    with transaction(db):
        day = (timeline, slot_start(open_at, DAY), open_at)  # one checkpoint a day is enough
        db.execute("DELETE FROM checkpoints WHERE timeline = ? AND at BETWEEN ? AND ?", day)
        db.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (timeline, open_at, state))
        db.execute("DELETE FROM backlog WHERE timeline = ? AND id <= ?", (timeline, newest_entry))


def checkpoint(db: Database, timeline: str, before: float) -> tuple[float, Tracker]:
    sql = "SELECT at, state FROM checkpoints WHERE timeline = ? AND at <= ? ORDER BY at DESC LIMIT 1"
    row = db.execute(sql, (timeline, before)).fetchone()
    return (row[0], Tracker.load(row[1])) if row else (-math.inf, Tracker(timeline))


def _affected(rows: Rows, until: float) -> Rows:
    """Up to the first silence after `until` that the tracker's memory does not cross."""
    for index in range(1, len(rows)):
        if rows[index][1] > until and rows[index][1] - rows[index - 1][1] > MEMORY:
            return rows[:index]
    return rows


def _track(db: Database, tracker: Tracker, rows: Rows, slot: int, helper: Helper) -> Iterator[int]:
    """Place and store some posts, yielding how many are done."""
    waiting: deque[int] = deque()

    def in_order() -> Iterator[Post]:
        for row, post in posts.load(db, rows):
            waiting.append(row)
            yield post

    done = 0
    for closed in tracker.track(in_order(), slot, helper):
        with transaction(db):
            save(db, tracker.timeline, closed, [waiting.popleft() for _ in closed.placements])
        yield (done := done + len(closed.placements))


def save(db: Database, timeline: str, closed: ClosedSlot, rows: Sequence[int]) -> None:
    """Inside a transaction."""
    db.conn.executemany(
        "INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (row, p.story, p.first_seen, p.development, p.earlier, p.echo, p.news)
            for row, p in zip(rows, closed.placements, strict=True)
        ],
    )
    db.conn.executemany(
        "INSERT OR REPLACE INTO merges VALUES (?, ?, ?, ?)",
        [(merge.story, merge.slot, merge.into, timeline) for merge in closed.merges],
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
                save(db, LIVE, ClosedSlot(0, [], [Merge(int(now), story, mode(now_in))]), [])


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

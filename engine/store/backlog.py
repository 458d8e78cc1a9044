"""Find the stories of posts that were imported or fetched, carrying the tracker's work on from where it stopped.

Imports share one timeline, so the database gives the same stories as its files would, in whatever order they came.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from statistics import mode

from sqlite_utils import Database

from engine.helper import ALONE, Helper
from engine.post import Post
from engine.progress import Progress
from engine.store import marks, posts
from engine.store.database import transaction
from engine.store.search import Condition
from engine.store.timeline import Rows, checkpoint, current_id, in_story, save, stories_of
from engine.stories.placements import LONGEST_STEP
from engine.stories.tracker import MEMORY, Tracker
from engine.times import DAY, slot_start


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
    marked = _marked_posts(db, timeline)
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
        homes = {story: stories_of(db, members).values() for story, members in marked.items()}
        marks.move(db, {story: mode(found) for story, found in homes.items() if found})


def _marked_posts(db: Database, timeline: str) -> dict[int, list[int]]:
    """The posts of each starred or muted story of a timeline. Found again, it may have another id."""
    found = {}
    for story in marks.all_marked(db):
        sql, parameters = in_story(current_id(db, story))
        if rows := posts.find(db, Condition(f"{sql} AND timeline = ?", [*parameters, timeline])):
            found[story] = [row for row, _ in rows]
    return found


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

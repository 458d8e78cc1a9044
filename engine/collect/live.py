"""The live timeline: posts are placed as they arrive, and each slot is closed when its time is up."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import median_low

from sqlite_utils import Database

from engine.placements import LIVE, MERGE_STEP_SECONDS, Merge, Placement, main_story
from engine.post import Post
from engine.progress import Progress, no_progress
from engine.status import ProblemKind
from engine.store import checkpoints, pages, posts, problems, stories
from engine.store.database import transaction
from engine.stories.tracker import MEMORY_SECONDS, Tracker
from engine.times import HOUR, slot_start

MAX_NEWS_AGE_SECONDS = HOUR  # a post that is older than this on arrival is history, and not news
MAX_STALL_SECONDS = 2 * MERGE_STEP_SECONDS  # when the clock is set back by less than this, slots simply wait for it
WITNESSES = 25  # the latest posts, whose own times show whether the clock is wrong now or was wrong before


class LiveTimeline:
    """The tracker of live posts and its open slot. Only the collector that holds the database's lock may make one."""

    def __init__(self, db: Database, slot: int, clock: Callable[[], float]) -> None:
        self._db = db
        self._step = math.gcd(slot, MERGE_STEP_SECONDS)
        self._clock = clock
        self._lag = 0.0  # how far the clock is known to be behind
        self._load()

    def _load(self) -> None:
        self._edition = checkpoints.live_edition(self._db)
        self._open: dict[int, Placement] = {}  # by row id
        self._closed_until = self._latest = checkpoints.closed_until(self._db) or 0.0
        saved_at, state = checkpoints.latest(self._db, LIVE, math.inf) or (-math.inf, None)
        self._tracker = Tracker.load(state) if state else Tracker(LIVE)
        restore(self._db, self._tracker, saved_at, self._closed_until)
        self.place(posts.load(self._db, posts.unclosed(self._db, self._closed_until)))

    def advance(self) -> float:
        """Close the open slot if its time is up, and return the time now."""
        if checkpoints.live_edition(self._db) != self._edition:
            self._load()
        self._close_due(now := self._now())
        return now

    def arrival(self, now: float) -> float:
        """A time for the next post: its own, and never in a closed slot, even when the clock is set back."""
        self._latest = max(now, self._latest + 2e-6)
        return self._latest

    def place(self, stored: Iterable[tuple[int, Post]]) -> None:
        """Give posts their provisional stories, in the order of their arrival."""
        placed: dict[int, Placement] = {}
        for row, post in stored:
            if slot_start(post.at, self._step) > self._closed_until:
                self._save_provisional(placed)
                placed = {}
                self._close_due(post.at)
            self._latest = max(self._latest, post.at)
            placed[row] = self._open[row] = self._tracker.place(post)
        self._save_provisional(placed)

    def _save_provisional(self, placed: dict[int, Placement]) -> None:
        """Save placements, and let any story that loses all of its posts by them lead on to where most went.

        That happens to a story of history whose posts are now collected live, and to an open story whose first
        post was withdrawn before a restart.
        """
        if not placed:
            return
        with transaction(self._db):
            moved_to = defaultdict(list)
            for row, former in stories.stories_of(self._db, list(placed)).items():
                moved_to[former].append(placed[row].story)
            stories.save_placements(self._db, list(placed), list(placed.values()))
            for former, new_ids in moved_to.items():
                stories.forward_if_empty(
                    self._db, LIVE, Merge(int(self._closed_until), former, main_story(new_ids) or former)
                )

    def _now(self) -> float:
        """The clock's time, allowing for a clock that has been set far back. No stored time is ever changed.

        If the sources bore out the times that it gave before, it is wrong now, and time goes on from where it was.
        Otherwise it was wrong before, and slots start again from the time that it gives now.
        """
        clock, earliest = self._clock(), self._closed_until - MAX_STALL_SECONDS
        if clock >= earliest:
            self._lag = 0.0
        elif clock + self._lag < earliest:
            confirmed = posts.confirmed_times(self._db, clock, WITNESSES)
            if confirmed and median_low(confirmed) > clock + MAX_STALL_SECONDS:
                self._lag = self._latest - clock
            else:
                self._lag = 0.0
                self._close(slot_start(clock, self._step))
        return clock + self._lag

    def _close_due(self, now: float) -> None:
        if (end := slot_start(now, self._step)) > self._closed_until:
            self._close(end)

    def _close(self, end: int) -> None:
        """Commit the open slot's stories and the tracker's state together."""
        db, placements = self._db, list(self._open.values())
        closed = placements and self._tracker.close(slot_start(placements[0].post.at, self._step), placements)
        if is_rewound := end < self._closed_until:
            self._tracker.rewind(end)
        state = self._tracker.save() if closed or is_rewound else None
        with transaction(db):
            if closed:
                stories.save(db, LIVE, closed, list(self._open))
            if state and checkpoints.live_edition(db) == self._edition:  # or else it may hold scrubbed words
                checkpoints.save(db, LIVE, end, state)
            if self._closed_until and end - self._closed_until > MAX_NEWS_AGE_SECONDS + self._step:
                self._note_downtime(end)
            if is_rewound or not self._closed_until:  # slots that passed for closed may now get posts
                pages.drop_after(db, end)
            checkpoints.set_closed_until(db, end)
        self._open = {}
        self._latest = end if is_rewound else max(self._latest, end)
        self._closed_until = end

    def _note_downtime(self, end: float) -> None:
        """Keep only the latest. Its first and last sighting are its start and end."""
        detail = "nothing was collecting for over an hour, and posts that old on arrival are not pushed"
        problems.clear(self._db, ProblemKind.DOWNTIME, "")
        for moment in (self._closed_until, end):
            problems.note(self._db, ProblemKind.DOWNTIME, "", detail, moment)


def restore(db: Database, tracker: Tracker, since: float, until: float, progress: Progress = no_progress) -> None:
    """Teach a tracker the closed live slots of a period, as far back as it would remember them."""

    def placements() -> Iterator[Placement]:
        for done, placement in enumerate(stories.placements(db, rows)):
            if done % posts.PAGE == 0:
                progress("Reading the live stories", done, len(rows))
            yield placement

    if rows := posts.of_timeline(db, LIVE, max(since, until - MEMORY_SECONDS), until):
        tracker.restore(placements(), partial(stories.current_id, db))

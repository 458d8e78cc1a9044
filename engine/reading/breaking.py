"""Which stories are worth interrupting a reader for. The test of a surge is the one that alerts use."""

from collections import defaultdict
from itertools import chain

from sqlite_utils import Database

from engine.alerts.breaking import REST, is_borne_out, surging
from engine.query import Query
from engine.reading.marks import Mark, Marks
from engine.reading.unmuted import Unmuted
from engine.store.timeline import current_id
from engine.stories import ids
from engine.stories.ranking import rank_stories
from engine.stories.story import Story
from engine.stories.tracker import Placement
from engine.stories.view import View
from engine.times import ALL_TIME


class Breaking:
    def __init__(self, db: Database, unmuted: Unmuted, marks: Marks) -> None:
        self._db, self._unmuted, self._marks = db, unmuted, marks
        self._announced: dict[int, float] = {}

    def news(self, now: float) -> list[Story]:
        """The live stories that are surging, but for those muted or lately given out, under any of their ids."""
        self._announced = {story: at for story, at in self._announced.items() if now - at < REST}
        known = {current_id(self._db, story) for story in self._announced} | set(self._marks.stories(Mark.MUTE))
        surges: dict[int, list[Placement]] = defaultdict(list)
        for placement in self._unmuted.among(surging(self._db, now)):
            surges[placement.story].append(placement)
        fresh = [members for story, members in surges.items() if story not in known and is_borne_out(members)]
        in_order = sorted(chain.from_iterable(fresh), key=lambda placement: placement.post.at)
        stories = list(rank_stories(in_order, {}, View(Query(), ALL_TIME, None, len(fresh))))
        self._announced |= {ids.read(story.id): now for story in stories}
        return stories

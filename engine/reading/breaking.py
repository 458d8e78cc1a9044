"""Which stories are worth interrupting a reader for."""

from sqlite_utils import Database

from engine.alerts.surges import REST, breaking_stories, surging
from engine.collection import Filtered
from engine.query import Query
from engine.reading.marks import Marks
from engine.store.marks import Mark
from engine.store.timeline import current_id
from engine.stories import ids
from engine.stories.story import Story


class Breaking:
    def __init__(self, db: Database, unmuted: Filtered, marks: Marks) -> None:
        self._db, self._unmuted, self._marks = db, unmuted, marks
        self._announced: dict[int, float] = {}

    def news(self, now: float) -> list[Story]:
        """The live stories that are surging, but for those muted or lately given out, under any of their ids."""
        self._announced = {story: at for story, at in self._announced.items() if now - at < REST}
        known = {current_id(self._db, story) for story in self._announced} | set(self._marks.stories(Mark.MUTE))
        fresh = (placement for placement in surging(self._db, now) if placement.story not in known)
        stories = breaking_stories(self._unmuted.among(fresh), Query())
        self._announced |= {ids.read(story.id): now for story in stories}
        return stories

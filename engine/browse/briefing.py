"""The reporter's own briefing: the starred stories, with the lines and notes that they chose."""

from sqlite_utils import Database

from engine import ids
from engine.briefing.models import Briefing
from engine.briefing.writing import brief
from engine.collection import Collection
from engine.desk import Desk
from engine.progress import Progress
from engine.store import briefing, changes, marks
from engine.store.marks import TERMINAL, Mark
from engine.stories.dossier import Dossier
from engine.text.display import one_line


class StarredBriefing:
    """Reads and edits the briefing. It is written anew at each reading, from the posts that are stored then."""

    def __init__(self, db: Database, collection: Collection, desk: Desk, progress: Progress) -> None:
        self._db, self._collection, self._desk, self._progress = db, collection, desk, progress

    def read(self) -> Briefing:
        """The stories in the order in which they were starred. Those with no posts left are passed over."""
        edits, language = briefing.edits(self._db), self._desk.language
        found = map(self._collection.story, marks.marked_stories(self._db, TERMINAL, Mark.STAR))
        dossiers = (Dossier(number, tuple(placed), language, self._progress) for number, placed in found if placed)
        return Briefing(tuple(brief(dossier, edits) for dossier in dossiers))

    def set_line(self, key: str, is_shown: bool) -> None:
        briefing.set_line(self._db, key, is_shown)

    def set_note(self, story_id: str, text: str) -> None:
        briefing.set_note(self._db, ids.parse_id(story_id), one_line(text))

    def quotes_a_deleted_post(self, shown: Briefing) -> bool:
        quoted = {post.key for story in shown.stories for line in story.lines for post in line.posts}
        return bool(changes.gone_among(self._db, quoted))

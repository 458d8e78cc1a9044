"""Write what closed slots hold for each reader: corrections first, and then the reports that are new to them."""

from collections import defaultdict
from collections.abc import Iterable

from engine.notices import Occasion
from engine.placements import Placement, Successors
from engine.settings import Settings
from engine.telling.bulletins import BulletinBuilder
from engine.telling.corrections import RevisionFinder
from engine.telling.rankings import SubscriptionRankings
from engine.telling.reader import Reader
from engine.telling.sent import SentHistory, SentLine

LINES = 3  # for each story
HELD_STORIES, HELD_LINES = 30, 6  # in a digest, which stands for many slots; the rest are a button away


class ClosedSlots:
    """The slots from `start` to `end`, read once for all the readers that need them.

    The placements begin one slot early, for the first slot's trends.
    """

    def __init__(
        self,
        settings: Settings,
        placements: list[Placement],
        successors: Successors,
        history: SentHistory,
        queries: Iterable[str],
        start: float,
        end: float,
    ) -> None:
        self._history = history
        self._rankings = SubscriptionRankings(settings, placements, successors, end, queries, history.story_id)
        self._revisions = RevisionFinder((p for p in placements if p.post.at >= start), history)
        self._revised: dict[int, list[SentLine]] = defaultdict(list)  # by reader
        for claim in filter(self._revisions.of, history.claims):
            for reader in history.readers_of(claim.id):
                self._revised[reader].append(claim)

    def cost(self, reader: Reader) -> int:
        """The order of magnitude of the posts that must be ranked for a reader."""
        return sum(self._rankings.size(each.query) for each in reader.subscriptions).bit_length()

    def write(self, reader: Reader, occasion: Occasion | None, start: float, checked_until: float) -> BulletinBuilder:
        """A reader's bulletin from `start` on. Without an occasion, only corrections are due."""
        builder = BulletinBuilder(reader, self._history)
        builder.add_deletions()
        builder.add_corrections(self._revised[reader.id], self._revisions, max(start, checked_until))
        if occasion:
            keys = [self._rankings.key(reader, subscription, start) for subscription in reader.subscriptions]
            held = occasion in (Occasion.DIGEST, Occasion.HELD)
            most = (HELD_STORIES, HELD_LINES) if held else (reader.stories_a_slot, LINES)
            builder.add_stories(map(self._rankings.candidates, keys), *most)
            builder.name_matches({key.query: self._rankings.stories(key) for key in keys})
            builder.correct_own_lines(self._revisions, start)
        return builder

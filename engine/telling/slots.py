"""Write what some slots hold for each reader: corrections first, and then the reports that are new to them."""

from collections import defaultdict
from collections.abc import Mapping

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


# For subscriptions that want all: a burst is one message that can be taken in, and the rest is a button away.
BURST_STORIES, BURST_LINES, BURST_LENGTH = 15, 30, 3300


class ClosedSlots:
    """The slots from `start` to `end`, read once for all the readers that need them.

    The placements begin one slot early, for the first slot's trends. `matching` has those of each query.
    For what goes at once, `end` is in the open slot.
    """

    def __init__(
        self,
        settings: Settings,
        placements: list[Placement],
        successors: Successors,
        history: SentHistory,
        matching: Mapping[str, list[Placement]],
        start: float,
        end: float,
    ) -> None:
        self._history = history
        self._rankings = SubscriptionRankings(settings, placements, successors, end, matching, history.story_id)
        self._revisions = RevisionFinder((p for p in placements if p.post.at >= start), history)
        self._revised: dict[int, list[SentLine]] = defaultdict(list)  # by reader
        for claim in filter(self._revisions.of, history.claims):
            for reader in history.readers_of(claim.id):
                self._revised[reader].append(claim)

    def cost(self, reader: Reader) -> int:
        """The order of magnitude of the posts that must be ranked for a reader."""
        return sum(map(self._rankings.size, reader.subscriptions)).bit_length()

    def write(self, reader: Reader, occasion: Occasion | None, start: float, checked_until: float) -> BulletinBuilder:
        """A reader's bulletin from `start` on. Without an occasion, only corrections are due."""
        builder = BulletinBuilder(reader, self._history)
        builder.add_deletions()
        builder.add_corrections(self._revised[reader.id], self._revisions, max(start, checked_until))
        if occasion:
            keys = {each: self._rankings.key(reader, each, start) for each in reader.subscriptions}
            whole = [self._rankings.candidates(key) for each, key in keys.items() if each.wants_all]
            best = [self._rankings.candidates(key) for each, key in keys.items() if not each.wants_all]
            if occasion in (Occasion.DIGEST, Occasion.HELD):
                builder.add_stories(whole, HELD_STORIES, BURST_LINES)
                builder.add_stories(best, HELD_STORIES, HELD_LINES)
            else:
                builder.add_stories(whole, BURST_STORIES, BURST_LINES, BURST_LENGTH)
                builder.add_stories(best, reader.stories_a_slot, LINES)
            builder.name_matches({key.query: self._rankings.stories(key) for key in keys.values() if not key.story})
            builder.correct_own_lines(self._revisions, start)
        return builder

"""Alert to a story that surges, without waiting for its slot to close."""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from sqlite_utils import Database

from engine import ids
from engine.alerts.bulletins import BulletinBuilder
from engine.alerts.destinations import Destination, active_destinations
from engine.alerts.rankings import Candidate, RankingKey, sort_by_query
from engine.alerts.sent import SentHistory
from engine.notices import Occasion
from engine.placements import Placement
from engine.store import outbox, sent_lines, stories
from engine.store.database import transaction
from engine.surges import STEEPNESS, SURGE_SECONDS, breaking_stories, cooling_down, surging_posts
from engine.times import DAY, HOUR
from engine.watchlist import parse_stored

USUAL = 6 * HOUR  # over which a subscription's usual volume is taken


class _Alert(NamedTuple):
    builder: BulletinBuilder
    query: str  # the subscription that it counts against
    story: int


def publish(db: Database, now: float) -> int:
    """Put an alert in the outbox for each destination that has not heard of a surge, and return how many."""
    if not (recent := surging_posts(db, now)):
        return 0
    waiting = outbox.waiting(db)
    listening = [
        destination
        for destination in active_destinations(db)
        if destination.preferences.breaking
        and destination.is_listening(now, breaking=True)
        and waiting.get(destination.id, 0) <= 1  # more means that nothing is getting through
    ]
    surges = _Surges(db, recent, listening, now)
    alerts = list(filter(None, map(surges.alert, listening)))
    with transaction(db):
        for builder, query, story in alerts:
            if builder.post(db, Occasion.BREAKING, now - SURGE_SECONDS, now, now):
                sent_lines.add_surge(db, builder.destination.id, query, story, now)
    return len(alerts)


class _Surges:
    def __init__(self, db: Database, surging: list[Placement], listening: list[Destination], now: float) -> None:
        self._db, self._now = db, now
        self._matching = sort_by_query(
            surging, (each.query for destination_id in listening for each in destination_id.subscriptions)
        )
        self._candidates = cache(self._rank)
        self._bar = cache(self._later_bar)

    @cached_property
    def _history(self) -> SentHistory:
        return SentHistory(self._db)

    def alert(self, destination: Destination) -> _Alert | None:
        """Build a destination's alert for the largest surge that is news to it."""
        found = {
            each.query: self._candidates(RankingKey.of(destination, each, 0)) for each in destination.subscriptions
        }
        if not any(found.values()):
            return None
        earlier = sent_lines.surges(self._db, destination.id, self._now - DAY)
        resting = set(map(ids.format_id, cooling_down(self._db, ((story, at) for _, story, at in earlier), self._now)))
        spent = Counter(query for query, _, _ in earlier)
        candidates = [
            (candidate, query)
            for query, candidates in found.items()
            for candidate in candidates
            if candidate.story not in resting
        ]
        for candidate, query in sorted(candidates, key=lambda candidate: -candidate[0].size):
            # A big day has many surges. After the first, the few alerts are kept for those that drown out the rest.
            if spent[query] >= destination.preferences.breaking or (spent[query] and candidate.size < self._bar(query)):
                continue
            builder = BulletinBuilder(destination, self._history)
            builder.add_stories([iter([candidate])], 1, 1)
            if builder:
                builder.name_matches(
                    {each: {candidate.story for candidate in candidates} for each, candidates in found.items()}
                )
                return _Alert(builder, query, ids.parse_id(candidate.story))
        return None

    def _rank(self, key: RankingKey) -> list[Candidate]:
        """Rank a subscription's surging stories.

        Only a story's headline breaks. Its other developments wait for the slot.
        """
        ranked = breaking_stories(filter(key.admits, self._matching.get(key.query, ())), parse_stored(key.query))
        return [Candidate.of(replace(story, developments=())) for story in ranked]

    def _later_bar(self, query: str) -> float:
        """The size at which a story is a surge for its whole subscription, and not only against its own past."""
        posts = stories.live_posts_by_network(
            self._db, parse_stored(query), self._now - SURGE_SECONDS - USUAL, self._now - SURGE_SECONDS
        )
        return STEEPNESS * sum(posts.values()) * SURGE_SECONDS / USUAL

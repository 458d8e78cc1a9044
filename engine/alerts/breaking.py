"""Alert to a story that surges, without waiting for its slot to close."""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.beats import Beat, Lead, sort_by_query
from engine.alerts.destination import Destination, active_destinations
from engine.alerts.edition import Edition
from engine.alerts.memory import Memory
from engine.alerts.surges import REST, STEEPNESS, SURGE, breaking_stories, surging
from engine.notices import Occasion
from engine.store import letters, news, told
from engine.store.database import transaction
from engine.stories import ids
from engine.stories.placements import Placement
from engine.times import DAY, HOUR
from engine.watchlist import parse_stored

USUAL = 6 * HOUR  # over which a subscription's usual volume is taken


class _Alert(NamedTuple):
    edition: Edition
    query: str  # the subscription that it counts against
    story: int


def publish(db: Database, now: float) -> int:
    """Put an alert in the outbox for each destination that has not heard of a surge, and return how many."""
    if not (recent := surging(db, now)):
        return 0
    waiting = letters.waiting(db)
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
        for edition, query, story in alerts:
            if edition.post(db, Occasion.BREAKING, now - SURGE, now, now):
                told.add_surge(db, edition.destination.id, query, story, now)
    return len(alerts)


class _Surges:
    def __init__(self, db: Database, surging: list[Placement], listening: list[Destination], now: float) -> None:
        self._db, self._now = db, now
        self._matching = sort_by_query(surging, (each.query for reader in listening for each in reader.subscriptions))
        self._leads = cache(self._rank)
        self._bar = cache(self._later_bar)

    @cached_property
    def _memory(self) -> Memory:
        return Memory(self._db)

    def alert(self, destination: Destination) -> _Alert | None:
        """For the largest surge that is news to it."""
        found = {each.query: self._leads(Beat.of(destination, each, 0)) for each in destination.subscriptions}
        if not any(found.values()):
            return None
        earlier = told.surges(self._db, destination.id, self._now - DAY)
        resting = {self._memory.story_id(ids.spell(story)) for _, story, at in earlier if self._now - at < REST}
        spent = Counter(query for query, _, _ in earlier)
        candidates = [(lead, query) for query, leads in found.items() for lead in leads if lead.story not in resting]
        for lead, query in sorted(candidates, key=lambda candidate: -candidate[0].size):
            # A big day has many surges. After the first, the few alerts are kept for those that drown out the rest.
            if spent[query] >= destination.preferences.breaking or (spent[query] and lead.size < self._bar(query)):
                continue
            edition = Edition(destination, self._memory)
            edition.add_stories([iter([lead])], 1, 1)
            if edition:
                edition.name_matches({each: {lead.story for lead in leads} for each, leads in found.items()})
                return _Alert(edition, query, ids.read(lead.story))
        return None

    def _rank(self, beat: Beat) -> list[Lead]:
        """Only a story's headline breaks. Its other developments wait for the slot."""
        ranked = breaking_stories(filter(beat.admits, self._matching.get(beat.query, ())), parse_stored(beat.query))
        return [Lead.of(replace(story, developments=())) for story in ranked]

    def _later_bar(self, query: str) -> float:
        """The size at which a story is a surge for its whole subscription, and not only against its own past."""
        posts = news.networks(self._db, parse_stored(query), self._now - SURGE - USUAL, self._now - SURGE)
        return STEEPNESS * sum(posts.values()) * SURGE / USUAL

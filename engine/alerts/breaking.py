"""Alert to a story that surges, without waiting for its slot to close."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.beats import Beat, Lead, parsed, sort_by_query
from engine.alerts.destination import Destination, active_destinations
from engine.alerts.edition import Edition
from engine.alerts.memory import Memory
from engine.alerts.notices import Occasion
from engine.store import destinations, letters, news, timeline, told
from engine.store.database import transaction
from engine.stories import ids
from engine.stories.ranking import rank_stories
from engine.stories.support import support
from engine.stories.tracker import Placement
from engine.stories.view import View
from engine.times import ALL_TIME, DAY, HOUR

SURGE = 300  # seconds in which a story must gain...
LEAST_ACCOUNTS = 10  # ...this many accounts, so that one account cannot flood its way to an alert...
LEAST_WITNESSES = 2  # ...with this many in their own words, unless one is trusted...
BASELINE = 1800
STEEPNESS = 3  # ...at this many times its rate over the BASELINE seconds before
LEAST_NEWS = 0.5  # jokes and condolences surge too
USUAL = 6 * HOUR  # over which a subscription's usual volume is taken
REST = HOUR  # before the same story can break again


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
            if destinations.exists(db, edition.destination.id):
                edition.post(db, Occasion.BREAKING, now - SURGE, now, now)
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
        admitted = list(filter(beat.admits, self._matching.get(beat.query, ())))
        stories = defaultdict(list)
        for placement in admitted:
            stories[placement.story].append(placement)
        borne_out = {story for story, placements in stories.items() if is_borne_out(placements)}
        view = View(parsed(beat.query), ALL_TIME, None, len(borne_out))
        ranked = rank_stories([placement for placement in admitted if placement.story in borne_out], {}, view)
        return [Lead.of(replace(story, developments=())) for story in ranked]

    def _later_bar(self, query: str) -> float:
        """The size at which a story is a surge for its whole subscription, and not only against its own past."""
        posts = news.networks(self._db, parsed(query), self._now - SURGE - USUAL, self._now - SURGE)
        return STEEPNESS * sum(posts.values()) * SURGE / USUAL


def surging(db: Database, now: float) -> list[Placement]:
    """The recent posts of the stories that have many more of them than before, under the ids that they have now."""
    current: dict[int, int] = {}
    before: Counter[int] = Counter()
    recent: Counter[int] = Counter()
    for stored, earlier, lately in news.growth(db, now - SURGE - BASELINE, now - SURGE):
        current[stored] = story = timeline.current_id(db, stored)
        before[story] += earlier
        recent[story] += lately
    steep = [
        stored
        for stored, story in current.items()
        if recent[story] >= max(LEAST_ACCOUNTS, STEEPNESS * before[story] * SURGE / BASELINE)
    ]
    placements = news.of_stories(db, steep, now - SURGE) if steep else []
    for placement in placements:
        placement.story = current.get(placement.story, placement.story)
    return placements


def is_borne_out(placements: list[Placement]) -> bool:
    backing = support(placements)
    witnessed = backing.witnesses >= LEAST_WITNESSES or backing.trusted
    return backing.voices >= LEAST_ACCOUNTS and witnessed and backing.news >= LEAST_NEWS

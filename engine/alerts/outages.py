"""Which sources a subscription relies on, and telling its chat when the main one fails."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.destinations import Destination, active_destinations
from engine.collect.in_use import sources_in_use
from engine.collect.live import MAX_NEWS_AGE_SECONDS
from engine.notices import Downtime, Notice, Outage, Recovery
from engine.query import Query, TermRole
from engine.settings import Settings
from engine.status import Problem, ProblemKind, SourceStatus, State, Status
from engine.store import outbox, sent_lines, stories
from engine.store.database import transaction
from engine.store.destinations import Audience
from engine.times import DAY
from engine.watchlist import Watchlist, parse_stored

MIN_OUTAGE_SECONDS = 600  # seconds for which a source may fail before anyone is told


class CollectingSource(NamedTuple):
    """A source that collects a query."""

    source: str
    hashtags_only: bool  # it can follow the query's words only where they are written as hashtags


def collecting_sources(db: Database, settings: Settings, query: Query) -> list[CollectingSource]:
    """The sources that collect a query."""
    watchlist = Watchlist([query])
    has_words = any(term.role not in (TermRole.HASHTAG, TermRole.AUTHOR) for term in watchlist.anchors.values())
    return [
        CollectingSource(source.name, has_words and source.settings.finds_only_hashtags)
        for source in sources_in_use(settings, db)
        if source.settings.collects(watchlist)
    ]


def publish(
    db: Database, settings: Settings, status: Status, now: float, audience: Audience = Audience.EVERYONE
) -> int:
    """Tell each destination once of each reason why its silence may not mean no news, and once when that is over."""
    known: dict[int, set[str]] = defaultdict(set)
    for destination_id, name in sent_lines.outages(db):
        known[destination_id].add(name)
    outages = _Outages(db, settings, status, now)
    if not known and not outages:
        return 0
    changes: list[tuple[int, str, bool, Notice | None]] = []
    for destination in active_destinations(db, audience):
        if destination.is_listening(now):
            found, before = dict(outages.of(destination)), known[destination.id]
            changes += [(destination.id, name, True, found[name]) for name in found if name not in before]
            changes += [
                (destination.id, name, False, outages.recovery(name, destination))
                for name in before - found.keys()
                if name not in outages.failing_sources
            ]
    with transaction(db):
        for destination_id, name, lasts, notice in changes:
            if notice:
                outbox.add(db, destination_id, notice)
            sent_lines.set_outage(db, destination_id, name, lasts)
    return sum(notice is not None for *_, notice in changes)


def failing_subscriptions(problem: Problem, destination: Destination) -> tuple[str, ...]:
    """Those of a destination's subscriptions that a source's refusal of a query bears on."""
    refused = set(parse_stored(problem.subject).alternatives) if problem.kind is ProblemKind.QUERY else set()
    return tuple(
        each.query for each in destination.subscriptions if refused & set(parse_stored(each.query).alternatives)
    )


class _Outages:
    """What is wrong now: sources that are down, queries that a working source refuses, and a stop in collecting."""

    def __init__(self, db: Database, settings: Settings, status: Status, now: float) -> None:
        self._now = now
        self._working = {source.name for source in status.sources if source.state in (State.OK, State.NOTHING_NEW)}
        self.failing_sources = {source.name for source in status.sources} - self._working
        self._down = [source for source in status.sources if _is_down(source, now)]
        self._downtime = [problem for problem in status.problems if problem.kind is ProblemKind.DOWNTIME]
        self._refusals = [
            problem
            for problem in status.problems
            if problem.kind is ProblemKind.QUERY and now - problem.since.timestamp() >= MIN_OUTAGE_SECONDS
        ]
        self._relied_on = cache(lambda query: _relied_on(db, settings, status.sources, parse_stored(query), now))

    def __bool__(self) -> bool:
        return bool(self._down or self._downtime or self._refusals)

    def of(self, destination: Destination) -> Iterator[tuple[str, Notice]]:
        """Each notice that applies to a destination, under a name that stays the same for as long as it does."""
        zone, subscriptions = destination.preferences.tzinfo.key, destination.subscriptions
        for source in self._down:
            if queries := tuple(each.query for each in subscriptions if source.name in self._relied_on(each.query)):
                reason = source.detail or source.state
                yield source.name, Outage(zone, source.name, _since(source, self._now), self._now, reason, queries)
        for problem in self._refusals:
            if problem.source in self._working:
                for query in failing_subscriptions(problem, destination):
                    name = _refusal_name(str(problem.source), query)
                    yield name, Outage(zone, name, problem.since, self._now, problem.detail, (query,))
        for problem in self._downtime:
            if any(each.since < problem.last_seen.timestamp() - MAX_NEWS_AGE_SECONDS for each in subscriptions):
                yield f"downtime from {problem.since.isoformat()}", Downtime(zone, problem.since, problem.last_seen)

    def recovery(self, name: str, destination: Destination) -> Recovery | None:
        """The notice that an outage is over, unless it has only stopped mattering."""
        wanted = (_refusal_name(source, each.query) for source in self._working for each in destination.subscriptions)
        return Recovery(name) if name in self._working or name in wanted else None


def _refusal_name(source: str, query: str) -> str:
    return f"{source} (for {query})"


def _is_down(source: SourceStatus, now: float) -> bool:
    overdue = now - _since(source, now).timestamp() >= MIN_OUTAGE_SECONDS
    return source.state is State.OUT_OF_CREDIT or (source.state.is_fault and overdue)


def _since(source: SourceStatus, now: float) -> datetime:
    return next((gap.since for gap in source.gaps if gap.until is None), datetime.fromtimestamp(now, UTC))


def _relied_on(db: Database, settings: Settings, sources: Sequence[SourceStatus], query: Query, now: float) -> set[str]:
    """The source whose network gave most of the query's posts this week, and any that has run out of credit."""
    names = {each.source for each in collecting_sources(db, settings, query)}
    if not (collecting := [source for source in sources if source.name in names]):
        return set()
    posts = stories.live_posts_by_network(db, query, now - 7 * DAY, now)
    main = max(collecting, key=lambda source: (posts.get(source.kind, 0), source.posts))
    return {main.name, *(source.name for source in collecting if source.state is State.OUT_OF_CREDIT)}

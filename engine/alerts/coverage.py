"""Which sources a subscription relies on, and telling its chat when the main one fails."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts import outbox
from engine.alerts.beats import parsed
from engine.alerts.destination import active_destinations
from engine.alerts.notices import Outage, Recovery
from engine.query import Query, TermRole
from engine.settings import Settings
from engine.source_settings import MastodonSettings, SourceSettings, is_off
from engine.sources.health import SourceStatus, State
from engine.sources.naming import identify
from engine.sources.x_queries import clauses
from engine.store import news, told
from engine.store.database import transaction
from engine.times import DAY
from engine.watchlist import Watchlist

PATIENCE = 600  # seconds for which a source may fail before anyone is told


class Coverage(NamedTuple):
    source: str
    hashtags_only: bool  # it can follow the query's words only where they are written as hashtags


def coverage(settings: Settings, query: Query) -> list[Coverage]:
    """The sources that collect a query."""
    watchlist = Watchlist([query])
    has_words = any(term.role not in (TermRole.HASHTAG, TermRole.AUTHOR) for term in watchlist.anchors.values())
    return [
        Coverage(identity.name, has_words and isinstance(source, MastodonSettings) and not source.token)
        for source, identity in identify(settings.sources)
        if _collects(source, watchlist)
    ]


def publish(db: Database, settings: Settings, sources: Sequence[SourceStatus], now: float) -> int:
    """Tell each destination once that a source it relies on is down, and once that it is back."""
    down = {source.name: source for source in sources if _is_down(source, now)}
    if not (known := told.outages(db)) and not down:
        return 0
    working = {source.name for source in sources if source.state in (State.OK, State.NOTHING_NEW)}
    relied_on = cache(lambda query: _relied_on(db, settings, sources, parsed(query), now))
    notices: list[tuple[int, Outage | Recovery]] = []
    for destination in active_destinations(db):
        if not destination.is_listening(now):
            continue
        for name, source in down.items():
            if (destination.id, name) not in known and (
                queries := tuple(each.query for each in destination.subscriptions if name in relied_on(each.query))
            ):
                zone, reason = destination.preferences.tzinfo.key, source.detail or source.state
                notices.append((destination.id, Outage(zone, name, _since(source, now), now, reason, queries)))
        notices += [(destination.id, Recovery(name)) for name in working if (destination.id, name) in known]
    with transaction(db):
        for reader, notice in notices:
            outbox.post(db, reader, notice)
            told.set_outage(db, reader, notice.source, isinstance(notice, Outage))
    return len(notices)


def _collects(source: SourceSettings, watchlist: Watchlist) -> bool:
    if source.kind == "x":
        return not is_off(source) and bool(clauses(watchlist))
    has_subject = any(term.role is not TermRole.AUTHOR for term in watchlist.anchors.values())
    return has_subject or source.kind == "replay" or bool(watchlist.accounts(source.kind))


def _is_down(source: SourceStatus, now: float) -> bool:
    overdue = now - _since(source, now).timestamp() >= PATIENCE
    return source.state is State.OUT_OF_CREDIT or (source.state.is_fault and overdue)


def _since(source: SourceStatus, now: float) -> datetime:
    return next((gap.since for gap in source.gaps if gap.until is None), datetime.fromtimestamp(now, UTC))


def _relied_on(db: Database, settings: Settings, sources: Sequence[SourceStatus], query: Query, now: float) -> set[str]:
    """The source whose network gave most of the query's posts this week, and any that has run out of credit."""
    names = {each.source for each in coverage(settings, query)}
    if not (collecting := [source for source in sources if source.name in names]):
        return set()
    posts = news.networks(db, query, now - 7 * DAY, now)
    main = max(collecting, key=lambda source: (posts.get(source.kind, 0), source.posts))
    return {main.name, *(source.name for source in collecting if source.state is State.OUT_OF_CREDIT)}

"""Keep the stored channels in step with those of the settings."""

from collections.abc import Sequence

import msgspec
from sqlite_utils import Database

from engine.alerts.destinations import Destination
from engine.alerts.preferences import Preferences
from engine.settings import ChannelSettings, NamedChannel
from engine.store import channels, destinations, outbox
from engine.store.channels import ChannelRow
from engine.telling.reader import Subscription
from engine.times import DAY
from engine.watchlist import collectable, same_query

KEPT_SECONDS = DAY  # after a channel leaves the settings, so that a start with the wrong file loses nothing


def adopt(db: Database, listed: Sequence[NamedChannel], now: float) -> list[int]:
    """Make these the channels in use, and return each one's chat number. The caller holds the channels' lock.

    A channel is known by its address. If that is new, but its service and queries are those of one that has left the
    settings, then only the address has changed, and it carries on with that one's messages and memory.
    """
    for row in channels.stored(db):
        if row.removed_at is not None and now - row.removed_at > KEPT_SECONDS:
            channels.delete(db, row)
    known = {row.key: row for row in channels.stored(db)}
    keys = {channel.key for channel in listed}
    left = [row for row in known.values() if row.key not in keys]
    chats = []
    for _, key, settings in listed:
        row = known.get(key) or _take_readdressed(db, left, settings) or channels.create(db, key, now)
        channels.restore(db, row, key)
        outbox.retry_now(db, row.destination, from_the_start=row.key != key)
        _apply(db, row, settings, now)
        chats.append(row.chat)
    for row in left:
        if row.removed_at is None:
            channels.set_aside(db, row, now)
    return chats


def _take_readdressed(db: Database, left: list[ChannelRow], settings: ChannelSettings) -> ChannelRow | None:
    queries = {str(collectable(query)) for query in settings.queries}
    for row in left:
        if row.key.startswith(f"{settings.scheme}:") and {each.query for each in _subscriptions(db, row)} == queries:
            left.remove(row)
            return row
    return None


def _apply(db: Database, row: ChannelRow, settings: ChannelSettings, now: float) -> None:
    """Give a channel its zone and queries. A query that it already has goes on from where it was."""
    preferences = Preferences().changed("zone", settings.timezone)
    destinations.update(db, row.destination, preferences=msgspec.json.encode(preferences).decode())
    for each in _subscriptions(db, row):
        if not any(same_query(collectable(query), [each.query]) for query in settings.queries):
            destinations.unsubscribe(db, row.destination, each.id)
    for query in map(collectable, settings.queries):
        if not same_query(query, [each.query for each in _subscriptions(db, row)]):
            destinations.subscribe(db, row.destination, str(query), now)


def _subscriptions(db: Database, row: ChannelRow) -> tuple[Subscription, ...]:
    return Destination.of(db, destinations.in_chat(db, row.chat)[0]).subscriptions

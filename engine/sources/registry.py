"""Make the sources that the settings name."""

from typing import Any

import httpx

from engine.source_settings import SourceSettings, is_off
from engine.sources.base import Source
from engine.sources.bluesky import Bluesky
from engine.sources.feeds import Feed
from engine.sources.http import Client
from engine.sources.mastodon import Mastodon
from engine.sources.naming import identify
from engine.sources.replay import Replay
from engine.sources.x import XSearch
from engine.store import ledger
from engine.store.worker import Worker

_CLASSES: dict[str, type[Source[Any]]] = {
    "x": XSearch,
    "bluesky": Bluesky,
    "mastodon": Mastodon,
    "rss": Feed,
    "replay": Replay,
}


async def open_sources(listed: tuple[SourceSettings, ...], pool: httpx.AsyncClient, db: Worker) -> list[Source[Any]]:
    """Those that are on. Each still owes its service any wait that an earlier process was given."""
    sources = []
    for settings, identity in identify(listed):
        if not is_off(settings):
            client = Client(pool, [getattr(settings, name, "").strip() for name in ("token", "app_password")])
            client.not_before = (await db.run(ledger.entry, identity.id)).retry_at or 0.0
            sources.append(_CLASSES[settings.kind](settings, identity, client, db))
    return sources

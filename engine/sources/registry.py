"""Every kind of source, and what each source in the settings is called."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

from engine.ids import digest, format_id
from engine.sources.base import SourceSettings
from engine.sources.bluesky import BlueskySettings
from engine.sources.feeds import FeedSettings
from engine.sources.mastodon import MastodonSettings
from engine.sources.replay import ReplaySettings
from engine.sources.x import XSettings

AnySourceSettings = XSettings | BlueskySettings | MastodonSettings | FeedSettings | ReplaySettings

KINDS: dict[str, type[SourceSettings]] = {kind.__struct_config__.tag: kind for kind in get_args(AnySourceSettings)}

DEFAULT_SOURCES: tuple[AnySourceSettings, ...] = (
    BlueskySettings(),
    MastodonSettings(),
    FeedSettings(url="https://news.google.com/rss/search?q={query}&hl=en-US&gl=US&ceid=US:en"),
    FeedSettings(url="https://feeds.bbci.co.uk/news/world/rss.xml"),
    FeedSettings(url="https://www.theguardian.com/world/rss"),
    FeedSettings(url="https://www.aljazeera.com/xml/rss/all.xml"),
)


class NamedSource(NamedTuple):
    """A source of the settings, with its id in the database and its name for people. Neither shows a secret."""

    id: str
    name: str
    settings: SourceSettings


def name_sources(listed: Sequence[SourceSettings]) -> list[NamedSource]:
    """Name each source. One that is listed twice counts once."""
    found: dict[str, NamedSource] = {}
    seen: Counter[str] = Counter()
    for source in listed:
        if (key := f"{source.kind}:{format_id(digest(source.address.rstrip('/')))}") not in found:
            seen[name := source.name or f"{source.kind} {source.place}"] += 1
            found[key] = NamedSource(key, name if seen[name] == 1 else f"{name} ({seen[name]})", source)
    return list(found.values())


def kind_of(network: str) -> type[SourceSettings]:
    """The kind of source that a network's posts come from. That of an imported file may have none of its own."""
    return KINDS.get(network, SourceSettings)

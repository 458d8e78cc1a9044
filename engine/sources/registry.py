"""Every kind of source, the default ones, and what each source is called."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple, get_args

from engine.ids import digest, format_id
from engine.sources.base import SourceSettings
from engine.sources.bluesky import BlueskySettings
from engine.sources.edition import Edition
from engine.sources.feeds import FeedSettings
from engine.sources.mastodon import MastodonSettings
from engine.sources.replay import ReplaySettings
from engine.sources.x import XSettings
from engine.text.display import counted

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


DEFAULT, LISTED, ADDED = "default", "settings", "added"  # origins; a preset or a list is one too, under its own name


class NamedSource(NamedTuple):
    """A source, with its id in the database and its name for people. Neither shows a secret."""

    id: str
    name: str
    settings: SourceSettings
    origin: str = LISTED

    def to_json(self) -> dict[str, str | None]:
        return {
            "name": self.name,
            "kind": self.settings.kind,
            "host": self.settings.place,
            "origin": self.origin,
            "terms": self.settings.terms,
            "id": self.id,
        }


def terms_of(sources: Iterable[NamedSource]) -> list[str]:
    """A sentence for each limit that the terms of these sources set, however many share it."""
    limited = defaultdict(list)
    for source in sources:
        if source.settings.terms:
            limited[source.settings.terms].append(source)
    return [
        f"{each[0].name}{f' and {len(each) - 1} more' if each[1:] else ''}: {terms}." for terms, each in limited.items()
    ]


def some_sources(sources: Sequence[NamedSource]) -> str:
    """One source by its name, or several by their number."""
    return f"'{sources[0].name}'" if len(sources) == 1 else counted(len(sources), "source")


def preset_origin(preset: Edition) -> str:
    return f"preset {preset}"


def source_id(source: SourceSettings) -> str:
    return f"{source.kind}:{format_id(digest(source.address.rstrip('/')))}"


def name_sources(listed: Iterable[SourceSettings], origin: str = LISTED) -> list[NamedSource]:
    """Give each source a name that no other has. One that is listed twice counts once."""
    found: dict[str, NamedSource] = {}
    names: set[str] = set()
    for source in listed:
        if (key := source_id(source)) not in found:
            names.add(name := unused_name(source.name or f"{source.kind} {source.place}", names))
            found[key] = NamedSource(key, name, source, origin)
    return list(found.values())


def unused_name(name: str, taken: Container[str]) -> str:
    return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if each not in taken)


def kind_of(network: str) -> type[SourceSettings]:
    """The kind of source that a network's posts come from. That of an imported file may have none of its own."""
    return KINDS.get(network, SourceSettings)

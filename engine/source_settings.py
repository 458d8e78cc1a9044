"""The `[[sources]]` tables of the settings."""

from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from engine.errors import InputError
from engine.times import parse_duration


class _Source(Struct, frozen=True, kw_only=True, tag_field="kind"):
    name: str | None = None
    every: str = "60s"

    def __post_init__(self) -> None:
        if (parse_duration(self.every) or 0) < 1:
            raise InputError(f"every = '{self.every}' is not a time between polls; use 1s or more, such as 60s.")
        for field in self.__struct_fields__:
            if field.endswith("url") and (address := getattr(self, field)) is not None and not is_address(address):
                raise InputError(f"the {field} of the {self.kind} source is no web address; begin it with https://.")

    def __repr__(self) -> str:
        return f"<{self.kind} source>"  # the fields hold secrets

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def interval(self) -> float:
        return parse_duration(self.every) or 0


class XSettings(_Source, frozen=True, kw_only=True, tag="x"):
    url: str = "https://api.x.com"
    token: str = ""
    daily_cap: Annotated[float, Meta(ge=0, le=1_000_000)] = 5.0  # US dollars


class BlueskySettings(_Source, frozen=True, kw_only=True, tag="bluesky"):
    url: str = "wss://jetstream.us-east.bsky.network"
    api_url: str | None = None
    login_url: str | None = None
    handle: str = ""
    app_password: str = ""


class MastodonSettings(_Source, frozen=True, kw_only=True, tag="mastodon"):
    url: str = "https://mastodon.social"
    token: str = ""


class FeedSettings(_Source, frozen=True, kw_only=True, tag="rss"):
    url: str
    every: str = "5m"


class ReplaySettings(_Source, frozen=True, kw_only=True, tag="replay"):
    path: str
    speed: Annotated[float, Meta(gt=0)] = 1.0


SourceSettings = XSettings | BlueskySettings | MastodonSettings | FeedSettings | ReplaySettings

KINDS: dict[str, type[Struct]] = {
    "x": XSettings,
    "bluesky": BlueskySettings,
    "mastodon": MastodonSettings,
    "rss": FeedSettings,
    "replay": ReplaySettings,
}


def is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https", "ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


DEFAULT_SOURCES: tuple[SourceSettings, ...] = (
    BlueskySettings(),
    MastodonSettings(),
    FeedSettings(url="https://news.google.com/rss/search?q={query}&hl=en-US&gl=US&ceid=US:en"),
    FeedSettings(url="https://feeds.bbci.co.uk/news/world/rss.xml"),
    FeedSettings(url="https://www.theguardian.com/world/rss"),
    FeedSettings(url="https://www.aljazeera.com/xml/rss/all.xml"),
)


def is_off(source: SourceSettings) -> bool:
    return isinstance(source, XSettings) and not source.token.strip()

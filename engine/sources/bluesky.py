"""The settings of a Bluesky source. `bluesky_source.py` is its client."""

from typing import TYPE_CHECKING

from engine.post import BLUESKY
from engine.sources.base import SourceSettings

if TYPE_CHECKING:
    from engine.sources.bluesky_source import BlueskySource
    from engine.sources.http import Client
    from engine.store.sources import SourceStorage


class BlueskySettings(SourceSettings, frozen=True, kw_only=True, tag=BLUESKY):
    """The settings of a Bluesky source."""

    byline = "on Bluesky"

    url: str = "wss://jetstream.us-east.bsky.network"
    api_url: str | None = None
    login_url: str | None = None
    handle: str = ""
    app_password: str = ""

    @property
    def address(self) -> str:
        return self.url

    @property
    def secrets(self) -> list[str]:
        return [self.app_password.strip()]

    @staticmethod
    def has_account(handle: str) -> bool:
        return "@" not in handle and ("." in handle or handle.startswith("did:"))

    def open(self, client: "Client", storage: "SourceStorage") -> "BlueskySource":
        from engine.sources.bluesky_source import BlueskySource  # every command reads the settings, and few connect

        return BlueskySource(self, client, storage)

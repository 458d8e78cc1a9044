"""Where the user's database, settings and cache are."""

import os
from pathlib import Path

import platformdirs


def database_path() -> Path:
    return _from_environment("WIREDESK_DB") or platformdirs.user_data_path("wiredesk") / "wiredesk.db"


def named_settings_path() -> Path | None:
    return _from_environment("WIREDESK_CONFIG")


def settings_path() -> Path:
    return named_settings_path() or platformdirs.user_config_path("wiredesk") / "config.toml"


def cache_path() -> Path:
    return platformdirs.user_cache_path("wiredesk")


def _from_environment(name: str) -> Path | None:
    return Path(value).expanduser() if (value := os.environ.get(name)) else None

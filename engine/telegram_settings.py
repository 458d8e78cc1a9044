"""The `[telegram]` table of the settings."""

import os
import re

from msgspec import Struct

from engine.errors import InputError, SettingsError
from engine.source_settings import is_address

_TOKEN = re.compile(r"[0-9]+:[A-Za-z0-9_-]+")


class TelegramSettings(Struct, frozen=True):
    api_url: str = "https://api.telegram.org"
    allowed_users: tuple[int, ...] = ()
    token: str = ""

    def __post_init__(self) -> None:
        if not (is_address(self.api_url) and self.api_url.startswith("http")):
            raise InputError("telegram.api_url is no web address; begin it with https://.")
        if any(user <= 0 for user in self.allowed_users):
            raise InputError("telegram.allowed_users takes the ids of people; admit a group with /admit.")

    def __repr__(self) -> str:
        return "<telegram settings>"  # the token is a secret

    def bot_token(self) -> str:
        """From the environment, or else from the settings."""
        token = (os.environ.get("WIREDESK_TELEGRAM_TOKEN") or self.token).strip()
        if not _TOKEN.fullmatch(token):
            problem = "The Telegram token does not look like 123456:ABC-def" if token else "There is no Telegram token"
            raise SettingsError(f"{problem}; get one from @BotFather and put it in WIREDESK_TELEGRAM_TOKEN.")
        return token

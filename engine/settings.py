"""The settings file. `config.example.toml` explains every setting."""

import hashlib
import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from engine.dates import parse_zone
from engine.errors import InputError, SettingsError, WiredeskError, suggest
from engine.paths import named_settings_path, settings_path
from engine.sources.base import is_address
from engine.sources.edition import Edition
from engine.sources.registry import DEFAULT_SOURCES, KINDS, AnySourceSettings
from engine.stories.twibing.thresholds import TwibingThresholds
from engine.summaries.models import LayeredThresholds
from engine.times import parse_slot
from engine.watchlist import collectable

_TOKEN = re.compile(r"[0-9]+:[A-Za-z0-9_-]+")
_SCHEME = re.compile(r"[A-Za-z0-9]{2,32}://")
_PASSWORD = re.compile(r"(?<=://)([^:/@]*):[^/?]*(?=@)|(?<=[?&])pass(?:word)?=[^&]*")


class TelegramSettings(Struct, frozen=True):
    """The `[telegram]` table of the settings."""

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

    @property
    def given_token(self) -> str:
        """What the environment, or else the settings, give as the bot's token."""
        return (os.environ.get("WIREDESK_TELEGRAM_TOKEN") or self.token).strip()

    def bot_token(self) -> str:
        if not _TOKEN.fullmatch(token := self.given_token):
            problem = "The Telegram token does not look like 123456:ABC-def" if token else "There is no Telegram token"
            raise SettingsError(f"{problem}; get one from @BotFather and put it in WIREDESK_TELEGRAM_TOKEN.")
        return token


class ChannelSettings(Struct, frozen=True):
    """One `[[channels]]` table of the settings."""

    url: str
    queries: tuple[str, ...]
    name: str = ""
    timezone: str = "UTC"

    def __post_init__(self) -> None:
        if not _SCHEME.match(self.url.strip()):
            raise InputError("a channel's url is no Apprise address; begin it with its service, as in slack://.")
        if not self.queries:
            raise InputError('a channel has no queries; give it some, as in queries = ["#flood"].')
        for query in self.queries:
            collectable(query)
        parse_zone(self.timezone)

    def __repr__(self) -> str:
        return "<channel settings>"  # the address is a secret

    @property
    def scheme(self) -> str:
        return self.url.strip().partition("://")[0].lower()


class NamedChannel(NamedTuple):
    """A channel with what stands for it wherever its address must not."""

    name: str
    key: str  # its scheme and a digest of its address
    settings: ChannelSettings


class Settings(Struct, frozen=True):
    """Everything that the settings file can set."""

    slot: str = "15m"
    language: str | None = None
    country: str | None = None
    watch: tuple[str, ...] = ()
    trusted: str | None = None  # a file of handles
    sources: tuple[AnySourceSettings, ...] = DEFAULT_SOURCES
    channels: tuple[ChannelSettings, ...] = ()
    keys: dict[str, str | int | list[str]] = {}  # the terminal UI's, by binding id; it checks them when it opens
    telegram: TelegramSettings = TelegramSettings()
    twibing: TwibingThresholds = TwibingThresholds()
    layered: LayeredThresholds = LayeredThresholds()

    def __post_init__(self) -> None:
        parse_slot(self.slot)
        for query in self.watch:
            collectable(query)
        if not self.edition and self.country:
            raise InputError("country needs a language beside it, such as language = 'en'.")

    @property
    def edition(self) -> Edition | None:
        return Edition.parse("-".join(filter(None, [self.language, self.country]))) if self.language else None

    @property
    def lists_sources(self) -> bool:
        """Whether the file has sources of its own in place of the defaults. Ask `sources_in_use` for the sources."""
        return self.sources != DEFAULT_SOURCES

    @property
    def collected(self) -> list[str]:
        """The queries that the file asks for: those of `watch`, and the channels'."""
        return [*self.watch, *(str(collectable(query)) for channel in self.channels for query in channel.queries)]

    @property
    def named_channels(self) -> list[NamedChannel]:
        """The channels. A password has no part in a key, since a weak one could be guessed from its digest."""
        named, addresses = [], []
        for number, channel in enumerate(self.channels, 1):
            addresses.append(address := _PASSWORD.sub(r"\1", channel.url.strip()))
            digest = hashlib.sha256(f"{addresses.count(address)} {address}".encode()).hexdigest()[:16]
            name = channel.name or f"channel {number} ({channel.scheme})"
            named.append(NamedChannel(name, f"{channel.scheme}:{digest}", channel))
        return named

    @property
    def slot_seconds(self) -> int:
        return parse_slot(self.slot)

    @classmethod
    def load(cls, path: Path | None = None) -> "Settings":
        """Read the settings from `path`, else from `WIREDESK_CONFIG`, else from the platform's folder if a file is
        there.
        """
        named = path or named_settings_path()
        path = named or settings_path()
        if not named and not path.exists():
            return cls()
        try:
            table = tomllib.loads(path.read_text("utf-8-sig"))
            _check_names(table, cls)
            _anchor_paths(table, path.parent)
            return msgspec.convert(table, cls, strict=False)
        except OSError as error:
            problem = f"{error.strerror}; check WIREDESK_CONFIG, or copy config.example.toml there."
        except UnicodeError:
            problem = "it is not UTF-8 text; save it as UTF-8."
        except tomllib.TOMLDecodeError as error:
            problem = f"it is not valid TOML. {error}; compare it with config.example.toml."
        except msgspec.ValidationError as error:
            expected, _, name = str(error).replace("`", "").partition(" - at $.")
            problem = f"'{name}' is wrong. {expected}; compare it with config.example.toml."
        except WiredeskError as error:
            problem = str(error)
        raise SettingsError(f"Cannot use the settings in {path}: {problem}")


def _check_names(table: dict[str, Any], model: type[Struct], prefix: str = "") -> None:
    kinds = {field.name: field.type for field in msgspec.structs.fields(model)}
    for name, value in table.items():
        if name not in kinds:
            raise InputError(f"there is no setting '{prefix}{name}'; {suggest(name, kinds)}.")
        if isinstance(value, dict) and isinstance(kind := kinds[name], type) and issubclass(kind, Struct):
            _check_names(value, kind, f"{prefix}{name}.")
    for number, source in enumerate(_listed(table, "sources"), 1):
        if (given := str(source.get("kind", ""))) not in KINDS:
            raise InputError(f"source {number} has kind = '{given}'; {suggest(given, KINDS)}.")
        _check_names({name: value for name, value in source.items() if name != "kind"}, KINDS[given], "sources.")
    for channel in _listed(table, "channels"):
        _check_names(channel, ChannelSettings, "channels.")


def _listed(table: dict[str, Any], name: str) -> list[dict[str, Any]]:
    listed = table.get(name, [])
    if isinstance(listed, dict):
        raise InputError(f"each {name.removesuffix('s')} begins with [[{name}]], in two pairs of brackets.")
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _anchor_paths(table: dict[str, Any], folder: Path) -> None:
    """A file named in the settings is found from their folder, wherever Wiredesk is started."""
    for holder, name in [(table, "trusted"), *((source, "path") for source in _listed(table, "sources"))]:
        if isinstance(holder.get(name), str):
            try:
                holder[name] = str(folder.absolute() / Path(holder[name]).expanduser())
            except RuntimeError:
                raise InputError(f"{name} = '{holder[name]}' begins with no known home; give the whole path.") from None

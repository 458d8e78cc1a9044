"""The settings file. `config.example.toml` explains every setting."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from engine.errors import InputError, SettingsError, WiredeskError, suggest
from engine.paths import named_settings_path, settings_path
from engine.source_settings import DEFAULT_SOURCES, KINDS, SourceSettings
from engine.stories.twibing.thresholds import Thresholds
from engine.summaries.thresholds import Thresholds as LayeredThresholds
from engine.telegram_settings import TelegramSettings
from engine.times import parse_slot
from engine.watchlist import collectable


class Settings(Struct, frozen=True):
    slot: str = "15m"
    watch: tuple[str, ...] = ()
    trusted: str | None = None  # a file of handles
    sources: tuple[SourceSettings, ...] = DEFAULT_SOURCES
    telegram: TelegramSettings = TelegramSettings()
    twibing: Thresholds = Thresholds()
    layered: LayeredThresholds = LayeredThresholds()

    def __post_init__(self) -> None:
        parse_slot(self.slot)
        for query in self.watch:
            collectable(query)

    @property
    def slot_seconds(self) -> int:
        return parse_slot(self.slot)

    @classmethod
    def load(cls, path: Path | None = None) -> "Settings":
        """From `path`, else from `WIREDESK_CONFIG`, else from the platform's folder if a file is there."""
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
    for number, source in enumerate(_listed_sources(table), 1):
        if (given := str(source.get("kind", ""))) not in KINDS:
            raise InputError(f"source {number} has kind = '{given}'; {suggest(given, KINDS)}.")
        _check_names({name: value for name, value in source.items() if name != "kind"}, KINDS[given], "sources.")


def _listed_sources(table: dict[str, Any]) -> list[dict[str, Any]]:
    listed = table.get("sources", [])
    if isinstance(listed, dict):
        raise InputError("each source begins with [[sources]], in two pairs of brackets.")
    return [source for source in listed if isinstance(source, dict)] if isinstance(listed, list) else []


def _anchor_paths(table: dict[str, Any], folder: Path) -> None:
    """A file named in the settings is found from their folder, wherever Wiredesk is started."""
    for holder, name in [(table, "trusted"), *((source, "path") for source in _listed_sources(table))]:
        if isinstance(holder.get(name), str):
            holder[name] = str(folder.absolute() / Path(holder[name]).expanduser())

"""The settings file. `config.example.toml` explains every setting."""

import os
import tomllib
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
from msgspec import Struct

from engine.errors import InputError, SettingsError, suggest
from engine.stories.twibing.thresholds import Thresholds
from engine.times import parse_slot


class Settings(Struct, frozen=True):
    slot: str = "15m"
    twibing: Thresholds = Thresholds()

    def __post_init__(self) -> None:
        parse_slot(self.slot)

    @property
    def slot_seconds(self) -> int:
        return parse_slot(self.slot)

    @classmethod
    def load(cls, path: Path | None = None) -> "Settings":
        """From `path`, else from `WIREDESK_CONFIG`, else from the platform's folder if a file is there."""
        named = path or _from_environment("WIREDESK_CONFIG")
        path = named or platformdirs.user_config_path("wiredesk") / "config.toml"
        if not named and not path.exists():
            return cls()
        try:
            table = tomllib.loads(path.read_text("utf-8-sig"))
            _check_names(table, cls)
            return msgspec.convert(table, cls)
        except OSError as error:
            problem = f"{error.strerror}; check WIREDESK_CONFIG, or copy config.example.toml there."
        except UnicodeError:
            problem = "it is not UTF-8 text; save it as UTF-8."
        except tomllib.TOMLDecodeError as error:
            problem = f"it is not valid TOML. {error}; compare it with config.example.toml."
        except msgspec.ValidationError as error:
            expected, _, name = str(error).replace("`", "").partition(" - at $.")
            problem = f"'{name}' is wrong. {expected}; compare it with config.example.toml."
        except InputError as error:
            problem = str(error)
        raise SettingsError(f"Cannot use the settings in {path}: {problem}")


def database_path() -> Path:
    return _from_environment("WIREDESK_DB") or platformdirs.user_data_path("wiredesk") / "wiredesk.db"


def _from_environment(name: str) -> Path | None:
    return Path(value).expanduser() if (value := os.environ.get(name)) else None


def _check_names(table: dict[str, Any], model: type[Struct], prefix: str = "") -> None:
    kinds = {field.name: field.type for field in msgspec.structs.fields(model)}
    for name, value in table.items():
        if name not in kinds:
            raise InputError(f"there is no setting '{prefix}{name}'; {suggest(name, kinds)}.")
        if isinstance(value, dict) and isinstance(kind := kinds[name], type) and issubclass(kind, Struct):
            _check_names(value, kind, f"{prefix}{name}.")

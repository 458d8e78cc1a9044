"""The presets: for a language and a country, a news search and a few main outlets. `presets.toml` holds them."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.sources.edition import Edition
from engine.sources.feeds import FeedSettings
from engine.text.normalize import fold


class _Country(Struct):
    names: list[str]
    search: str
    outlets: dict[str, str]


class _Language(Struct):
    names: list[str]
    countries: dict[str, _Country]


class _Presets(Struct):
    search: str
    languages: dict[str, _Language]


@cache
def _presets() -> _Presets:
    return msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")), _Presets)


def languages() -> list[str]:
    """The codes of the languages that have presets."""
    return list(_presets().languages)


def countries(language: str) -> list[str]:
    """The codes of the countries that have a preset in a language, the language's own first."""
    return list(found.countries) if (found := _presets().languages.get(language)) else []


def language_name(language: str) -> str:
    return found.names[0] if (found := _presets().languages.get(language)) else f"'{language}'"


def read_edition(language: str, country: str = "") -> Edition:
    """An edition as people type it: by its codes, or by the names that the presets have for them."""
    known = _presets().languages
    language = _code(language, {code: each.names for code, each in known.items()})
    if found := known.get(language.lower()):
        country = _code(country, {code: each.names for code, each in found.countries.items()})
    return Edition.parse("-".join(filter(None, [language, country])))


def preset_for(edition: Edition) -> Edition | None:
    """The preset of an edition. For a country that has none, it is that of the language's own country."""
    if not (known := countries(edition.language)):
        return None
    return edition if edition.country in known else Edition(edition.language, known[0])


def preset_sources(preset: Edition) -> list[FeedSettings]:
    """A preset's news search, and then its outlets."""
    country = _presets().languages[preset.language].countries[str(preset.country)]
    search = FeedSettings(name=f"Google News {preset}", url=_presets().search + country.search)
    return [search, *(FeedSettings(name=name, url=url) for name, url in country.outlets.items())]


def _code(typed: str, names: dict[str, list[str]]) -> str:
    return next((code for code in names if fold(typed.strip()) in map(fold, names[code])), typed.strip())

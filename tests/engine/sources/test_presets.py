"""The real presets are only read here, and never fetched."""

from urllib.parse import parse_qs, urlsplit

import pytest

from engine.sources import presets
from engine.sources.edition import Edition

ALL = [Edition(language, country) for language in presets.languages() for country in presets.countries(language)]


@pytest.mark.parametrize("preset", ALL, ids=str)
def test_a_preset_has_a_search_in_its_language_and_country_and_some_outlets(preset):
    search, *outlets = presets.preset_sources(preset)
    asked = parse_qs(urlsplit(search.url).query)
    assert (asked["q"], asked["gl"], asked["hl"][0][:2]) == (["{query}"], [preset.country], preset.language)
    assert asked["ceid"][0].startswith(f"{preset.country}:{preset.language}")
    assert len(outlets) >= 2 and all(outlet.url.startswith("https://") for outlet in outlets)


@pytest.mark.parametrize(
    ("typed", "preset"),
    [
        (["en"], "en-US"),
        (["English", "uk"], "en-GB"),
        (["FR_ca"], "fr-CA"),
        (["francais", "LU"], "fr-FR"),
        (["Deutsch", "Österreich"], "de-AT"),
        (["spanish"], "es-ES"),
        (["fi"], "None"),
    ],
)
def test_an_edition_as_people_type_it(typed, preset):
    assert str(presets.preset_for(presets.read_edition(*typed))) == preset

"""Snowball stems, so that a word's inflections count as one."""

from collections.abc import Callable
from functools import cache

import Stemmer

from engine.text.folding import fold, lower

_ALGORITHMS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hr": "serbian", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "ms": "indonesian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish",
    "ta": "tamil", "tr": "turkish",
    # No stemmer of their own, but most of their case endings are Russian ones once the vowels are respelled.
    "be": "russian", "uk": "russian",
}  # fmt: skip
_RUSSIAN_VOWELS = str.maketrans("іїє", "иие")

STEMMED_LANGUAGES = tuple(_ALGORITHMS)


def stem_language(lang: str) -> str:
    """Whose rules stem a post. English rules are the least harm: they leave other scripts alone."""
    return lang if lang in _ALGORITHMS else "en"


def stem(word: str, lang: str) -> str:
    """The folded stem of a word as written."""
    word = lower(word, lang)
    return fold(
        _stemmer(stem_language(lang))(word.translate(_RUSSIAN_VOWELS) if lang in ("be", "uk") else word) or word
    )


@cache
def _stemmer(lang: str) -> Callable[[str], str]:
    stem_word: Callable[[str], str] = Stemmer.Stemmer(_ALGORITHMS[lang], 0).stemWord  # callers do the caching
    return stem_word

"""How common a word is in its language, from wordfreq's tables."""

import gzip
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from msgspec import msgpack

from engine.text.folding import lower

STOP_WORD_SHARE = 7e-4  # a word that makes up more of its language than this carries no subject
ORDINARY_SHARE = 2e-5  # capitalised words rarer than this are mostly names
RAREST_SHARE = 1e-6  # where the tables end

_TABLES = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


def share(word: str, lang: str) -> float:
    """The word's share of all words in the language."""
    return _table(lang).get(lower(word, lang).casefold(), RAREST_SHARE)


def is_stop_word(word: str, lang: str) -> bool:
    return share(word, lang) > STOP_WORD_SHARE


@cache
def ordinary_words(lang: str) -> frozenset[str]:
    return frozenset(word for word, common in _table(lang).items() if common > ORDINARY_SHARE)


@cache
def _table(lang: str) -> dict[str, float]:
    """Read from wordfreq's file, since importing wordfreq takes longer than a small command's whole work."""
    folder = Path(str(cast(ModuleSpec, find_spec("wordfreq")).origin)).with_name("data")
    file = folder / f"small_{_TABLES.get(lang, lang)}.msgpack.gz"
    if not file.exists():
        return _table("en")
    _, *ranks = msgpack.decode(gzip.decompress(file.read_bytes()))  # a header, then the words of each centibel
    table: dict[str, float] = {}
    for centibels, words in enumerate(ranks):
        table |= dict.fromkeys(words, 10 ** (-centibels / 100))
    return table

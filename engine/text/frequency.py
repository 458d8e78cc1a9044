"""How common a word is in its language, from wordfreq's tables."""

import gzip
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import cast
from zlib import adler32, crc32

from msgspec import Struct, msgpack

from engine.text.normalize import lower
from engine.text.unpacked import unpacked

STOP_WORD_FREQUENCY = 7e-4  # a word that makes up more of its language than this carries no subject
ORDINARY_FREQUENCY = 2e-5  # capitalised words rarer than this are mostly names
MIN_FREQUENCY = 1e-6  # where the tables end

_TABLES = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


class _Table(Struct):
    hashes: memoryview
    shares: memoryview


def word_frequency(word: str, lang: str) -> float:
    """The word's share of all words in the language."""
    listed = word.lower() if word.isascii() and lang != "tr" else lower(word, lang).casefold()
    if lang == "en":
        return _english().get(listed, MIN_FREQUENCY)
    (hashes, shares), wanted = _table(lang), _hash(listed)
    at = bisect_right(hashes, wanted) - 1
    return shares[at] if hashes[at] == wanted else MIN_FREQUENCY


def is_stop_word(word: str, lang: str) -> bool:
    return word_frequency(word, lang) > STOP_WORD_FREQUENCY


@cache
def ordinary_words(lang: str) -> frozenset[str]:
    return frozenset(
        word for common, words in _words_by_frequency(lang).items() if common > ORDINARY_FREQUENCY for word in words
    )


@cache
def _english() -> dict[str, float]:
    """The tagger asks for a score of forms of every word, so English has a table that is larger and quicker."""
    return {word: common for common, words in _words_by_frequency("en").items() for word in words}


@cache
def _table(lang: str) -> tuple[Sequence[int], Sequence[float]]:
    """The words' hashes in order, and their shares. A busy day has forty languages, which as dicts take 160 MB."""
    file = _file(lang)
    table = unpacked(file.name.partition(".")[0], file.read_bytes(), _Table, lambda: _hashed(_words_by_frequency(lang)))
    return table.hashes.cast("Q"), table.shares.cast("d")


def _hashed(words: dict[float, list[str]]) -> _Table:
    import numpy as np

    hashes = np.fromiter(map(_hash, chain.from_iterable(words.values())), np.uint64)
    order = hashes.argsort()
    return _Table(hashes[order].data, np.repeat(list(words), list(map(len, words.values())))[order].data)


def _hash(word: str) -> int:
    """The same in every process, as Python's own is not."""
    encoded = word.encode(errors="replace")
    return crc32(encoded) << 32 | adler32(encoded)


@lru_cache(maxsize=1)  # both of English's tables are made from one reading
def _words_by_frequency(lang: str) -> dict[float, list[str]]:
    _, *ranks = msgpack.decode(gzip.decompress(_file(lang).read_bytes()))  # a header, then the words of each centibel
    return {10 ** (-centibels / 100): words for centibels, words in enumerate(ranks)}


def _file(lang: str) -> Path:
    """wordfreq's own file, since importing wordfreq takes longer than a small command's whole work.

    The files are private, so pyproject.toml allows only versions for which the tests have compared them with its API.
    """
    folder = Path(str(cast(ModuleSpec, find_spec("wordfreq")).origin)).with_name("data")
    file = folder / f"small_{_TABLES.get(lang, lang)}.msgpack.gz"
    return file if file.exists() else _file("en")

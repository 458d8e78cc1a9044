"""One spelling for words that differ only in letter case, accents or keyboard, and one stem for their inflections."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import Stemmer

# Only marks that writers leave out are removed. The breve of й, kana's voicing marks and Indic vowel signs stay.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u0305\u0307-\u036f]|(?<![иу])\u0306"  # accents
    "|[\u0591-\u05c7\u0640\u064b-\u065f\u0670]"  # Hebrew points; Arabic stretching, vowels and hamza
    "|[\ufe00-\ufe0f\u20e3]"  # variation selectors and keycaps
)
_LETTERS = str.maketrans(
    {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "œ": "oe", "æ": "ae", "’": "'"}
    | {"ى": "ي", "ی": "ي", "ة": "ه", "ک": "ك", "ٱ": "ا"}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}
)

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


def fold(text: str) -> str:
    """Take off case and accents: `Élysée` is `elysee`, and `IŞIK`, `Işık` and `ışık` are all `isik`."""
    if text.isascii():
        return text.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare.translate(_LETTERS))


def lower(word: str, lang: str) -> str:
    """Lower case with the accents kept, by the language's own rule for I."""
    if word.isascii() and lang != "tr":
        return word.lower()
    word = unicodedata.normalize("NFKC", word).replace("İ", "i").replace("’", "'")
    return (word.replace("I", "ı") if lang == "tr" else word).lower()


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

"""One spelling for words that differ only in letter case, accents or keyboard."""

import re
import unicodedata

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


def fold(text: str) -> str:
    """`Élysée` is `elysee`, and `IŞIK`, `Işık` and `ışık` are all `isik`."""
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

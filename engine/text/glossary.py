"""The English for a word's stem, so that posts in different languages share terms.

`glossaries/` has a file for each language. A line is an English stem and then the stems that mean it.
`tests/bench/build_glossary.py` writes them.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from engine.text.normalize import fold, stem

FOLDER = Path(__file__).with_name("glossaries")
LONGEST_UNSPACED_WORD = 8  # characters

_GREEK, _ARMENIAN_END = "\u0370", "\u0590"  # Cyrillic lies between them


def english_stem(word: str, lang: str) -> str:
    """The stem of a word's English. An unknown word is probably a name, so it keeps its own, in Latin letters."""
    own = stem(word, lang)
    if english := _glossary(lang).get(own):
        return english
    if _GREEK <= own[:1] < _ARMENIAN_END:
        from anyascii import anyascii

        is_foreign = word.endswith("о") and word.istitle()  # such a name has no endings to take off
        return anyascii(fold(word) if is_foreign else own).replace("'", "").lower() or own
    return own


def known_words(run: str, lang: str) -> Iterator[tuple[str, str | None]]:
    """Cut a run without spaces into the longest words that have an English, and the stretches between them."""
    glossary, start, at = _glossary(lang), 0, 0
    while at < len(run) and glossary:
        ends = range(min(at + LONGEST_UNSPACED_WORD, len(run)), at + 1, -1)
        if end := next((end for end in ends if fold(run[at:end]) in glossary), None):
            if start < at:
                yield run[start:at], None
            yield run[at:end], glossary[fold(run[at:end])]
            start = at = end
        else:
            at += 1
    if start < len(run):
        yield run[start:], None


@cache
def _glossary(lang: str) -> dict[str, str]:
    file = FOLDER / f"{lang}.txt"
    lines = map(str.split, file.read_text("utf-8").splitlines()) if file.exists() else ()
    return {own: english for english, *stems in lines for own in stems}

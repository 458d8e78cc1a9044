"""What a query can find in a post. The search index and the live matcher both read posts through this."""

from functools import lru_cache
from typing import NamedTuple

from engine.text.memo import by_language
from engine.text.normalize import fold, stem, stem_language
from engine.text.tokens import Token, TokenKind, prose_chunks, scan

# Raise this when anything changes what `search_terms` returns. Databases then rebuild their index.
INDEX_VERSION = 3

TEXTS_KEPT = 10_000  # most posts are reposts of a recent one

_GAP = "_"  # between two unspaced runs, so that no word is found across a space or a comma
_RUN_EDGE = "\0"


class SearchTerms(NamedTuple):
    """Two strings of tokens, each token with a space on either side."""

    words: str  # folded and in order; an unspaced script gives a token for each character
    keys: str  # stems, hashtags, words in capitals, the searches that found the post, its language and its author


def search_terms(text: str, lang: str, handle: str | None = None, found_by: tuple[str, ...] = ()) -> SearchTerms:
    words, keys = _text_terms(text, lang)
    for search_id in found_by:
        keys += f"{found_key(search_id)} "
    return SearchTerms(f" {words}", f" {keys}{language_key(lang)} {author_key(handle or '')} ")


@lru_cache(TEXTS_KEPT)
def _text_terms(text: str, lang: str) -> tuple[str, str]:
    chunks = list(map(_chunks(stem_language(lang)).__getitem__, prose_chunks(text)))
    words = "".join([chunk.words for chunk in chunks])
    if _RUN_EDGE in words:
        words = words.replace(_RUN_EDGE * 2, f"{_GAP} ").replace(_RUN_EDGE, "")
    return words, "".join([chunk.keys for chunk in chunks])


def stem_keys(word: str, lang: str) -> set[str]:
    """A word's stems, with and without its accents, since people type both and the stemmers tell them apart."""
    return {f"{lang}~{stem(spelling, lang)}" for spelling in {word, _bare(word)}}


def hashtag_key(tag: str) -> str:
    return f"#{_bare(tag)}"


def capitals_key(word: str) -> str:
    return f"^{_bare(word)}"


def author_key(handle: str) -> str:
    return f"from:{fold(handle).encode().hex()}"  # a handle can hold any character


def language_key(lang: str) -> str:
    return f"lang:{lang}"


def found_key(search_id: str) -> str:
    return f"found:{search_id}"


def _bare(word: str) -> str:
    """The word folded, so that `U.S` is `us`, and with nothing in it that would split a token."""
    word = fold(word)
    return "".join((word if word[:1].isdigit() else word.replace(".", "")).split())


def _chunk_terms(lang: str, chunk: str) -> SearchTerms:
    words: list[str] = []
    keys: list[str] = []
    for kind, text in _with_tag_words(scan(chunk)):
        if not (bare := _bare(text)):
            continue
        if kind is TokenKind.WORD:
            words.append(f"{bare} ")
            keys += sorted(stem_keys(text, lang))
            if text.isupper():
                keys.append(capitals_key(text))
        elif kind is TokenKind.UNSPACED:
            words.append(f"{_RUN_EDGE}{' '.join(bare)} {_RUN_EDGE}")
        elif kind is TokenKind.HASHTAG:
            keys.append(hashtag_key(text))
        elif kind is TokenKind.MENTION:
            words.append(f"@{fold(text)} ")
    return SearchTerms("".join(words), "".join(f"{key} " for key in keys))


def _with_tag_words(found: tuple[Token, ...]) -> list[Token]:
    return [part for token in found for part in (token, *(scan(token.text) if token.kind is TokenKind.HASHTAG else ()))]


_chunks = by_language(_chunk_terms)

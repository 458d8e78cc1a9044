"""A post's language: the source's word for it, or else a guess from the text."""

import re
from functools import cache, lru_cache
from typing import Any

UNKNOWN = "und"

_RETIRED_CODES = {"in": "id", "iw": "he", "ji": "yi", "nb": "no", "nn": "no", "fil": "tl"}
_NO_LANGUAGE = re.compile(r"und|zxx|art|q..")  # X marks posts of only links, tags or media as qme, qht and so on
_CODE = re.compile(r"[a-z]{2,3}")
_NOT_PROSE = re.compile(r"https?://\S*|@\w+|#\w+|RT\b(?<!\wRT)|&\w+;")
# The identifier knows many small languages, and hears them in short English or Spanish posts.
_GUESSED = """af am ar az be bg bn ca cs cy da de el en es et eu fa fi fr ga gu he hi hr hu hy id is it ja ka kk km kn
ko lo lt lv mk ml mn mr ms my ne nl no pa pl ps pt ro ru si sk sl so sq sr sv sw ta te th tl tr uk ur vi zh"""
# A few names and numbers say little about language, so another must beat English by a margin of log-likelihood.
_MARGIN_PER_CHARACTER = 0.2
_WIDEST_MARGIN = 8.0
# Two of these settle it, at a twentieth of the identifier's cost.
_ENGLISH_WORDS = """the and with that this from have are you they their there what who would been were your it it's
about after says said why how our out she his when of not just"""
_ONLY_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_ENOUGH_TEXT = 200


@lru_cache(maxsize=512)
def language_code(given: str) -> str:
    """`pt-BR` is `pt`. Anything that names no language is `und`."""
    code = re.split("[-_]", given.strip().lower())[0]
    return _RETIRED_CODES.get(code, code) if _CODE.fullmatch(code) and not _NO_LANGUAGE.fullmatch(code) else UNKNOWN


def language_of(text: str, given: str | None = None) -> str:
    code = language_code(given) if given else UNKNOWN
    return _guess(_NOT_PROSE.sub(" ", text)[:_ENOUGH_TEXT].strip()) if code == UNKNOWN else code


@lru_cache(maxsize=20_000)
def _guess(prose: str) -> str:
    if not any(map(str.isalpha, prose)):
        return UNKNOWN
    prose = prose.lower()
    if prose.isascii() and len(_ONLY_ENGLISH.intersection(prose.split())) >= 2:
        return "en"
    best: str = _identifier().classify(prose)[0]
    if best == "en":
        return best
    likelihood = dict(_identifier().rank(prose))
    mostly_latin = 2 * sum(letter < "\u0250" for letter in prose if letter.isalpha()) > sum(map(str.isalpha, prose))
    margin = min(_MARGIN_PER_CHARACTER * len(prose), _WIDEST_MARGIN)
    return "en" if mostly_latin and likelihood[best] - likelihood["en"] < margin else best


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(_GUESSED.split())
    return identifier

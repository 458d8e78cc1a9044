"""How common a word is in its language, from wordfreq's tables."""

from functools import cache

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
def _table(lang: str) -> dict[str, float]:
    import wordfreq

    name = _TABLES.get(lang, lang)
    table: dict[str, float] = wordfreq.get_frequency_dict(
        name if name in wordfreq.available_languages("small") else "en", "small"
    )
    return table

"""The words that say how exact a figure is: `at least 12`, `about 200`, `40 feared dead`."""

import re

from engine.facts.counts import Count
from engine.text.lexicon import figure_words, word_kinds

ESTIMATE, MORE_THAN, AT_LEAST = "possibly", "more than", "at least"
REACH = 3  # words after a figure that may call it a guess

_BOUNDS = {  # each stands straight before its figure
    AT_LEAST: "at least|au moins|mindestens|al menos|por lo menos|pelo menos|ao menos|almeno|minstens|zeker|en az"
    "|не менее|по меньшей мере|как минимум|щонайменше|至少|少なくとも",
    MORE_THAN: "more than|over|above|tops|plus de|mehr als|über|más de|mas de|mais de|più di|oltre|meer dan|ruim"
    "|более|больше|понад|أكثر من|超过",
    "about": "about|around|nearly|almost|some|environ|près de|etwa|rund|fast|unos|casi|cerca de|quase|circa|quasi"
    "|ongeveer|bijna|yaklaşık|около|почти|близько|نحو|约|約",
    ESTIMATE: "up to|as many as|jusqu'à|bis zu|hasta|até|fino a",
}
_GUESSES = re.compile(
    r"\b(?:fear(?:ed|s)?|estimate[ds]?|could|may|might|likely|possibly|presumed|believed|reportedly|unconfirmed"
    r"|pourrai(?:en)?t|aurai(?:en)?t|befürchtet|könnten?|vermutlich|wohl|temen?|estiman?|podrían?|habría|teme-se|temono"
    r"|potrebbero|sarebbero|mogelijk|vermoedelijk|возможно|предположительно|ймовірно)\b"
)
_BEFORE = {name: re.compile(rf"(?<![a-z])(?:{phrases}) ?$") for name, phrases in _BOUNDS.items()}
_CLAUSE_END = re.compile(r"[.,;:!?] ")


def qualifier_of(count: Count, text: str, lang: str) -> str | None:
    """How the text qualifies one of its counts, in English whatever its language."""
    text = text.lower()
    number = next((word for word in count.text.lower().split() if _is_number(word, lang)), "")
    digits = re.escape(number).replace(",", r"[,\s]")
    if not number or not (found := re.search(rf"(?<![a-z\d]){digits}(?![a-z\d])", text)):
        return None
    before, after = _CLAUSE_END.split(text[: found.start()])[-1], _CLAUSE_END.split(text[found.end() :])[0]
    if _GUESSES.search(" ".join([before, *after.split()[:REACH]])):
        return ESTIMATE
    return next((name for name, phrase in _BEFORE.items() if phrase.search(before)), None)


def _is_number(word: str, lang: str) -> bool:
    return word[0].isdigit() or word in figure_words(lang) or "one" in word_kinds(word, lang)

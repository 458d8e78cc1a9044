"""The facts of weight in a text: deaths, violence, an arrest, a name, an end or a reversal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product, takewhile
from typing import NamedTuple

from engine.facts.claims import Claim
from engine.facts.counts import TOLLS
from engine.text.lexicon import TURNS, Cue, word_kinds
from engine.times import HOUR

REACH = 3  # terms; two that are further apart make no pair
RECALLED_SECONDS = 3 * HOUR  # for so long after a death has been told, another report of it is no turning point

# These are names of lists in the lexicon, so each stands for its words in every language.
WEIGHTY = frozenset({*TURNS, "blast", "collapse", "crash", "hostage", "quake", "shooting", "sinking"})

Pair = frozenset[str]


class Happenings(NamedTuple):
    """A text as pairs of terms that belong together, such as `driver` and `killed`.

    Posts word a fact in many ways, but those that share such a pair at one time mostly state the same one.
    """

    terms: frozenset[str]
    pairs: frozenset[Pair]
    is_flash: bool  # its writer marked it as urgent


@lru_cache(maxsize=20_000)  # a recent report is read again at every look for turning points
def read_happenings(text: str, lang: str) -> Happenings:
    claim = Claim(text, lang)
    keys = [
        key for key, part in claim.parts.items() if not (part.number or part.cues & Cue.LABEL or part.is_a("flash"))
    ]
    tolls = [f"{value} {measure}" for measure, value in claim.counts.items() if measure in TOLLS and value > 1]
    tolls += _who_died(claim)
    near = ((key, other) for at, key in enumerate(keys) for other in keys[at + 1 : at + 1 + REACH])
    pairs = map(frozenset, chain(near, product(weighty_kinds([*keys, *tolls]), keys)))
    is_flash = "flash" in claim.kinds or any("flash" in word_kinds(word, lang) for word in _opening(text))
    return Happenings(frozenset(keys + tolls), frozenset(pair for pair in pairs if len(pair) > 1), is_flash)


def _who_died(claim: Claim) -> Iterator[str]:
    """Yield `driver dead` for `The driver hurt in Kesh has died`."""
    for sentence in claim.asserted:
        subject = ""
        for part in takewhile(lambda part: not part.cues & Cue.CONTRARY, sentence.parts):
            if subject and part.key == "dead":
                yield f"{subject} dead"
            elif not part.text or part.number:
                subject = ""
            elif part.key and not (part.is_name or part.is_capital or part.key in WEIGHTY):
                subject = part.key


def _opening(text: str) -> list[str]:
    """A text's first word and first two, in the lexicon's spelling. A claim leaves out a label such as `JUST IN:`."""
    first = re.findall(r"\w+", text[:40])[:2]
    return [*first[:1], "+".join(first)]


def weighty_kinds(terms: Iterable[str]) -> set[str]:
    """The kinds of weighty fact among some terms. `12 dead` and `driver dead` are each a kind of their own."""
    return {key for key in terms if key.rpartition(" ")[2] in WEIGHTY}


def has_untold_kind(terms: Iterable[str], told: Sequence[frozenset[str]]) -> bool:
    """Whether some terms name a weighty kind of fact that none of some lines does, each given by its terms.

    After one death, another counts if it is of someone whom the lines have spoken of only as alive.
    """

    def is_untold(kind: str) -> bool:
        who, _, what = kind.rpartition(" ")
        if not who or who.isdigit():
            return not any(kind in line for line in told)
        lines = [line for line in told if who in line]
        return bool(lines) and not any(kind in line or (what in line and not _names_the_dead(line)) for line in lines)

    return any(map(is_untold, weighty_kinds(terms)))


def _names_the_dead(terms: Iterable[str]) -> bool:
    return any(term.endswith(" dead") and not term[0].isdigit() for term in terms)


def related(terms: frozenset[str], told: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Those of some lines that are about the same thing as a text, each given by its terms."""
    return [each for each in told if len(each & terms) > 1]

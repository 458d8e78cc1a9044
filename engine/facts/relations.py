"""How a later text bears on an earlier one: it is new, repeats it, updates its figure or denies it."""

from collections.abc import Set as AbstractSet
from enum import StrEnum

from engine.facts.claims import Claim
from engine.facts.corrections import Change, find_change
from engine.facts.repeats import find_repeat
from engine.text.language import language_of


class Relation(StrEnum):
    """What a later text is to an earlier one."""

    NEW = "new"
    REPEAT = "repeat"
    UPDATES = "updates"
    DENIES = "denies"


def relate(earlier: Claim, later: Claim, background: AbstractSet[str] = frozenset()) -> Relation:
    """Judge a pair. `background` holds the terms that most of the surrounding posts share."""
    if earlier.subject.isdisjoint(later.subject):
        return Relation.NEW
    if change := find_change(later, earlier, 1.0, 1, set(background)):
        return Relation.DENIES if change is Change.DENIED else Relation.UPDATES
    return Relation.REPEAT if find_repeat(later.features, [earlier.key]) else Relation.NEW


def compare(earlier: str, later: str) -> Relation:
    """Judge two texts, which are taken to be in one language."""
    lang = language_of(f"{earlier} {later}")
    return relate(Claim(earlier, lang), Claim(later, lang))

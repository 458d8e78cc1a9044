"""How a later text bears on an earlier one: it is new, repeats it, updates its figure or denies it."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from enum import StrEnum

from engine.facts.claims import Claim
from engine.facts.contradiction import denies
from engine.facts.counts import LOWERED, RAISED, TOLLS, TOTALS
from engine.facts.sameness import FEW_KEYS, SAME_SUBJECT, Overlap
from engine.text.language import UNKNOWN, language_of
from engine.text.lexicon import TURNS, Cue

SAME_READING = 0.6  # a story has one toll, but many other figures, so these must be given in like words
# A logistic regression on pairs of tweets and of headlines gave these; docs/methods.md names the data.
KEPT_WORTH, SAID_WORTH, KEY_WORTH, ALIKE = 2.1, 1.8, 0.16, 2.9
FATES = frozenset({"held", "released", "destroyed"})
NOTICES = frozenset({"warning", "order", "curfew", "strike", "ban", "close", "evacuated"})


class Relation(StrEnum):
    """What a later text is to an earlier one."""

    NEW = "new"
    REPEAT = "repeat"
    UPDATES = "updates"
    DENIES = "denies"


def relate(earlier: Claim, later: Claim, background: AbstractSet[str] = frozenset()) -> Relation:
    """Judge a pair by their words alone. In doubt the later is new, since that neither hides nor corrects anything.

    `background` holds the terms that most of the surrounding posts share, which say nothing about sameness.
    """
    common = len(earlier.keys & later.keys)
    if not common or (common < FEW_KEYS * len(later.keys) and not _may_revise(earlier, later)):
        return Relation.NEW
    overlap = Overlap(earlier, later, background)
    if any(denies(negation, overlap) for negation in later.negations):
        return Relation.DENIES
    if _calls_off(overlap) or _changes_toll(overlap) or _changes_reading(overlap):
        return Relation.UPDATES
    return Relation.REPEAT if _repeats(overlap) else Relation.NEW


def compare(earlier: str, later: str) -> Relation:
    """Judge two texts. Two short texts are most likely in one language, which is guessed from both together."""
    first, second = language_of(earlier), language_of(later)
    lang = first if second in (first, UNKNOWN) else language_of(f"{earlier[:100]} {later[:100]}")
    return relate(Claim(earlier, lang), Claim(later, lang))


def _may_revise(earlier: Claim, later: Claim) -> bool:
    return bool(later.negations or later.called_off or (earlier.numbers and later.numbers))


def _share(keys: Sequence[str], claim: Claim) -> float:
    return sum(key in claim.keys for key in keys) / (len(keys) or 1)


def _calls_off(overlap: Overlap) -> bool:
    """Whether the later text cancels the warning, order or plan that the earlier gave."""
    earlier = overlap.earlier
    if "cancel" not in overlap.added:
        return False
    for keys in overlap.later.called_off:
        is_notice = not NOTICES.isdisjoint(earlier.keys.intersection(keys)) and _share(keys, earlier) > SAME_SUBJECT
        if is_notice or ("future" in earlier.kinds and _share(keys, earlier) == 1):
            return not overlap.is_elsewhere
    return False


def _changes_toll(overlap: Overlap) -> bool:
    earlier, later = overlap.earlier, overlap.later
    if not (earlier.numbers and later.numbers):
        return False
    if not any(_is_recounted(measure, overlap) for measure in earlier.counted.keys() & later.counted.keys()):
        return False
    if not _may_update(overlap):
        return False
    counting = _counting(overlap)
    common = overlap.common - counting  # with the background, since a story has one toll
    if not (overlap.added - counting and overlap.dropped - counting):  # "Toll rises to 12" names no other event
        return bool(common) or _has_moved(later)
    return len(common) > 1 or max(overlap.shares(counting)) >= SAME_SUBJECT or (bool(common) and _has_moved(later))


def _is_recounted(measure: str, overlap: Overlap) -> bool:
    """`Two nurses killed` is a part of `12 dead`, and has nothing to do with `five soldiers killed`.

    Other totals are often given in part, so they count only when they rise and the same has befallen them.
    """
    old, new = overlap.earlier.counted[measure], overlap.later.counted[measure]
    if measure not in TOLLS:
        fate = overlap.earlier.kinds & FATES
        return (
            measure in TOTALS
            and new.found.value > old.found.value
            and bool(fate)
            and fate == overlap.later.kinds & FATES
        )
    if old.group == new.group:
        return old.found.value != new.found.value
    return (
        not (old.group and new.group)
        and new.found.value != old.found.value
        and (new.found.value > old.found.value or not new.group)
    )


def _changes_reading(overlap: Overlap) -> bool:
    if not (overlap.earlier.numbers and overlap.later.numbers):
        return False
    if (overlap.earlier.kinds ^ overlap.later.kinds) & FATES:
        return False
    old, new = overlap.earlier.readings, overlap.later.readings
    if not any(old[label].isdisjoint(new[label]) for label in old.keys() & new.keys()):
        return False
    counting = _counting(overlap)
    if len(overlap.shared - counting) < 2 or (
        (overlap.added | overlap.dropped).intersection(TURNS) and overlap.added - counting
    ):
        return False
    kept, said = overlap.shares(counting)
    is_swapped = overlap.replaces(overlap.dropped - counting, overlap.added - counting)
    return max(kept, said) >= SAME_READING and not is_swapped and _may_update(overlap)


def _may_update(overlap: Overlap) -> bool:
    """Whether the later text states its figures, and of the same event."""
    earlier, later = overlap.earlier, overlap.later
    stated = {part.key for sentence in later.asserted for part in sentence.parts if part.number}
    denied = {key for negation in later.negations for key in negation.core}
    is_another = "another" in later.kinds and "another" not in earlier.kinds and not _has_moved(later)
    return bool(stated - denied) and not is_another and not overlap.is_elsewhere


def _has_moved(claim: Claim) -> bool:
    return not claim.kinds.isdisjoint((RAISED, LOWERED, "total"))


def _counting(overlap: Overlap) -> set[str]:
    """The keys of both claims that give figures, and do not say which event they are of."""
    return {
        key
        for claim in (overlap.earlier, overlap.later)
        for key, part in claim.parts.items()
        if part.number or key in TOLLS or part.is_a(RAISED, LOWERED, "total") or part.cues & Cue.LABEL
    }


def _repeats(overlap: Overlap) -> bool:
    kept, said = overlap.shares()
    likeness = KEPT_WORTH * kept + SAID_WORTH * said + KEY_WORTH * len(overlap.shared)
    is_contained = not overlap.added and (len(overlap.shared) > 1 or overlap.earlier.keys == overlap.later.keys)
    return (is_contained or (said >= SAME_SUBJECT and likeness >= ALIKE)) and not _brings_news(overlap)


def _brings_news(overlap: Overlap) -> bool:
    """Whether the later text has something that no likeness of wording outweighs."""
    earlier, later = overlap.earlier, overlap.later
    added = later.keys - earlier.keys
    if added.intersection(TURNS) or any(
        not (number := later.parts[key].number) or not number.is_year for key in added & later.numbers
    ):
        return True
    if any(earlier.counts.get(measure, value) != value for measure, value in later.counts.items()):
        return True
    return _is_contrary(earlier, later) or overlap.is_elsewhere or _swaps_roles(earlier, later)


def _is_contrary(earlier: Claim, later: Claim) -> bool:
    """Whether one denies what the other does not."""
    old, new = ({key for found in claim.negations for key in found.scope} for claim in (earlier, later))
    if old and new:
        return old.isdisjoint(new)
    return bool(earlier.negations) != bool(later.negations) or (later.is_negative and not earlier.is_negative)


def _swaps_roles(earlier: Claim, later: Claim) -> bool:
    """`Orsk beats Kesh` and `Kesh beats Orsk`."""
    return any(
        (last, verb) in later.word_pairs and (verb, first) in later.word_pairs
        for first, verb in earlier.word_pairs
        if first in earlier.names and verb in earlier.keys
        for last in earlier.names - {first}
        if (verb, last) in earlier.word_pairs
    )

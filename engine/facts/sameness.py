"""How much two claims have in common, and what sets them apart."""

from collections.abc import Set as AbstractSet
from functools import cached_property

from engine.facts.claims import Claim
from engine.text.lexicon import INCIDENTS

SAME_SUBJECT = 0.5  # of one claim's weight, which the other must have
FEW_KEYS = 0.3  # with less of its keys in the earlier text, the later is no repeat, whatever their weight
OPPOSITES = (
    ("north", "south"),
    ("east", "west"),
    ("rise", "fall"),
    ("open", "close"),
    ("start", "end"),
    ("convicted", "acquitted"),
)


class Overlap:
    """The keys that two claims share, and those that each has alone. The background is in none of them."""

    def __init__(self, earlier: Claim, later: Claim, background: AbstractSet[str]) -> None:
        self.earlier, self.later = earlier, later
        self.common = common = earlier.keys & later.keys  # with the background
        self.shared = _foreground(common, later, background)
        self.dropped = _foreground(earlier.keys - common, earlier, background)
        self.added = _foreground(later.keys - common, later, background)

    def shares(self, ignored: AbstractSet[str] = frozenset()) -> tuple[float, float]:
        """How much of the earlier claim's weight the later has, and how much of the later's the earlier has."""
        shared = _weight(self.shared - ignored, self.later)
        dropped, added = _weight(self.dropped - ignored, self.earlier), _weight(self.added - ignored, self.later)
        return shared / (shared + dropped or 1), shared / (shared + added or 1)

    def replaces(self, old: AbstractSet[str], new: AbstractSet[str]) -> bool:
        """Whether one of the later's keys stands where one of the earlier's stood."""
        return any(self.earlier.neighbours[first] & self.later.neighbours[second] for first in old for second in new)

    def names_another(self, among: AbstractSet[str]) -> bool:
        """Whether these of the later's keys name another place or person: `floods in Orsk` and `floods in Kesh`."""
        earlier, later = self.earlier, self.later
        old, new = self.dropped & earlier.names, self.added & later.names & among
        if old and new and (not (earlier.names | later.names) & self.shared or self.replaces(old, new)):
            return True
        # A name that opens a sentence is not known for one, unless it is all that differs.
        old = frozenset(key for key in self.dropped if earlier.parts[key].is_capital)
        new = frozenset(key for key in self.added & among if later.parts[key].is_capital)
        return len(self.dropped - earlier.numbers) == len(self.added - later.numbers) == 1 and self.replaces(old, new)

    @property
    def has_opposites(self) -> bool:
        return any(
            (first in self.dropped and second in self.added) or (second in self.dropped and first in self.added)
            for first, second in OPPOSITES
        )

    @property
    def is_another_incident(self) -> bool:
        return bool(self.dropped & INCIDENTS and self.added & INCIDENTS and not self.common & INCIDENTS)

    @cached_property
    def is_elsewhere(self) -> bool:
        """Whether they tell of two events: in other places, of other people, or of other kinds."""
        return self.is_another_incident or self.has_opposites or self.names_another(self.added)


def _foreground(keys: frozenset[str], claim: Claim, background: AbstractSet[str]) -> frozenset[str]:
    if not background:
        return keys
    return frozenset(key for key in keys if key not in background and claim.parts[key].term not in background)


def _weight(keys: AbstractSet[str], claim: Claim) -> float:
    return sum([claim.parts[key].weight for key in sorted(keys)])

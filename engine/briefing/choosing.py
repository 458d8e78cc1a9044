"""Choose the handful of a story's facts that a briefing has room for."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engine.briefing.models import Line
from engine.facts.analysis import analyze, is_report, text_features
from engine.facts.claims import Claim, claim_of
from engine.facts.relations import Relation, relate
from engine.facts.repeats import find_repeat
from engine.facts.standing import Standing, standing_behind
from engine.facts.support import measure_support
from engine.facts.urgency import has_untold_kind, read_happenings
from engine.placements import Placement

MAIN_FACTS = 6
WEIGHED = 60  # the weightiest facts, among which the choice is made
OPENING_WEIGHT = 1 / 3  # of the weightiest fact's
MIN_WORTH = 0.08  # of the best fact's; a short story is not padded
STRETCHES = 4  # the parts into which those facts are cut, in time order
CROWDING = 0.5  # the worth left to a fact for each that was chosen from its stretch
TURNING = 1.5  # for the first word of a death, an arrest, an end or the like
STRAY_SHARE = 0.95  # a line with more of its words unlike the others' does not say what it is about...
STRAY = 0.4  # ...and keeps this much of its worth


class Fact(NamedTuple):
    """A line, and all the posts that state what it does."""

    line: Line
    placements: Sequence[Placement]


def main_facts(facts: Sequence[Fact], above: Sequence[Line]) -> set[str]:
    """The keys of the reports that add most to the lines `above`, in the language of the first, which is the headline.

    The earliest weighty one says how the story began. The rest are taken one at a time, each by its weight and the
    share of it that is still unsaid. They are spread over the story, so that its first hour does not fill the list.
    """
    weights = {fact.line: _weight(fact) for fact in facts if fact.line.post.lang == above[0].post.lang}
    lines = sorted(filter(weights.get, weights), key=lambda line: -weights[line])[:WEIGHED]
    lines.sort(key=lambda line: line.post.claimed_at)
    stretch = {line: place * STRETCHES // len(lines) for place, line in enumerate(lines)}
    said = _Said([each for line in above for each in (line, line.correction) if each])
    chosen: list[Line] = []

    def worth(line: Line) -> float:
        return weights[line] * said.novelty(line) * CROWDING ** sum(stretch[each] == stretch[line] for each in chosen)

    least = MIN_WORTH * max(map(worth, lines), default=0)
    weighty = OPENING_WEIGHT * max(weights.values(), default=0)
    chosen += islice((line for line in lines if weights[line] >= weighty and said.add(line)), 1)
    lines = [line for line in lines if line not in chosen]
    while lines and len(chosen) < MAIN_FACTS and worth(best := max(lines, key=worth)) > least:
        lines.remove(best)
        if said.add(best):
            chosen.append(best)
    return {line.key for line in chosen}


def _weight(fact: Fact) -> float:
    """How much a fact counts by itself. Talk does not, and nor does a reply that no strong source bears out."""
    line, standing = fact.line, standing_behind(fact.placements)
    news = analyze(line.text, line.post.lang).news
    if not is_report(line.post, news) or (line.post.is_reply and standing < Standing.STRONG):
        return 0.0
    return float(measure_support(fact.placements).weight ** 0.5 * news**2 * (1 + standing))


class _Said:
    """What a story's lines say so far."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._claims: list[Claim] = []
        self._terms: set[str] = set()
        self._happenings: list[frozenset[str]] = []
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> bool:
        """Note a line and return True, unless it repeats one."""
        claim = claim_of(line.text, line.post.lang)
        is_covered = find_repeat(claim.features, [each.key for each in self._claims]) is not None
        if is_covered or any(relate(each, claim) is Relation.REPEAT for each in self._claims):
            return False
        self._claims.append(claim)
        self._terms.update(claim.features.vector)
        self._happenings.append(read_happenings(line.text, line.post.lang).terms)
        return True

    def novelty(self, line: Line) -> float:
        vector = text_features(line.text, line.post.lang).vector
        unsaid: float = sum(weight**2 for term, weight in vector.items() if term not in self._terms)
        is_turning = has_untold_kind(read_happenings(line.text, line.post.lang).terms, self._happenings)
        return unsaid * (STRAY if unsaid > STRAY_SHARE else 1) * (TURNING if is_turning else 1)

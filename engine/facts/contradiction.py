"""Whether a negation in a later text denies what an earlier text said, and not something more about the same event."""

from collections.abc import Sequence

from engine.facts.claims import Claim
from engine.facts.counts import TOLLS
from engine.facts.negations import Manner, Negation
from engine.facts.sameness import FEW_KEYS, SAME_SUBJECT, Overlap
from engine.text.terms import term_key

SAME_STORY = 0.3  # of one claim's weight; so little will do when a text calls the whole story a hoax
SPELLED_OUT = 0.65  # of what a negation covers, which the earlier text must have for a reader to see the denial


def denies(negation: Negation, overlap: Overlap) -> bool:
    earlier, later = overlap.earlier, overlap.later
    covered = {*negation.covered}
    if negation.is_of_a_cause or overlap.is_another_incident or overlap.names_another(covered):
        return False
    if any(not own.core or not set(own.scope).isdisjoint(negation.core or covered) for own in earlier.negations):
        return False  # the earlier denies it too
    if "picture" not in earlier.kinds and any(later.parts[key].is_a("picture") for key in negation.core):
        return False
    said = [key for key in negation.core if key not in later.names] or list(negation.core)
    if negation.manner is Manner.DISMISSED:
        return len(overlap.shared) > 1 and max(overlap.shares()) >= SAME_STORY and not _is_of_a_cause(later)
    if not said or not earlier.keys.issuperset(later.numbers.intersection(said)):
        return False
    if overlap.common.isdisjoint(covered) and said[0] not in TOLLS:
        return False
    circumstances = set(negation.scope) - set(negation.core)
    is_of_the_same = not overlap.dropped or not overlap.shared.isdisjoint(later.names.intersection(covered))
    if circumstances and earlier.keys.isdisjoint(circumstances) and not is_of_the_same:
        return False
    if circumstances & overlap.added & later.names and overlap.shared.isdisjoint(circumstances):
        return False  # of another place
    if negation.manner is Manner.NEGATED:
        return _negates(negation, said, overlap)
    is_whole = negation.manner is Manner.UNTRUE and earlier.share_in(negation.core) >= SAME_SUBJECT
    is_named = max(_share(negation.core, earlier), earlier.share_in(negation.scope)) >= SAME_SUBJECT
    return (earlier.affirms(said)[-1] or is_whole) and is_named


def is_spelled_out(negation: Negation, earlier: Claim) -> bool:
    """Whether a negation names again what it denies: two of the earlier text's words or its toll, and little else."""
    keys = negation.subject[-2:] + negation.scope
    if len(keys) == 1 and keys[0] in earlier.numbers:  # "two, not three"
        return True
    if negation.core and _share(negation.core, earlier) < SAME_SUBJECT:
        return False
    if sum(earlier.affirms(keys)) < 2 and not earlier.affirmed.intersection(negation.core).intersection(TOLLS):
        return False
    return max(_share(keys, earlier), _share(negation.scope, earlier)) >= SPELLED_OUT


def _is_of_a_cause(claim: Claim) -> bool:
    return any(negation.is_of_a_cause for negation in claim.negations)


def _negates(negation: Negation, said: list[str], overlap: Overlap) -> bool:
    """A plain `not` mostly denies nothing, so its verb, its subject and its object must all be the earlier text's."""
    earlier = overlap.earlier
    is_planned = "future" in earlier.kinds or ("to", said[0]) in earlier.word_pairs  # "Mayor to resign"
    if negation.is_of_the_future and not is_planned:  # a vow, and no denial
        return False
    affirmed = earlier.affirms(said)
    if not affirmed[0] or (negation.opener and not _follows(negation.core[0], negation.opener, earlier)):
        return False
    if (names := overlap.later.names.intersection(negation.core)) and names.isdisjoint(earlier.keys):
        return False
    if said[0] in overlap.later.denied_figures and (things := _recounted(said[0], overlap.later)):
        keys = list(earlier.parts)  # "two fires, not three" denies "three separate fires", and not "three buses"
        return not things.isdisjoint(keys[keys.index(said[0]) + 1 :][:2])
    is_bare = all(key in overlap.later.names or key in overlap.later.numbers for key in said)  # "…, not Kesh"
    is_near = said[0] in TOLLS or max(overlap.shares()) >= (SAME_SUBJECT if is_bare else FEW_KEYS)
    if not is_near and not (len(negation.scope) > 1 and is_spelled_out(negation, earlier)):
        return False
    if not negation.subject:
        return affirmed[-1] and (said[0] in TOLLS or len(overlap.common) > 1)
    if (counted := earlier.counted.get(said[0])) and counted.found.value > 1:  # "the driver is not dead"
        return term_key(counted.group, earlier.lang) in negation.subject
    share = _share(negation.core, earlier)
    return (negation.subject[-1] in earlier.keys and share >= SAME_SUBJECT) or (share == 1 and len(negation.core) > 1)


def _recounted(denied: str, claim: Claim) -> set[str]:
    """What a claim's other figures count."""
    others = claim.numbers - {denied}
    return {thing for number, thing in claim.word_pairs if number in others and thing in claim.keys} - claim.numbers


def _follows(key: str, word: str, claim: Claim) -> bool:
    """Whether a claim has a key straight after a word, or after that and an article."""
    between = (second for first, second in claim.word_pairs if first == word)
    return any(second == key or (second not in claim.keys and (second, key) in claim.word_pairs) for second in between)


def _share(keys: Sequence[str], claim: Claim) -> float:
    return sum(claim.affirms(keys)) / (len(keys) or 1)

"""Developments inside a story: the groups of posts that state one fact."""

from collections.abc import Iterable

from msgspec import Struct

from engine.text.cues import Cue
from engine.text.gist import Gist

SAME_FACT = 0.6  # a post with this share of its terms in an earlier one adds nothing to it
SAME_WORDS = 0.85  # and with this share, it is that post again
DISTINCTIVE_TERMS = 5  # with fewer, two people can well write the same thing on their own...
DISTINCTIVE_WORDS = 7  # ...though hardly letter for letter at this length


class Claim(Struct, array_like=True, gc=False, frozen=True):
    """What a post asserts, as far as its terms, figures and negations show."""

    terms: tuple[str, ...]
    figures: tuple[str, ...]
    contrary: int

    @classmethod
    def of(cls, gist: Gist) -> "Claim":
        return cls(tuple(gist.vector), tuple(sorted(gist.figures)), gist.cues & Cue.CONTRARY)


def repeated(gist: Gist, earlier: Iterable[Claim]) -> tuple[int, float] | None:
    """The place of the earlier claim that already states a post's fact, and how much of the post it holds.

    None does if the post brings a new figure or turns it round.
    """
    shared, size = frozenset(gist.vector).intersection, len(gist.vector) or 1
    best, best_share = None, 0.0
    for place, claim in enumerate(earlier):
        if (share := len(shared(claim.terms)) / size) >= SAME_FACT and share > best_share and not revises(gist, claim):
            best, best_share = place, share
    return None if best is None else (best, best_share)


def revises(gist: Gist, earlier: Claim) -> bool:
    return gist.cues & Cue.CONTRARY != earlier.contrary or not gist.figures.issubset(earlier.figures)

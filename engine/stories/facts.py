"""Developments inside a story: the groups of posts that state one fact."""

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


def repeated_share(gist: Gist, earlier: Claim) -> float:
    """How much of a post an earlier claim already holds. None of it, if it brings a new figure or turns it round."""
    share = len(gist.vector.keys() & earlier.terms) / (len(gist.vector) or 1)
    return 0.0 if share and revises(gist, earlier) else share


def revises(gist: Gist, earlier: Claim) -> bool:
    return gist.cues & Cue.CONTRARY != earlier.contrary or not gist.figures.issubset(earlier.figures)

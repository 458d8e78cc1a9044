"""The paper's thresholds, which are also the `[layered]` table of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Damping = Annotated[float, Meta(ge=0, le=0.99)]  # at 1 a walk need not settle
Size = Annotated[int, Meta(ge=1, le=2000)]  # the graphs of sentences and words are dense matrices


class Thresholds(Struct, frozen=True):
    english_only: bool = True
    hashtag_weight: Share = 0.5  # α; mentions get the rest, β
    damping: Damping = 0.85  # d
    scaling: Damping = 0.95  # C
    posts: Size = 200  # k; the paper gives no value
    similarity: Share = 0.1  # δ, from the LexRank paper
    tolerance: Annotated[float, Meta(ge=1e-12, le=1)] = 1e-6  # ε; the paper gives no value
    keyword_sentences: Size = 100
    keyword_share: Share = 1 / 3  # from the TextRank paper


PAPER = Thresholds()

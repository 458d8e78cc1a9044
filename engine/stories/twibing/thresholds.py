"""The paper's thresholds, which are also the `[twibing]` table of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
_AtLeastZero = Annotated[int, Meta(ge=0)]


class TwibingThresholds(Struct, frozen=True):
    """The thresholds of TwiBiNG, with the paper's values as their defaults."""

    trend: Share = 0.0075
    followers: _AtLeastZero = 600
    author_posts: _AtLeastZero = 6000
    merge: Share = 0.5
    duplicate: Share = 0.65
    expansion: Share = 0.25  # ours: the paper never defines its expanded keyword set
    post_score: Share = 0.3
    keywords: _AtLeastZero = 4
    hashtags: _AtLeastZero = 1
    posts: _AtLeastZero = 3

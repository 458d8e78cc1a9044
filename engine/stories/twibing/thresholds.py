"""The paper's thresholds, which are also the `[twibing]` table of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]


class Thresholds(Struct, frozen=True):
    trend: Share = 0.0075
    followers: Count = 600
    author_posts: Count = 6000
    merge: Share = 0.5
    duplicate: Share = 0.65
    expansion: Share = 0.25  # ours: the paper never defines its expanded keyword set
    post_score: Share = 0.3
    keywords: Count = 4
    hashtags: Count = 1
    posts: Count = 3

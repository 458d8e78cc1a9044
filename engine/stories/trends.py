"""The repost-aware trend score of Sharma, Bhatia and Choudhary (2014), section 3.1. Both methods use it."""

import math
from typing import NamedTuple


class PostCount(NamedTuple):
    """How many posts something has in one slot."""

    posts: int = 0  # reposts included
    reposts: int = 0


def trend_score(now: PostCount, before: PostCount) -> float:
    """The score `t · log(1 + (R + 1) / (t_prev + 1))`, where `R` is the relative change in reposts."""
    change = (now.reposts - before.reposts) / (max(now.reposts, before.reposts) or 1)
    return now.posts * math.log1p((change + 1) / (before.posts + 1))

"""Posts gathered by their words, so that a thousand reposts are read once and count as one wording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.post import Post
from engine.stories.support import FLOOD
from engine.summaries.thresholds import Thresholds
from engine.summaries.walk import walk_scores

ECHO_POWER = 0.5  # a hundred accounts that repeat some words weigh as much as ten that find their own


@dataclass(slots=True, eq=False)
class Wording:
    post: Post  # the first to use it
    walk: float  # that post's score in the random walk
    accounts: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    voices: float = 0.0  # the accounts, less for echoes and for those that flood


def wordings_of(posts: Sequence[Post], thresholds: Thresholds) -> list[Wording]:
    """The distinct wordings of some posts, oldest first. Links do not tell wordings apart."""
    found: dict[str, Wording] = {}
    for post, walk in zip(posts, walk_scores(posts, thresholds), strict=True):
        key = post.wording
        if (wording := found.get(key)) is None:
            wording = found[key] = Wording(post.original, walk)
        elif wording.post.is_repost and not post.original.is_repost:
            wording.post = post.original
        wording.accounts[post.account] = None
    output = Counter(account for wording in found.values() for account in wording.accounts)
    for wording in found.values():
        accounts = sum([min(FLOOD / output[account], 1) for account in wording.accounts])
        wording.voices = min(accounts, accounts**ECHO_POWER)
    return sorted(found.values(), key=lambda wording: wording.post.order)

"""How much weight some posts carry: independent, credible people saying something that reads as news."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.post import Author
from engine.stories.tracker import Placement
from engine.stories.trends import Volume

CHATTER_WEIGHT = 0.5  # what an author counts for whose words do not read as news at all
REPLY_WEIGHT = 0.5
ECHO_WEIGHT = 0.6  # the first account to repost or copy...
ECHO_POWER = 0.8  # ...and each further one counts for less
FLOOD = 3  # posts; an account that makes more on one story in one slot loses weight
LEAST_CREDIBILITY = 0.8  # eyewitnesses have small accounts, so size is only a nudge
MOST_CREDIBILITY = 1.2


class Support(NamedTuple):
    weight: float
    news: float  # the accounts' mean newsworthiness
    authors: int
    volume: Volume  # in accounts, so that flooding cannot make a trend


def credibility(author: Author) -> float:
    """1 at a thousand followers, or when the source does not say."""
    if author.followers is None:
        return 1.0
    return min(max(0.7 + 0.1 * math.log10(author.followers + 1), LEAST_CREDIBILITY), MOST_CREDIBILITY)


def support(placements: Sequence[Placement]) -> Support:
    accounts = [placement.post.account for placement in placements]
    best: dict[str, Placement] = {}
    for account, placement in zip(accounts, placements, strict=True):
        other = best.setdefault(account, placement)
        if (placement.echo, -placement.news) < (other.echo, -other.news):
            best[account] = placement
    posts = Counter(accounts) if len(best) < len(accounts) else {}
    own = echoed = news = 0.0
    authors = 0
    for account, placement in best.items():
        weight = (CHATTER_WEIGHT + (1 - CHATTER_WEIGHT) * placement.news) * min(FLOOD / posts.get(account, 1), 1) ** 0.5
        news += placement.news
        if placement.echo:
            echoed += weight
        else:
            authors += 1
            own += weight * credibility(placement.post.author) * (REPLY_WEIGHT if placement.post.reply_to else 1)
    weight = own + ECHO_WEIGHT * min(echoed, echoed**ECHO_POWER)
    return Support(weight, news / len(best), authors, Volume(len(best), len(best) - authors))

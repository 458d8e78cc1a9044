"""How much weight some posts carry: independent, credible people saying something that reads as news."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.post import Author
from engine.stories.placements import Placement
from engine.stories.trends import Volume
from engine.times import HOUR

CHATTER_WEIGHT = 0.9  # what an account counts for whose words do not read as news at all
ECHO_POWER = 0.88  # each further account that reposts or copies counts for less than the last
ASIDE_WEIGHT = 0.25  # a reply, or a repost of something stale
REPORTING_REPLY = 0.8  # a reply that reads as much like news as this is a report all the same
STALE = 3 * HOUR
FLOOD = 3  # posts; an account that makes more on one story in one slot loses weight
LEAST_CREDIBILITY = 0.8  # eyewitnesses have small accounts, so size is only a nudge
MOST_CREDIBILITY = 1.2
TRUSTED_CREDIBILITY = 2.5


class Support(NamedTuple):
    weight: float
    news: float  # the accounts' mean newsworthiness
    authors: int  # accounts that wrote in their own words
    voices: int  # accounts, not counting those that only made an aside
    witnesses: int  # those that are both
    trusted: bool  # whether a trusted account is among them
    volume: Volume  # in accounts, so that flooding cannot make a trend


def credibility(author: Author) -> float:
    """1 at a thousand followers, or when the source does not say."""
    if author.trusted:
        return TRUSTED_CREDIBILITY
    if author.followers is None:
        return 1.0
    return min(max(0.7 + 0.1 * math.log10(author.followers + 1), LEAST_CREDIBILITY), MOST_CREDIBILITY)


def support(placements: Sequence[Placement]) -> Support:
    """Each account counts once, by its best post."""
    best: dict[str, tuple[bool, bool, float, float]] = {}
    posts: dict[str, int] = {}
    for placement in placements:
        account = placement.post.account
        merit = (not placement.echo, not _is_aside(placement), placement.news, credibility(placement.post.author))
        best[account] = max(merit, best.get(account, merit))
        posts[account] = posts.get(account, 0) + 1
    own = echoed = total_news = total_say = 0.0
    authors = voices = witnesses = 0
    for account, (is_author, is_voice, news, credible) in best.items():
        say = (1 if is_voice else ASIDE_WEIGHT) * min(FLOOD / posts[account], 1) ** 0.5
        weight = say * (CHATTER_WEIGHT + (1 - CHATTER_WEIGHT) * news)
        if is_author:
            own += weight * credible
        else:
            echoed += weight
        total_news += say * news
        total_say += say
        authors += is_author
        voices += is_voice
        witnesses += is_author and is_voice
    volume = Volume(len(best), len(best) - authors)
    trusted = any(p.post.author.trusted and not p.echo and not _is_aside(p) for p in placements)
    weight = own + min(echoed, echoed**ECHO_POWER)
    return Support(weight, total_news / total_say, authors, voices, witnesses, trusted, volume)


def _is_aside(placement: Placement) -> bool:
    post = placement.post
    if post.repost_of:
        return post.repost_of.created_at is not None and post.claimed_at - post.repost_of.claimed_at > STALE
    return post.is_reply and placement.news < REPORTING_REPLY

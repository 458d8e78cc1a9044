"""How much weight some posts carry: independent, credible people saying something that reads as news."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.placements import Placement
from engine.post import Author, Post
from engine.times import HOUR

ECHO_POWER = 0.88  # each further account that reposts or copies counts for less than the last
ASIDE_WEIGHT = 0.25  # a reply, or a repost of something stale
REPORTING_REPLY = 0.8  # a reply that reads as much like news as this is a report all the same
STALE = 3 * HOUR
FLOOD = 3  # posts; an account that makes more on one story in one slot loses weight
MIN_CREDIBILITY = 0.8  # eyewitnesses have small accounts, so size is only a nudge
MAX_CREDIBILITY = 1.2
TRUSTED_CREDIBILITY = 2.5


class Support(NamedTuple):
    """The accounts behind some posts, and their weight."""

    weight: float
    news: float  # the accounts' mean newsworthiness
    authors: int  # accounts that wrote in their own words
    voices: int  # accounts, not counting those that only made an aside
    witnesses: int  # those that are both
    trusted: bool  # whether a trusted account is among them
    accounts: int


def credibility(author: Author) -> float:
    """An author's weight: 1 at a thousand followers, or when the source does not say."""
    if author.trusted:
        return TRUSTED_CREDIBILITY
    if author.followers is None:
        return 1.0
    return min(max(0.7 + 0.1 * math.log10(author.followers + 1), MIN_CREDIBILITY), MAX_CREDIBILITY)


def measure_support(placements: Sequence[Placement]) -> Support:
    """Measure the support that some posts give. Each account counts once, by its best post."""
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
        if is_author:
            own += say * credible
        else:
            echoed += say
        total_news += say * news
        total_say += say
        authors += is_author
        voices += is_voice
        witnesses += is_author and is_voice
    trusted = any(p.post.author.trusted and not p.echo and not _is_aside(p) for p in placements)
    weight = own + min(echoed, echoed**ECHO_POWER)
    return Support(weight, total_news / total_say, authors, voices, witnesses, trusted, len(best))


def is_stale_repost(post: Post) -> bool:
    original = post.repost_of
    return bool(original and original.created_at and post.claimed_at - original.claimed_at > STALE)


def _is_aside(placement: Placement) -> bool:
    post = placement.post
    return is_stale_repost(post) if post.repost_of else post.is_reply and placement.news < REPORTING_REPLY

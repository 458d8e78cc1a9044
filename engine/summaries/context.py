"""The numbers around a summary: volume over time, related hashtags, links, and where to look instead."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from engine.links import TRACKING
from engine.post import Post
from engine.query import Query
from engine.summaries.models import Shared
from engine.text.lexicon import Cue, text_cues
from engine.text.normalize import fold
from engine.times import DAY, HOUR, Volume, slot_start, to_datetime

MAX_STEPS = 48
HASHTAGS = 8
LINKS = 5
NEARBY = 6
PROMOTION_SAMPLE = 20  # posts
PROMOTED = 0.75  # spam also rides on real hashtags, so only a share this high condemns one
ALIKE = 70  # out of 100: how much a hashtag must resemble the query to be what was meant
PART_OF_A_TAG = 4  # letters; a shorter word is inside too many hashtags

_STEPS = (60, 300, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY)
_TRACKING = re.compile(rf"(?<=[?&])(?:{'|'.join(TRACKING)})=[^&#]*&?")
_CUT_SHORT = re.compile(r"https?://(?:[^/]*\.\w?|[^./]*|t\.co/?\w{0,7})")  # by a repost's length limit


def volume(dated: Sequence[Post]) -> Volume | None:
    """Count posts in the shortest round step that fits. The posts are in time order."""
    if not dated:
        return None
    least = (dated[-1].at - dated[0].at) / (MAX_STEPS - 1)
    step = next((step for step in _STEPS if step >= least), math.ceil(least / DAY) * DAY)
    counts = Counter(slot_start(post.at, step) for post in dated)
    starts = range(min(counts), max(counts) + 1, step)
    start = to_datetime(starts[0])
    return Volume(start, step, tuple(counts[at] for at in starts)) if start else None


def related_hashtags(posts: Iterable[Post], query: Query) -> tuple[Shared, ...]:
    asked = _asked(query)
    return tuple(islice((tag for tag in _hashtags(posts) if fold(tag.text[1:]) not in asked), HASHTAGS))


def shared_links(posts: Iterable[Post]) -> tuple[Shared, ...]:
    """The most shared links. One page counts as one link, whatever tracks its readers."""

    def links(post: Post) -> list[str]:
        return [_TRACKING.sub("", link).rstrip("?&") for link in post.links if not _CUT_SHORT.fullmatch(link)]

    def page(link: str) -> str:
        return link.partition("://")[2].removeprefix("www.").rstrip("/")

    return tuple(islice(_most_shared(posts, links, page), LINKS))


def nearby_hashtags(posts: Sequence[Post], query: Query) -> tuple[Shared, ...]:
    """Hashtags to try: those spelled like the query, else those of posts that use its words, else the busiest."""
    from rapidfuzz import fuzz

    def likeness(tag: Shared) -> float:
        name = fold(tag.text[1:])
        inside = [
            word for word in asked if min(len(word), len(name)) >= PART_OF_A_TAG and (word in name or name in word)
        ]
        return max((fuzz.ratio(word, name) for word in asked), default=0) + (ALIKE if inside else 0)

    asked, tags = _asked(query), list(_hashtags(posts))
    alike = [tag for tag in tags if likeness(tag) >= ALIKE]
    beside = alike or list(_hashtags(post for post in posts if any(word in fold(post.text) for word in asked)))
    return tuple((beside or tags)[:NEARBY])


def _asked(query: Query) -> set[str]:
    return {fold(term.text).strip('#"*').replace(" ", "") for term in query.required}


def _hashtags(posts: Iterable[Post]) -> Iterator[Shared]:
    return (Shared(f"#{tag}", accounts) for tag, accounts in _most_shared(posts, lambda post: post.hashtags, fold))


def _most_shared(
    posts: Iterable[Post], items: Callable[[Post], Iterable[str]], identity: Callable[[str], str]
) -> Iterator[Shared]:
    """Rank hashtags or links by distinct accounts, in their commonest spellings, without the mostly promoted."""
    users: dict[str, dict[str, Post]] = defaultdict(dict)
    for post in posts:
        for item in items(post):
            users[item][post.account] = post
    spellings = defaultdict(list)
    for item in users:
        spellings[identity(item)].append(item)
    found = [
        Shared(max(same, key=lambda item: len(users[item])), len(set().union(*map(users.__getitem__, same))))
        for same in spellings.values()
    ]
    ranked = sorted(found, key=lambda shared: -shared.accounts)
    return (shared for shared in ranked if not _is_promoted(list(users[shared.text].values())))


def _is_promoted(posts: Sequence[Post]) -> bool:
    sample = posts[:: len(posts) // PROMOTION_SAMPLE + 1]
    return sum(bool(text_cues(post.text, post.lang) & Cue.PROMO) for post in sample) > PROMOTED * len(sample)

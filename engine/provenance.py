"""Whether the time that a post claims can be believed."""

from engine.post import BLUESKY, PLAIN, Post
from engine.times import HOUR

GRACE = HOUR  # a slow clock, or a phone that was offline, explains this much

_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_KEY_LENGTH = 13
_KEY_CLOCK_BITS = 10  # below a record key's microseconds


def is_backdated(post: Post) -> bool:
    """Whether it claims to be much older than our first sight of it, with nothing to bear that out.

    On Bluesky the author's software writes the time. The other networks' servers do, so their old posts were
    merely fetched late, as was a Bluesky post whose record key is as old as it claims.
    """
    if post.source not in (BLUESKY, PLAIN) or not post.created_at or not post.observed_at:
        return False
    seen = post.observed_at.timestamp()
    keyed = _key_time(post.id) if post.source == BLUESKY else None
    return seen - post.claimed_at > GRACE and (keyed is None or abs(keyed - post.claimed_at) > GRACE)


def _key_time(uri: str) -> float | None:
    key = uri.rpartition("/")[2]
    if len(key) != _KEY_LENGTH or key.strip(_KEY_DIGITS):
        return None
    number = sum(_KEY_DIGITS.index(digit) << 5 * place for place, digit in enumerate(reversed(key)))
    return (number >> _KEY_CLOCK_BITS) / 1e6

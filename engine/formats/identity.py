"""Which post of which network a loose record is. When in doubt it is plain, and so never taken for another."""

import math
import re
from datetime import UTC, datetime
from typing import NamedTuple

from engine.formats import fields
from engine.post import BLUESKY, X

_X_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:i/web|i|(?P<author>\w+))/status(?:es)?/(?P<id>\d+)")
_WHOLE_NUMBER = re.compile(r"'?(\d+)(?:[.,]0+)?")
_KEPT_DIGITS = 15  # a spreadsheet turns the rest of a long number into zeros
_X_EPOCH = 1_288_834_974_657  # an X id holds the milliseconds since this moment, above 22 bits of other things


class Identity(NamedTuple):
    id: str | None
    network: str | None
    author: str | None


def identify(written: object, url: str | None, author: str | None, of_x: bool) -> Identity:
    """A post's own address gives back an id that is missing or rounded, and a missing author."""
    post_id = fields.name(written)
    if post_id and (number := _WHOLE_NUMBER.fullmatch(post_id)):
        post_id = number[1]
    if post_id and post_id.startswith("at://"):
        return Identity(post_id, BLUESKY, author)
    address = _X_ADDRESS.match(url or "")
    if address and fields.is_x_id(address["id"]):
        by_author = not author or " " in author or author.lower() == (address["author"] or author).lower()
        if post_id == address["id"] or (by_author and (not post_id or _is_rounding(post_id, address["id"]))):
            return Identity(address["id"], X, author or address["author"])
    is_exact = post_id is not None and fields.is_x_id(post_id) and not _ends_in_zeros(post_id)
    return Identity(post_id, X if of_x and is_exact else None, author)


def time_of_x_id(post_id: str) -> datetime:
    return datetime.fromtimestamp(((int(post_id) >> 22) + _X_EPOCH) // 1000, UTC)


def _ends_in_zeros(post_id: str) -> bool:
    return post_id.isdecimal() and len(post_id) > _KEPT_DIGITS + 1 and not post_id[_KEPT_DIGITS:].strip("0")


def _is_rounding(post_id: str, exact: str) -> bool:
    if not (fields.is_rounded(post_id) or fields.is_x_id(post_id)):
        return False
    tolerance = 0.5 if fields.is_rounded(post_id) else 10.0 ** (1 - _KEPT_DIGITS)
    return math.isclose(float(post_id.replace(",", ".")), int(exact), rel_tol=tolerance)

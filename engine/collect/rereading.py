"""Import a file again whose rows are now read better than they were before format 7.

A plain post's identity includes its text, author and time. A row whose title, author or time was missed then has
another identity now, and would be stored twice. So the new reading takes the place of the old one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from sqlite_utils import Database

from engine import ids
from engine.errors import InputError
from engine.formats import fields, html
from engine.formats.files import cells
from engine.placements import ARCHIVE
from engine.post import Post
from engine.store import early_imports, posts
from engine.store.database import transaction
from engine.text.tokens import readable

_MADE_ID = re.compile(r"[0-9a-f]{24}-\d+")  # what a row with a time and no id is given
_SITE = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_UNIQUE_ID_LENGTH = 10  # a shorter id may be a row number
_CANDIDATES = 200  # under one sign. Rows come again in their order, so the right one is among the first.


def add_posts(db: Database, page: Sequence[Post]) -> int:
    """Store imported posts, and return how many are new, and not another reading of one that is stored."""
    if not early_imports.any_left(db):
        return posts.add_posts(db, page, ARCHIVE)
    _make_signs(db)
    with transaction(db):
        early_imports.settle(db, (post.key for post in page))
    fresh = posts.prepare(db, page, ARCHIVE)
    keys = _earlier_readings(db, [new.post for new in fresh])
    with transaction(db):
        reread = early_imports.hand_over(db, keys)
        return max(len(posts.insert(db, fresh, ARCHIVE)) - reread, 0)


def _make_signs(db: Database) -> None:
    while rows := early_imports.without_signs(db):
        signs: dict[int, tuple[int, int | None, int]] = {row: (0, None, row) for row in rows}  # for a damaged post
        for row, post in posts.load_rows(db, rows):
            signs[row] = _sign(_words(post.text), post.created_at), _name_sign(post), row
        with transaction(db):
            early_imports.set_signs(db, signs.values())


def _earlier_readings(db: Database, fresh: list[Post]) -> dict[int, str]:
    """The rows that hold an earlier reading of one of these posts, each with that post's key."""
    signs = [list(_signs_it_may_have_had(post)) for post in fresh]
    found = early_imports.with_signs(db, {sign for some in signs for sign in some})
    stored = dict(posts.load_rows(db, [row for row, _, _ in found]))
    signed: dict[int | None, dict[int, Post]] = defaultdict(dict)
    for row, *both in found:
        for sign in both if row in stored else ():
            signed[sign][row] = stored[row]
    keys: dict[int, str] = {}
    for post, some in zip(fresh, signs, strict=True):
        candidates = ((sign, *pair) for sign in some for pair in islice(signed[sign].items(), _CANDIDATES))
        for sign, row, old in candidates:
            if row not in keys and _is_same_row(old, post):
                keys[row] = post.key
                del signed[sign][row]
                break
    return keys


def _signs_it_may_have_had(post: Post) -> Iterator[int]:
    if name := _name_sign(post):
        yield name
    yield from (_sign(words, time) for words in _earlier_words(post) for time in _earlier_times(post))


def _earlier_words(post: Post) -> list[str]:
    """Of a title and a body, only one was read."""
    title, _, body = post.text.partition("\n\n")
    return list(dict.fromkeys(map(_words, filter(None, (post.text, body, title) if body else [post.text]))))


def _earlier_times(post: Post) -> list[datetime | None]:
    """A column of times may have been missed, or only the one with the time of day."""
    day = post.created_at and post.created_at.replace(hour=0, minute=0, second=0, microsecond=0)
    return list(dict.fromkeys((post.created_at, day, None)))


def _name_sign(post: Post) -> int | None:
    """What finds a post whose text or time was taken from the wrong column."""
    if post.url and post.created_at and not _is_unique(_id(post)):
        return _sign(post.url, post.created_at)
    return _sign(_id(post)) if _is_unique(_id(post)) else None


def _is_same_row(old: Post, new: Post) -> bool:
    """Whether `new` is the row that `old` was read from. In doubt it is not, and both are kept."""
    same_id = _id(old) in (new.id, new.id.rpartition("/")[2])  # a Telegram message's id now has its chat's before it
    same_url = old.url is not None and old.url == new.url
    handle = cells.account(old.author.handle)[0] if cells.is_something(old.author.handle) else None
    same_author = handle in (None, new.author.handle) or (same_url and " " in (handle or ""))  # or a display name
    if not (same_author and (same_id or _may_lack_an_id(old, new))):
        return False
    if (words := _words(old.text)) in _earlier_words(new):
        was_dated_when_fetched = same_id and _is_unique(new.id) and handle is None and new.author.handle is not None
        return old.created_at in _earlier_times(new) or was_dated_when_fetched
    # A headline that the body begins with, or the name of a linked site, stood for the text.
    stood_for_it = _words(new.text).startswith(words) or (same_id and _SITE.fullmatch(words) is not None)
    return same_url and old.created_at is not None and old.created_at == new.created_at and stood_for_it


def _may_lack_an_id(old: Post, new: Post) -> bool:
    """Whether both ids may be of our own making: from the content, or for a row without a time, from its place."""
    if not (_MADE_ID.fullmatch(old.id) or (old.created_at is None and old.id.isdecimal() and not _is_unique(old.id))):
        return False
    is_read_alike = (old.text, old.author.handle) == (new.text, new.author.handle)
    return bool(_MADE_ID.fullmatch(new.id)) or _is_unique(new.id) or (new.created_at is None and not is_read_alike)


def _id(post: Post) -> str:
    return post.id.strip('="')  # quotation marks that keep a spreadsheet from rounding it


def _is_unique(post_id: str) -> bool:
    is_rounded = fields.is_rounded(post_id) or post_id.endswith("000")
    return len(post_id) >= _UNIQUE_ID_LENGTH and not is_rounded and not _MADE_ID.fullmatch(post_id)


def _words(text: str) -> str:
    """A text, whether or not its HTML and entities were read."""
    if html.is_html(text, is_likely=True):
        with suppress(InputError):
            text = html.render(text).text
    return " ".join(readable(text).split())


def _sign(*parts: object) -> int:
    return ids.digest("\0".join(map(str, parts)))

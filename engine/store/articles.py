"""Find the stored post that a feed's entry is another version of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import msgspec
from sqlite_utils import Database

from engine.post import RSS, Post


def under_stored_ids(db: Database, posts: Sequence[Post]) -> Sequence[Post]:
    """The same posts, each article under the id that it was stored with. So no stored key has ever to change."""
    if not any(post.source == RSS for post in posts):
        return posts
    from engine.formats.networks.feed_ids import MAX_RELATIVES, KnownArticles

    known = KnownArticles(partial(_with_stem, db, MAX_RELATIVES))
    return [known.identified(post) if post.source == RSS else post for post in posts]


def _with_stem(db: Database, limit: int, stem: str) -> Iterator[Post]:
    """The latest last. A damaged one is reported wherever it is read for its own sake."""
    sql = """SELECT CAST(body AS BLOB) FROM posts
        WHERE (key = :key OR (key > :key || '#' AND key < :key || '$')) AND deleted IS NULL
        ORDER BY key = :key DESC, at DESC, id DESC LIMIT :limit"""
    for (body,) in reversed(db.execute(sql, {"key": f"{RSS}:{stem}", "limit": limit}).fetchall()):
        with suppress(ValueError, msgspec.DecodeError):
            yield msgspec.json.decode(body, type=Post)

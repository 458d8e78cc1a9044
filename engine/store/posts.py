"""Store posts once each, and read them back."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

import msgspec
from sqlite_utils import Database

from engine.post import Post
from engine.query import entry_of
from engine.store import search
from engine.store.database import transaction
from engine.store.search import Condition
from engine.text.index import INDEX_VERSION

PAGE = 2000  # rows; about 100 ms of writing

_decode = msgspec.json.Decoder(Post).decode


def add_posts(db: Database, posts: Sequence[Post], timeline: str) -> int:
    """Store and index those that are new, note that their stories are to be found, and return how many they are."""
    keyed = {post.key: post for post in reversed(posts)}
    known = _known(db, list(keyed))
    fresh = {key: (post, _body(post), entry_of(post)) for key, post in reversed(keyed.items()) if key not in known}
    if not fresh:
        return 0
    with transaction(db):
        originals = _add_originals(db, [post.repost_of for post, _, _ in fresh.values() if post.repost_of])
        added = []
        for key, (post, body, entry) in fresh.items():
            row = db.conn.execute(
                """INSERT INTO posts (key, at, timeline, original, body) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (key) DO UPDATE SET at = excluded.at, timeline = excluded.timeline, body = excluded.body
                WHERE timeline IS NULL RETURNING id""",
                (key, post.at, timeline, post.repost_of and originals[post.repost_of.key], body),
            ).fetchone()
            if row:
                added.append((row[0], entry))
        search.add_entries(db, sorted(added))  # FTS5 flushes whenever a row id goes down
        times = [post.at for post, _, _ in fresh.values()]
        db.execute("INSERT INTO backlog (timeline, since, until) VALUES (?, ?, ?)", (timeline, min(times), max(times)))
    return len(added)


def _known(db: Database, keys: list[str]) -> set[str]:
    sql = "SELECT key FROM posts WHERE key IN (SELECT value FROM json_each(?)) AND timeline IS NOT NULL"
    return {key for (key,) in db.execute(sql, [json.dumps(keys)])}


def _add_originals(db: Database, posts: list[Post]) -> dict[str, int]:
    keyed = {post.key: post for post in posts}
    db.conn.executemany(
        "INSERT OR IGNORE INTO posts (key, at, body) VALUES (?, ?, ?)",
        ((key, post.at, _body(post)) for key, post in keyed.items()),
    )
    return dict(
        db.execute("SELECT key, id FROM posts WHERE key IN (SELECT value FROM json_each(?))", [json.dumps(list(keyed))])
    )


def _body(post: Post) -> str:
    if post.repost_of:  # the words are kept once, with the original
        post = Post(post.id, "", post.source, post.author, post.created_at, post.observed_at, url=post.url)
    return msgspec.json.encode(post).decode()


def find(
    db: Database, condition: Condition, *, newest_first: bool = False, limit: int | None = None
) -> list[tuple[int, float]]:
    """The row ids and times of some posts, in time order. Past the limit, only posts as old as the last are given."""
    sql = f"SELECT id, at FROM posts WHERE {condition.sql} ORDER BY at {'DESC' if newest_first else ''}"
    rows: list[tuple[int, float]] = []
    cursor = db.execute(sql, condition.parameters)
    for _, tied in groupby(cursor, lambda row: row[1]):
        rows += tied
        if limit and len(rows) >= limit:
            break
    cursor.close()
    return rows


def load(db: Database, rows: Sequence[tuple[int, float]], *, newest_first: bool = False) -> Iterator[tuple[int, Post]]:
    """The posts that `find` found, with their row ids, in the same order as from a file."""
    loaded = (
        pair
        for start in range(0, len(rows), PAGE)
        for pair in _load_page(db, [row for row, _ in rows[start : start + PAGE]])
    )
    for _, tied in groupby(loaded, lambda pair: pair[1].at):
        yield from sorted(tied, key=lambda pair: pair[1].order, reverse=newest_first)


def _load_page(db: Database, ids: list[int]) -> list[tuple[int, Post]]:
    originals: dict[str, Post] = {}
    page = []
    for row, body, original_body in db.execute(
        """SELECT posts.id, posts.body, original.body FROM json_each(?) AS wanted
        CROSS JOIN posts ON posts.id = wanted.value LEFT JOIN posts AS original ON original.id = posts.original""",
        [json.dumps(ids)],
    ):
        post = _decode(body)
        if original_body:
            post = post.reposting(
                originals.get(original_body) or originals.setdefault(original_body, _decode(original_body))
            )
        page.append((row, post))
    return page


def refresh_index(db: Database) -> None:
    """Rebuild the search index if another version's tokens are in it."""
    if db.execute("SELECT value FROM meta WHERE name = 'index_version'").fetchone() == (str(INDEX_VERSION),):
        return
    with transaction(db):
        search.clear_index(db)
        ids = [row for (row,) in db.execute("SELECT id FROM posts WHERE timeline IS NOT NULL ORDER BY id")]
        for start in range(0, len(ids), PAGE):
            search.add_entries(db, [(row, entry_of(post)) for row, post in _load_page(db, ids[start : start + PAGE])])
        db.execute("INSERT OR REPLACE INTO meta VALUES ('index_version', ?)", [str(INDEX_VERSION)])

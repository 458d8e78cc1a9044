"""Store posts once each, and read them back."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine.placements import ARCHIVE, HISTORY, LIVE, MERGE_STEP_SECONDS
from engine.post import Post
from engine.query import Query, search_terms_of
from engine.store import articles, problems, search
from engine.store.database import get_meta, set_meta, transaction
from engine.store.search import Condition
from engine.text.search_terms import INDEX_VERSION, SearchTerms
from engine.times import CLOCK_SKEW

PAGE = 2000  # rows; about 100 ms of writing

# A timeline can take a post known only from inside a repost. The live one can also take a dated post from history,
# since a look-up may see it before the collector does.
_CLAIMABLE = f"deleted IS NULL AND (timeline IS NULL OR (timeline = '{HISTORY}' AND :timeline = '{LIVE}' AND at > 0))"

# `Post.claimed_at` in SQL. It is null for a post without a time.
CLAIMED_AT = "((julianday(iif(json_valid(body), json_extract(body, '$.created_at'), NULL)) - 2440587.5) * 86400)"

_decode = msgspec.json.Decoder(Post).decode


class NewPost(NamedTuple):
    """A post with all that storing it needs."""

    post: Post
    key: str
    original_key: str  # empty unless it is a repost
    body: str
    entry: SearchTerms


def prepare(db: Database, posts: Sequence[Post], timeline: str) -> list[NewPost]:
    """The work of storing that needs no lock, for the posts that a timeline can still take."""
    keyed: dict[str, Post] = {}
    for post in articles.under_stored_ids(db, posts):
        keyed.setdefault(post.key, post)
    known = {
        key
        for (key,) in db.execute(
            f"SELECT key FROM posts WHERE key IN (SELECT value FROM json_each(:keys)) AND NOT ({_CLAIMABLE})",
            {"keys": json.dumps(list(keyed)), "timeline": timeline},
        )
    }
    if timeline == LIVE and (entries := [key for key, post in keyed.items() if post.is_article and key not in known]):
        for key, (_, old) in by_key(db, entries).items():  # taken from history
            keyed[key] = keyed[key].also_found_by(old.found_by)
    return [
        NewPost(post, key, post.repost_of.key if post.repost_of else "", body_of(post), search_terms_of(post))
        for key, post in keyed.items()
        if key not in known
    ]


def insert(db: Database, fresh: Sequence[NewPost], timeline: str) -> list[tuple[int, Post]]:
    """Inside a transaction: store and index prepared posts, and return those that no one else stored meanwhile."""
    promoted = indexed_entries(db, _history_rows(db, [new.key for new in fresh])) if timeline == LIVE else []
    rows = _write(db, [(new, None) for new in fresh if not new.post.repost_of], timeline)
    originals = _add_originals(db, {new.original_key: of for new in fresh if (of := new.post.repost_of)})
    reposts = {}
    for new in fresh:
        original, stored = originals.get(new.original_key, (None, None))
        if stored and stored.text != new.post.text:  # it has been edited
            new = new._replace(post=(post := new.post.reposting(stored)), entry=search_terms_of(post))
        if stored:
            reposts[new.key] = new, original
    rows |= _write(db, list(reposts.values()), timeline)
    written = [(rows[new.key], reposts[new.key][0] if new.original_key else new) for new in fresh if new.key in rows]
    added, entries = [(row, new.post) for row, new in written], [(row, new.entry) for row, new in written]
    search.remove_entries(db, promoted)
    search.add_entries(db, sorted(entries))  # FTS5 flushes whenever a row id goes down
    if added and timeline != LIVE:
        times = [post.at for _, post in added]
        db.execute("INSERT INTO backlog (timeline, since, until) VALUES (?, ?, ?)", (timeline, min(times), max(times)))
    return added


def _write(db: Database, fresh: list[tuple[NewPost, int | None]], timeline: str) -> dict[str, int]:
    """Write posts, each with its original's row id, and return the row id of each that the timeline could take."""
    sql = f"SELECT key, iif({_CLAIMABLE}, id, NULL) FROM posts WHERE key IN (SELECT value FROM json_each(:keys))"
    rows = dict(db.execute(sql, {"keys": json.dumps([new.key for new, _ in fresh]), "timeline": timeline}))
    free = count(db.execute("SELECT ifnull(max(id), 0) + 1 FROM posts").fetchone()[0])
    claimed, unknown = [], []
    for new, original in fresh:
        values = new.post.at, timeline, original, new.body
        if new.key not in rows:
            unknown.append((*values, rows.setdefault(new.key, next(free)), new.key))
        elif row := rows[new.key]:
            claimed.append((*values, row))
    db.conn.executemany("UPDATE posts SET at = ?, timeline = ?, original = ?, body = ? WHERE id = ?", claimed)
    db.conn.executemany("INSERT INTO posts (at, timeline, original, body, id, key) VALUES (?, ?, ?, ?, ?, ?)", unknown)
    return {key: row for key, row in rows.items() if row}


def add_posts(db: Database, posts: Sequence[Post], timeline: str) -> int:
    """Store those that are new, and return how many they are."""
    if not (fresh := prepare(db, posts, timeline)):
        return 0
    with transaction(db):
        return len(insert(db, fresh, timeline))


def by_key(db: Database, keys: Iterable[str]) -> dict[str, tuple[int, Post]]:
    """The stored posts among these, with their row ids."""
    sql = "SELECT id FROM posts WHERE key IN (SELECT value FROM json_each(?)) AND deleted IS NULL"
    return {
        post.key: (row, post)
        for row, post in load_rows(db, [row for (row,) in db.execute(sql, [json.dumps(list(keys))])])
    }


def rows_of(db: Database, stored: Iterable[Post]) -> list[int]:
    """The row ids of stored posts, in the same order."""
    sql = "SELECT posts.id FROM json_each(?) AS wanted CROSS JOIN posts ON posts.key = wanted.value"
    return [row for (row,) in db.execute(sql, [json.dumps([post.key for post in stored])])]


def unindex(db: Database, rows: list[int]) -> None:
    """Take posts out of the search index. A damaged post's entry cannot be named, so then the index is rebuilt."""
    search.remove_entries(db, entries := indexed_entries(db, rows))
    sql = "SELECT count(*) FROM posts WHERE id IN (SELECT value FROM json_each(?)) AND timeline IS NOT NULL"
    if len(entries) < db.execute(sql, [json.dumps(rows)]).fetchone()[0]:
        set_meta(db, "index_version", 0)


def indexed_entries(db: Database, rows: list[int]) -> list[tuple[int, SearchTerms]]:
    """The index entries of those rows that have one."""
    sql = "SELECT id FROM posts WHERE id IN (SELECT value FROM json_each(?)) AND timeline IS NOT NULL ORDER BY id"
    indexed = [row for (row,) in db.execute(sql, [json.dumps(rows)])]
    return [(row, search_terms_of(post)) for row, post in load_rows(db, indexed)]


def _history_rows(db: Database, keys: list[str]) -> list[int]:
    sql = "SELECT id FROM posts WHERE key IN (SELECT value FROM json_each(?)) AND timeline = ?"
    return [row for (row,) in db.execute(sql, [json.dumps(keys), HISTORY])]


def _add_originals(db: Database, keyed: dict[str, Post]) -> dict[str, tuple[int, Post | None]]:
    """Store the originals of reposts. Returns their row ids, and each as it now stands: None if it was withdrawn."""
    sql = "SELECT key, id, deleted, CAST(body AS BLOB) FROM posts WHERE key IN (SELECT value FROM json_each(?))"
    rows = db.execute(sql, [json.dumps(list(keyed))]).fetchall()
    found = {key: (row, None if deleted else _read(db, row, body) or keyed[key]) for key, row, deleted, body in rows}
    for key, post in keyed.items():
        if key not in found:
            added = db.conn.execute("INSERT INTO posts (key, at, body) VALUES (?, ?, ?)", (key, post.at, body_of(post)))
            found[key] = added.lastrowid, post
    return found


def body_of(post: Post) -> str:
    if post.repost_of:  # the words are kept once, with the original
        post = Post(
            post.id,
            "",
            post.source,
            post.author,
            post.created_at,
            post.observed_at,
            url=post.url,
            by_arrival=post.by_arrival,
        )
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
        for pair in load_rows(db, [row for row, _ in rows[start : start + PAGE]])
    )
    for _, tied in groupby(loaded, lambda pair: pair[1].at):
        yield from sorted(tied, key=lambda pair: pair[1].order, reverse=newest_first)


def load_rows(db: Database, ids: list[int]) -> list[tuple[int, Post]]:
    """The posts with these row ids, in the same order. A damaged one is reported and left out."""
    sql = """SELECT posts.id, CAST(posts.body AS BLOB), original.id, CAST(original.body AS BLOB)
        FROM json_each(?) AS wanted CROSS JOIN posts ON posts.id = wanted.value
        LEFT JOIN posts AS original ON original.id = posts.original"""
    originals: dict[int, Post | None] = {}
    page = []
    for row, body, original_row, original_body in db.execute(sql, [json.dumps(ids)]).fetchall():
        post = _read(db, row, body)
        if post and original_row:
            if original_row not in originals:
                originals[original_row] = _read(db, original_row, original_body)
            post = (original := originals[original_row]) and post.reposting(original)
        if post:
            page.append((row, post))
    return page


def _read(db: Database, row: int, body: bytes) -> Post | None:
    try:
        return _decode(body)
    except (ValueError, msgspec.DecodeError):
        problems.note_damage(db, f"post in row {row}", "is left out; a backup may still have it")
        return None


def refresh_index(db: Database) -> None:
    """Rebuild the search index if another version's tokens are in it."""
    if get_meta(db, "index_version") == str(INDEX_VERSION):
        return
    with transaction(db):
        search.clear_index(db)
        ids = [row for (row,) in db.execute("SELECT id FROM posts WHERE timeline IS NOT NULL ORDER BY id")]
        for start in range(0, len(ids), PAGE):
            search.add_entries(db, indexed_entries(db, ids[start : start + PAGE]))
        set_meta(db, "index_version", INDEX_VERSION)


def census(db: Database, since: float, until: float) -> tuple[int, int, float | None]:
    """How many posts there are, how many of them are in a period, and the time of the newest before its end."""
    sql = """SELECT count(*), count(*) FILTER (WHERE at >= :since AND at < :until), max(at) FILTER (WHERE at < :until)
        FROM posts WHERE timeline IS NOT NULL"""
    total, recent, newest = db.execute(sql, {"since": since, "until": until}).fetchone()
    return total, recent, newest


def confirmed_times(db: Database, after: float, limit: int) -> list[float]:
    """The latest times past `after` at which our clock and a live post's claim agreed, as the earlier of the two."""
    sql = f"""SELECT min(at, {CLAIMED_AT}) FROM posts
        WHERE timeline = ? AND at > ? AND abs(at - {CLAIMED_AT}) <= ? ORDER BY at DESC LIMIT ?"""
    return [at for (at,) in db.execute(sql, (LIVE, after, CLOCK_SKEW, limit))]


def unclosed(db: Database, closed_until: float) -> list[tuple[int, float]]:
    """The live posts of the open slot, and any later ones that a killed collector stored and did not place."""
    sql = "timeline = ? AND at >= ? AND (at < ? OR NOT EXISTS (SELECT 1 FROM placements WHERE post = posts.id))"
    return find(db, Condition(sql, [LIVE, closed_until, closed_until + MERGE_STEP_SECONDS]))


def of_timeline(db: Database, timeline: str, start: float, end: float) -> list[tuple[int, float]]:
    return find(db, Condition("timeline = ? AND at >= ? AND at < ?", [timeline, start, end]))


def is_imported(db: Database, query: Query) -> bool:
    """Whether any post of an imported file matches."""
    sql, parameters = search.matching(query, -math.inf, math.inf)
    return bool(
        db.execute(f"SELECT 1 FROM posts WHERE {sql} AND timeline = ? LIMIT 1", [*parameters, ARCHIVE]).fetchone()
    )

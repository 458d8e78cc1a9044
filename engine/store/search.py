"""The full-text index, and queries as SQL."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from engine.query import Alternative, Probe, Query, QueryTerm
from engine.store.database import transaction
from engine.text.search_terms import SearchTerms

_MATCHING = "SELECT rowid FROM post_index WHERE post_index MATCH ?"


class Condition(NamedTuple):
    """A WHERE clause and its parameters."""

    sql: str  # about `posts`
    parameters: list[object]


def add_entries(db: Database, entries: Iterable[tuple[int, SearchTerms]]) -> None:
    db.conn.executemany(
        "INSERT INTO post_index (rowid, words, keys) VALUES (?, ?, ?)", ((row, *entry) for row, entry in entries)
    )


def remove_entries(db: Database, entries: Iterable[tuple[int, SearchTerms]]) -> None:
    """The index keeps no copy of an entry, so it must be given exactly what it was given before."""
    sql = "INSERT INTO post_index (post_index, rowid, words, keys) VALUES ('delete', ?, ?, ?)"
    db.conn.executemany(sql, ((row, *entry) for row, entry in entries))


def clear_index(db: Database) -> None:
    db.execute("INSERT INTO post_index (post_index) VALUES ('delete-all')")


def compact_index(db: Database) -> None:
    """Merge the index into one segment. Until then, FTS5 keeps a removed entry's words beside a note of its removal."""
    with transaction(db):  # FTS5 leaves a lone segment as it is, so this makes another
        add_entries(db, blank := [(0, SearchTerms(" _ ", " _ "))])
        remove_entries(db, blank)
    with transaction(db):
        db.execute("INSERT INTO post_index (post_index) VALUES ('optimize')")


def matching(query: Query, start: float, end: float) -> Condition:
    """The stored posts of a period that `query.matches` would accept."""
    sql = "posts.timeline IS NOT NULL AND posts.at >= ? AND posts.at < ?"
    if not query:
        return Condition(sql, [start, end])
    # FTS5 has no NOT that stands alone, so an alternative of exclusions only is negated in SQL.
    wanted = " OR ".join(_alternative(alternative) for alternative in query.alternatives if alternative.required)
    unwanted = [_any(alternative.excluded) for alternative in query.alternatives if not alternative.required]
    tests = ([f"posts.id IN ({_MATCHING})"] if wanted else []) + [f"posts.id NOT IN ({_MATCHING})"] * len(unwanted)
    return Condition(f"{sql} AND ({' OR '.join(tests)})", [start, end, *filter(None, [wanted]), *unwanted])


def _alternative(alternative: Alternative) -> str:
    required = f"({' AND '.join(map(_term, alternative.required))})"
    if key := alternative.found_key:
        required = f"({required} OR ({' AND '.join([_probe(Probe('keys', key)), *map(_term, alternative.filters)])}))"
    return f"({required} NOT {_any(alternative.excluded)})" if alternative.excluded else required


def _any(terms: Iterable[QueryTerm]) -> str:
    return f"({' OR '.join(map(_term, terms))})"


def _term(term: QueryTerm) -> str:
    return "(" + " AND ".join(f"({' OR '.join(map(_probe, group))})" for group in term.groups) + ")"


def _probe(probe: Probe) -> str:
    quoted = probe.tokens.replace('"', '""')
    return f'{probe.column}:"{quoted}"' + ("*" if probe.prefix else "")

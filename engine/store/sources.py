"""The queries that are being collected, and each source's cursor, health, gaps, lag and spending."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlite_utils import Database

from engine.status import ProblemKind, StreamStatus
from engine.store import problems, reviews
from engine.store.database import transaction
from engine.store.posts import by_key
from engine.store.thread import DatabaseThread
from engine.times import DAY

GAPS_SHOWN = 5


class SourceState(NamedTuple):
    """What is stored about one source."""

    cursor: dict[str, Any]
    session: dict[str, Any]  # a login's tokens
    state: str | None
    detail: str | None
    last_success: float | None
    retry_at: float | None
    posts: int


def state_of(db: Database, source: str) -> SourceState:
    sql = """SELECT CAST(cursor AS BLOB), CAST(session AS BLOB), state, detail, last_success, retry_at, posts
        FROM sources WHERE id = ?"""
    cursor, session, *rest = db.execute(sql, [source]).fetchone() or (None,) * 6 + (0,)
    cursor, session = (
        problems.decoded(db, json.loads, stored or b"{}", f"{name} of source {source}", "starts afresh") or {}
        for name, stored in (("cursor", cursor), ("login", session))
    )
    return SourceState(cursor, session, *rest)


def _update(db: Database, source: str, **columns: Any) -> None:
    with transaction(db):
        db.table("sources").upsert({"id": source, **columns}, pk="id")


def advance(db: Database, source: str, cursor: str, posts: int) -> None:
    """Move a source's cursor on and count its new posts, inside the transaction that stores them."""
    sql = """INSERT INTO sources (id, cursor, posts) VALUES (?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET cursor = excluded.cursor, posts = posts + excluded.posts"""
    db.execute(sql, (source, cursor, posts))


def save_session(db: Database, source: str, session: dict[str, Any]) -> None:
    _update(db, source, session=json.dumps(session))


def succeed(db: Database, source: str, state: str, now: float) -> None:
    with transaction(db):
        _update(db, source, state=state, detail=None, last_success=now, retry_at=None)
        db.execute("UPDATE gaps SET until = ? WHERE source = ? AND until IS NULL", (now, source))


def fail(db: Database, source: str, state: str, detail: str, now: float, retry_at: float | None) -> None:
    """Record a failed poll. A gap opens at the last success, and stays open until the next."""
    with transaction(db):
        _update(db, source, state=state, detail=detail, retry_at=retry_at)
        if not db.table("gaps").count_where("source = ? AND until IS NULL", [source]):
            add_gap(db, source, state_of(db, source).last_success or now, None, state)


def hold_off(db: Database, source: str, retry_at: float) -> None:
    _update(db, source, retry_at=retry_at)


def add_gap(db: Database, source: str, since: float, until: float | None, reason: str) -> None:
    db.table("gaps").insert({"source": source, "since": since, "until": until, "reason": reason})


def gaps(db: Database, source: str) -> list[tuple[float, float | None, str]]:
    """A source's latest gaps, each as its start, its end and its reason."""
    rows = db.table("gaps").rows_where("source = ?", [source], order_by="id DESC", limit=GAPS_SHOWN)
    return [(row["since"], row["until"], row["reason"]) for row in rows]


def stream_of(db: Database, source: str, now: float) -> StreamStatus | None:
    """How a source's stream is doing, if it has one."""
    sql = "SELECT lag, catching_up, compressed, iif(day = ?, bytes, 0) FROM streams WHERE source = ?"
    row = db.execute(sql, (int(now // DAY), source)).fetchone()
    return StreamStatus(row[0], bool(row[1]), bool(row[2]), row[3]) if row else None


def note_stream(db: Database, source: str, stream: StreamStatus, now: float) -> None:
    """Record how a stream is doing. Its bytes are added to those that today already has."""
    with transaction(db):
        before = stream_of(db, source, now)
        received = stream.bytes_today + (before.bytes_today if before else 0)
        values = (source, stream.lag, stream.catching_up, stream.compressed, int(now // DAY), received)
        db.execute("REPLACE INTO streams VALUES (?, ?, ?, ?, ?, ?)", values)


def spent(db: Database, now: float) -> int:
    """Today's spending, in thousandths of a dollar."""
    return sum(row["mills"] for row in db.table("spending").rows_where("day = ?", [int(now // DAY)]))


def reserve(db: Database, now: float, cap: int, price: int, fewest: int, most: int) -> int:
    """Charge today for as many items as the cap allows, before they are asked for. 0 if not even the fewest fit."""
    with transaction(db):
        items = min(most, math.floor((cap - spent(db, now)) / price))
        if items < fewest:
            return 0
        _charge(db, now, items * price)
        return items


def refund(db: Database, reserved_at: float, mills: int) -> None:
    with transaction(db):
        _charge(db, reserved_at, -mills)


def _charge(db: Database, now: float, mills: int) -> None:
    db.table("spending").upsert({"day": int(now // DAY), "mills": spent(db, now) + mills}, pk="day")


class SourceStorage:
    """All that one source's client may ask of the database."""

    def __init__(self, thread: "DatabaseThread[Database]", source: str) -> None:
        self._run, self._source = thread.run, source

    async def failing_requests(self, wanted: list[str]) -> dict[str, float]:
        return await self._run(problems.failing_requests, self._source, wanted)

    async def note_failure(self, request: str, query: str, detail: str, now: float) -> None:
        await self._run(problems.note, ProblemKind.QUERY, query, detail, now, source=self._source, key=request)

    async def clear_failure(self, request: str) -> None:
        await self._run(problems.clear, ProblemKind.QUERY, request, source=self._source)

    async def note_label_failure(self, detail: str, now: float) -> None:
        await self._run(problems.note, ProblemKind.LABELS, "", detail, now, source=self._source)

    async def clear_label_failure(self) -> None:
        await self._run(problems.clear, ProblemKind.LABELS, "", source=self._source)

    async def note_stream(self, stream: StreamStatus, now: float) -> None:
        await self._run(note_stream, self._source, stream, now)

    async def add_reviews(self, due_at: Mapping[str, float], now: float) -> None:
        if due_at:
            await self._run(reviews.add, due_at, now)

    async def put_off_reviews(self, due_at: Mapping[str, float | None]) -> None:
        if due_at:
            await self._run(reviews.put_off, due_at)

    async def due_reviews(self, now: float, limit: int) -> list[reviews.Review]:
        return await self._run(reviews.due, now, limit)

    async def session(self) -> dict[str, Any]:
        return (await self._run(state_of, self._source)).session

    async def save_session(self, session: dict[str, Any]) -> None:
        await self._run(save_session, self._source, session)

    async def stored_among(self, keys: Iterable[str]) -> set[str]:
        return set(await self._run(by_key, keys))

    async def reserve(self, now: float, cap: int, price: int, fewest: int, most: int) -> int:
        return await self._run(reserve, now, cap, price, fewest, most)

    async def refund(self, reserved_at: float, mills: int) -> None:
        await self._run(refund, reserved_at, mills)


def add_watch(db: Database, owner: str, query: str) -> None:
    with transaction(db):
        db.table("watches").insert({"owner": owner, "query": query}, ignore=True)


def remove_watch(db: Database, owner: str, query: str) -> None:
    with transaction(db):
        db.table("watches").delete_where("owner = ? AND query = ?", [owner, query])


def watched_queries(db: Database, owner: str | None = None) -> list[str]:
    """The queries that one owner watches, or that anyone does, the oldest first."""
    sql = "SELECT query FROM watches WHERE :owner IS NULL OR owner = :owner GROUP BY query ORDER BY min(rowid)"
    return [query for (query,) in db.execute(sql, {"owner": owner})]

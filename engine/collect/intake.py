"""Store what the sources bring. Everything here runs on the database's thread."""

import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from msgspec.structs import replace
from sqlite_utils import Database

from engine.collect.live import MAX_NEWS_AGE_SECONDS, LiveTimeline
from engine.placements import HISTORY, LIVE
from engine.post import REPLAY, Post
from engine.sources.base import Batch
from engine.store import changes, posts, reviews, sources
from engine.store.database import transaction
from engine.trusted import Trusted


class Intake:
    """Turns each batch into stored posts, edits and deletions, and hands its news to the live timeline."""

    def __init__(self, db: Database, slot: int, trusted: Trusted, clock: Callable[[], float] = time.time) -> None:
        self._live = LiveTimeline(db, slot, clock)
        self._trusted = trusted

    def close_due(self, _: Database) -> None:
        self._live.advance()

    def take(self, db: Database, source: str, batch: Batch, cursor: str) -> int:
        """Store a batch and its cursor together, put its news in the open slot, and return how many posts were new."""
        now = self._live.advance()
        mark = self._trusted.with_stored(db).mark
        arrived = sorted(map(mark, batch.posts + _whole_reposts(db, batch)), key=lambda post: post.order)
        timely = {post for post in arrived if _is_fresh(post, now) or _is_late_news(db, post, batch, now)}
        news = [_stamped(post, self._live.arrival(now), by_arrival=True) for post in arrived if post in timely]
        past = [*(post for post in arrived if post not in timely), *map(mark, batch.past)]
        fresh, old = posts.prepare(db, news, LIVE), posts.prepare(db, as_history(past, now), HISTORY)
        with transaction(db):
            later = _later_in_history(db, [new.post for new in fresh])
            live = posts.insert(db, fresh, LIVE)
            added = len(live) + len(posts.insert(db, old, HISTORY))
            reviews.apply(db, list(map(mark, batch.reviewed)))
            changes.revise(db, [*later, *batch.edits])
            accounts = [key for prefix in batch.deleted_prefixes for key in changes.keys_starting(db, prefix)]
            erased = changes.erase(db, batch.deleted + accounts, now)
            for since, reason in batch.missed:
                sources.add_gap(db, source, since, now, reason)
            sources.advance(db, source, cursor, added)
        gone = changes.gone_among(db, [post.key for _, post in live]) if erased else set()
        self._live.place((row, post) for row, post in live if not gone or post.key not in gone)
        return added


def as_history(fetched: Iterable[Post], now: float) -> list[Post]:
    """Each in the slot of its own time, unless that time is still to come."""
    return [_stamped(post, now, by_arrival=post.claimed_at > now) for post in fetched]


def _is_fresh(post: Post, now: float) -> bool:
    return post.source == REPLAY or not post.created_at or now - post.claimed_at <= MAX_NEWS_AGE_SECONDS


def _is_late_news(db: Database, post: Post, batch: Batch, now: float) -> bool:
    """Whether it is young enough for its source, and has not been stored as history before."""
    return now - post.claimed_at <= batch.late_news_seconds and bool(posts.prepare(db, [post], HISTORY))


def _later_in_history(db: Database, news: list[Post]) -> list[Post]:
    """The later versions that a look-up has stored of these articles, which going live would write over."""
    articles = {post.key: post for post in news if post.is_article}
    stored = posts.by_key(db, articles) if articles else {}
    return [post for key, (_, post) in stored.items() if post.version_at > articles[key].version_at]


def _stamped(post: Post, at: float, *, by_arrival: bool) -> Post:
    return replace(post, observed_at=datetime.fromtimestamp(at, UTC), by_arrival=by_arrival)


def _whole_reposts(db: Database, batch: Batch) -> list[Post]:
    if not batch.reposts:
        return []
    stored = {key: post for key, (_, post) in posts.by_key(db, {key for _, key in batch.reposts}).items()}
    originals = stored | {post.key: post for post in batch.posts}
    return [repost.reposting(originals[key]) for repost, key in batch.reposts if key in originals]

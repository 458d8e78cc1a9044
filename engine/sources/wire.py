"""What comes in: the watch list, how the sources are doing, and fetching on demand."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from engine.errors import QueryError, suggest
from engine.progress import Progress, no_progress
from engine.query import Query, Term, TermRole
from engine.settings import Settings, database_path
from engine.source_settings import SourceSettings, XSettings, is_off
from engine.sources.collector import is_collecting
from engine.sources.health import Gap, SourceStatus, State, Status
from engine.sources.naming import Identity, identify
from engine.store import ledger, live, posts, upkeep, watches
from engine.store.database import explained
from engine.store.search import Condition, matching
from engine.store.stored import Store
from engine.stories.placements import ARCHIVE
from engine.summaries.summary import Fetched
from engine.times import ALL_TIME, DAY, Period, to_datetime
from engine.watchlist import anchor, collectable

USER = ""  # the owner of the user's own watch list; each subscriber is another


class Rechecked(NamedTuple):
    checked: int
    erased: int
    unfinished: str | None  # why, if it stopped early


class Wire:
    def __init__(self, path: Path | None = None, settings: Settings | None = None) -> None:
        self._store = Store(path or database_path())
        self._db, self._path = self._store.db, self._store.path
        self._settings = settings or Settings()

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def watch(self, text: str) -> Query:
        """A running collector picks it up within a second. Watching it again changes nothing."""
        query = collectable(text)
        with explained(self._path):
            if not same_query(query, watches.queries(self._db, USER)):
                watches.add(self._db, USER, str(query))
        return query

    def unwatch(self, text: str) -> Query:
        """Its posts stay."""
        query = Query.parse(text)
        with explained(self._path):
            own = watches.queries(self._db, USER)
            if stored := same_query(query, own):
                watches.remove(self._db, USER, stored)
                return query
        if same_query(query, self._settings.watch):
            raise QueryError(f"'{query}' is watched in the settings; remove it from `watch` there.")
        raise QueryError(f"'{query}' is not being watched{f'; {suggest(str(query), own)}' if own else ''}.")

    def watching(self) -> list[str]:
        """The user's own queries, those of the settings first."""
        with explained(self._path):
            return list(dict.fromkeys([*self._settings.watch, *watches.queries(self._db, USER)]))

    def closed_until(self) -> datetime | None:
        """Every live slot that ends by this time is final."""
        with explained(self._path):
            return _time(live.closed_until(self._db))

    def status(self) -> Status:
        with explained(self._path):
            count, recent, newest = posts.census(self._db, time.time() - DAY)
            return Status(
                collecting=is_collecting(self._path),
                watching=tuple(self._everything_watched()),
                posts=count,
                newest=_time(newest),
                sources=tuple(self._source_status(*source) for source in identify(self._settings.sources)),
                size=(size := upkeep.size(self._db)),
                daily_growth=size * recent // max(count, 1),
            )

    def needs_fetching(self, query: Query, period: Period = ALL_TIME) -> bool:
        """Whether a query should be fetched before it is summarized.

        Not when a running collector already follows it or the period is long past. Nor for words that are found
        in imported files: a search of one's own files should not be sent to anyone.
        """
        terms = [anchor(alternative) for alternative in query.alternatives]
        if not query or not all(terms) or not self._settings.sources or period.end < time.time() - 7 * DAY:
            return False
        with explained(self._path):
            followed = {each.groups for text in self._everything_watched() for each in _whole_terms(text)}
            if all(term and term.groups in followed for term in terms) and is_collecting(self._path):
                return False
            if all(term and term.role is TermRole.HASHTAG for term in terms):
                return True
            sql, parameters = matching(query, period.start, period.end)
            return not posts.find(self._db, Condition(f"{sql} AND timeline = ?", [*parameters, ARCHIVE]), limit=1)

    def fetch(self, query: Query) -> list[Fetched]:
        """Ask every source for a query's recent posts and store them, within six seconds and the spending cap."""
        import asyncio

        from engine.sources import on_demand

        return asyncio.run(on_demand.fetch(self._path, self._settings, collectable(str(query))))

    def recheck(self, period: Period = ALL_TIME, progress: Progress = no_progress) -> Rechecked:
        """Erase the stored posts of X that have been deleted there, as far as the spending cap allows."""
        import asyncio

        from engine.sources import on_demand

        return Rechecked(*asyncio.run(on_demand.recheck(self._path, self._settings, period, progress)))

    def _everything_watched(self) -> list[str]:
        return list(dict.fromkeys([*self._settings.watch, *watches.queries(self._db)]))

    def _source_status(self, settings: SourceSettings, identity: Identity) -> SourceStatus:
        entry, now = ledger.entry(self._db, identity.id), time.time()
        state, detail = State(entry.state or State.NOT_STARTED), entry.detail
        if is_off(settings):
            state, detail = State.OFF, "it needs a token"
        gaps = ledger.gaps(self._db, identity.id)
        cap = settings.daily_cap if isinstance(settings, XSettings) else None
        return SourceStatus(
            name=identity.name,
            kind=settings.kind,
            state=state,
            detail=detail,
            last_success=_time(entry.last_success),
            retry_at=_time(entry.retry_at) if (entry.retry_at or 0) > now else None,
            posts=entry.posts,
            gaps=tuple(Gap(datetime.fromtimestamp(since, UTC), _time(until), reason) for since, until, reason in gaps),
            spent_today=None if cap is None else ledger.spent(self._db, now) / 1000,
            daily_cap=cap,
        )


def same_query(query: Query, texts: Iterable[str]) -> str | None:
    """The one of these that means the same, however it was typed."""

    def meaning(query: Query) -> set[tuple[frozenset[object], frozenset[object]]]:
        return {
            (frozenset(term.groups for term in each.required), frozenset(term.groups for term in each.excluded))
            for each in query.alternatives
        }

    return next((text for text in texts if meaning(Query.parse(text)) == meaning(query)), None)


def _whole_terms(text: str) -> list[Term]:
    """The terms of which every post is collected."""
    return [
        each.required[0] for each in Query.parse(text).alternatives if len(each.required) == 1 and not each.excluded
    ]


def _time(at: float | None) -> datetime | None:
    return None if at is None else to_datetime(at)

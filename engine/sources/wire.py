"""What comes in: the watch list, how the sources are doing, and fetching on demand."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from engine.collect.live import LONGEST_STALL
from engine.errors import QueryError, suggest
from engine.paths import database_path
from engine.problems import Problem, ProblemKind
from engine.progress import Progress, no_progress
from engine.query import Alternative, Query, Term, TermRole
from engine.settings import Settings
from engine.source_settings import SourceSettings, XSettings, is_off
from engine.sources.collector import is_collecting
from engine.sources.health import Gap, SourceStatus, State, Status
from engine.sources.naming import Identity, identify
from engine.store import checkpoints, ledger, posts, problems, upkeep, watches
from engine.store.database import explained
from engine.store.stored import Store
from engine.summaries.summary import Fetched
from engine.text.tokens import tag_words, tokens
from engine.times import ALL_TIME, CLOCK_SKEW, DAY, Period, to_datetime
from engine.watchlist import anchor, collectable, parse_stored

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
            return _time(checkpoints.closed_until(self._db))

    def status(self) -> Status:
        with explained(self._path):
            now = time.time()
            count, recent, newest = posts.census(self._db, now - DAY, now + CLOCK_SKEW)
            return Status(
                collecting=is_collecting(self._path),
                watching=tuple(self._everything_watched()),
                posts=count,
                newest=_time(newest),
                sources=tuple(self._source_status(*source) for source in identify(self._settings.sources)),
                size=(size := upkeep.size(self._db)),
                daily_growth=size * recent // max(count, 1),
                problems=tuple(self._problems(now)),
            )

    def needs_fetching(self, query: Query, period: Period = ALL_TIME) -> bool:
        """Whether a query should be fetched before it is summarized.

        Not when a running collector already follows it, the period is long past, or it has a private word.
        """
        terms = [anchor(alternative) for alternative in query.alternatives]
        if not query or not all(terms) or not self._settings.sources or period.end < time.time() - 7 * DAY:
            return False
        with explained(self._path):
            followed = {each.groups for text in self._everything_watched() for each in _whole_terms(text)}
            if all(term and term.groups in followed for term in terms) and is_collecting(self._path):
                return False
        return not self.private_word(query)

    def private_word(self, query: Query) -> str | None:
        """A word of a query that is in the imported files, as a word, a hashtag or a name, at whatever time.

        Such a query is sent to no source unless the user asks for that.
        """
        terms = [term for each in query.alternatives for term in (*each.required, *each.excluded)]
        with explained(self._path):
            return next(
                (word for term in terms for word, uses in _uses(term) if posts.is_imported(self._db, uses)), None
            )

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

    def _problems(self, now: float) -> Iterator[Problem]:
        names = {identity.id: identity.name for _, identity in identify(self._settings.sources)}
        yield from self._store.unfinished_imports()
        yield from (each for each in problems.current(self._db, now, names) if each.kind is not ProblemKind.IMPORT)
        if (closed := checkpoints.closed_until(self._db) or 0) > now + LONGEST_STALL:
            moment = datetime.fromtimestamp(now, UTC)
            detail = (
                f"this computer's clock is behind the database, which has reached {_time(closed):%Y-%m-%d %H:%M} UTC"
            )
            yield Problem(ProblemKind.CLOCK, "", detail, moment, moment)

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

    return next((text for text in texts if meaning(parse_stored(text)) == meaning(query)), None)


def _whole_terms(text: str) -> list[Term]:
    """The terms of which every post is collected."""
    return [
        each.required[0] for each in parse_stored(text).alternatives if len(each.required) == 1 and not each.excluded
    ]


def _uses(term: Term) -> Iterator[tuple[str, Query]]:
    """Each word that a source could be sent for a term, with a query for every way in which a post can hold it."""
    if term.role is TermRole.LANGUAGE:
        return
    whole = Alternative((term,), ())
    yield term.value, Query((whole,))
    written = [token.text for token in tokens(term.value)]
    if term.role is TermRole.HASHTAG:
        written += tag_words(term.value)
    for word in dict.fromkeys(written):
        star = "*" if term.text.endswith("*") else ""
        for spelling in (f"{word}{star}", f"@{word}{star}", f"from:{word}"):
            with suppress(QueryError):
                yield word, Query.parse(spelling.lower())


def _time(at: float | None) -> datetime | None:
    return None if at is None else to_datetime(at)

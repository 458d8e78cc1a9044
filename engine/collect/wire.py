"""What comes in: the watch list, how the sources are doing, and fetching on demand."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from engine.collect.collector import is_being_done, is_collecting
from engine.collect.in_use import sources_in_use
from engine.collect.live import MAX_STALL_SECONDS
from engine.errors import QueryError, suggest
from engine.paths import database_path
from engine.progress import Progress, no_progress
from engine.query import Alternative, Query, QueryTerm, TermRole
from engine.settings import Settings
from engine.sources.registry import NamedSource
from engine.status import ChannelStatus, Fetched, Gap, Problem, ProblemKind, SourceStatus, State, Status
from engine.store import channels, checkpoints, posts, problems, sources, upkeep
from engine.store.database import translate_db_errors
from engine.store.store import Store
from engine.text.tokens import tag_words, tokens
from engine.times import ALL_TIME, DAY, Period, horizon, to_datetime
from engine.watchlist import anchor, collectable, parse_stored, same_query

USER = ""  # the owner of the user's own watch list; each subscriber is another


class Rechecked(NamedTuple):
    """The outcome of asking a source which stored posts it has deleted."""

    checked: int
    erased: int
    unfinished: str | None  # why, if it stopped early


class Asked(NamedTuple):
    """What the sources gave for a query, or the private word that kept it from them."""

    fetched: list[Fetched]
    private_word: str | None = None

    def caution(self, remedy: str) -> str | None:
        """Why no source was asked, if a private word is why, and then how to ask them all the same."""
        word = self.private_word
        return word and f"No source was asked, since '{word}' is in your imported files. {remedy}"


class Wire:
    """The watch list, the sources' status, and fetching on demand."""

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
        """Add a query to what is collected.

        A running collector picks it up within a second. Watching it again changes nothing.
        """
        query = collectable(text)
        with translate_db_errors(self._path):
            if not same_query(query, sources.watched_queries(self._db, USER)):
                sources.add_watch(self._db, USER, str(query))
        return query

    def unwatch(self, text: str) -> Query:
        """Stop collecting a query. Its posts stay. One that no longer parses is named as it was stored."""
        with translate_db_errors(self._path):
            own = sources.watched_queries(self._db, USER)
            as_stored = next((each for each in own if each.split() == text.split()), None)
            query = parse_stored(as_stored) if as_stored else Query.parse(text)
            if stored := as_stored or same_query(query, own):
                sources.remove_watch(self._db, USER, stored)
                return query
        if same_query(query, self._settings.watch):
            raise QueryError(f"'{query}' is watched in the settings; remove it from `watch` there.")
        if same_query(query, self._settings.collected):
            raise QueryError(f"'{query}' is collected for a channel; remove it from its `queries` in the settings.")
        raise QueryError(f"'{query}' is not being watched{f'; {suggest(str(query), own)}' if own else ''}.")

    def watching(self) -> list[str]:
        """The user's own queries, those of the settings first."""
        with translate_db_errors(self._path):
            return list(dict.fromkeys([*self._settings.watch, *sources.watched_queries(self._db, USER)]))

    def sources(self) -> list[NamedSource]:
        """The sources in use."""
        with translate_db_errors(self._path):
            return sources_in_use(self._settings, self._db)

    def closed_until(self) -> datetime | None:
        """The time up to which every live slot is final."""
        with translate_db_errors(self._path):
            return _time(checkpoints.closed_until(self._db))

    def status(self) -> Status:
        with translate_db_errors(self._path):
            now = time.time()
            count, recent, newest = posts.census(self._db, now - DAY, horizon(now))
            return Status(
                collecting=is_collecting(self._path),
                watching=tuple(self._everything_watched()),
                posts=count,
                newest=_time(newest),
                sources=tuple(self._source_status(source) for source in self.sources()),
                size=(size := upkeep.size(self._db)),
                daily_growth=size * recent // max(count, 1),
                problems=tuple(self._problems(now)),
                channels=tuple(self._channel_statuses()),
                pushing=bool(self._settings.channels) and is_being_done(self._path, channels.JOB),
            )

    def needs_fetching(self, query: Query, period: Period = ALL_TIME) -> bool:
        """Whether a query should be fetched before it is summarized.

        Not when a running collector already follows it, the period is long past, or it has a private word.
        """
        return self._is_lacking(query, period) and not self._private_word(query)

    def fetch_if_needed(self, query: Query, period: Period = ALL_TIME, *, always: bool = False) -> Asked:
        """Fetch a query if it needs fetching, or `always` if the user has asked for that."""
        if always or self.needs_fetching(query, period):
            return Asked(self.fetch(query))
        return Asked([], self._private_word(query) if self._is_lacking(query, period) else None)

    def _is_lacking(self, query: Query, period: Period) -> bool:
        """Whether the sources may have posts for a query that nothing is collecting."""
        terms = [anchor(alternative) for alternative in query.alternatives]
        if not query or not all(terms) or not self.sources() or period.end < time.time() - 7 * DAY:
            return False
        with translate_db_errors(self._path):
            followed = {each.groups for text in self._everything_watched() for each in _whole_terms(text)}
            return not (all(term and term.groups in followed for term in terms) and is_collecting(self._path))

    def _private_word(self, query: Query) -> str | None:
        """A word of a query that is in the imported files, as a word, a hashtag or a name, at whatever time.

        Such a query is sent to no source unless the user asks for that.
        """
        terms = [term for each in query.alternatives for term in (*each.required, *each.excluded)]
        with translate_db_errors(self._path):
            return next(
                (word for term in terms for word, uses in _uses(term) if posts.is_imported(self._db, uses)), None
            )

    def fetch(self, query: Query) -> list[Fetched]:
        """Ask every source for a query's recent posts and store them, within six seconds and the spending cap."""
        import asyncio

        from engine.collect import on_demand

        return asyncio.run(on_demand.fetch(self._path, self._settings, collectable(str(query))))

    def recheck(self, period: Period = ALL_TIME, progress: Progress = no_progress) -> Rechecked:
        """Erase the stored posts of X that have been deleted there, as far as the spending cap allows."""
        import asyncio

        from engine.collect import on_demand

        return Rechecked(*asyncio.run(on_demand.recheck(self._path, self._settings, period, progress)))

    def _problems(self, now: float) -> Iterator[Problem]:
        names = {source.id: source.name for source in self.sources()}
        names |= {channel.key: channel.name for channel in self._settings.named_channels}
        yield from self._store.unfinished_imports()
        yield from (each for each in problems.current(self._db, now, names) if each.kind is not ProblemKind.IMPORT)
        if (closed := checkpoints.closed_until(self._db) or 0) > now + MAX_STALL_SECONDS:
            moment = datetime.fromtimestamp(now, UTC)
            detail = (
                f"this computer's clock is behind the database, which has reached {_time(closed):%Y-%m-%d %H:%M} UTC"
            )
            yield Problem(ProblemKind.CLOCK, "", detail, moment, moment)

    def _everything_watched(self) -> list[str]:
        return list(dict.fromkeys([*self._settings.collected, *sources.watched_queries(self._db)]))

    def _channel_statuses(self) -> Iterator[ChannelStatus]:
        stored = {row.key: row for row in channels.stored(self._db) if row.removed_at is None}
        for name, key, _ in self._settings.named_channels:
            if row := stored.get(key):
                state = State.FAILING if row.fault else State.OK if row.last_success else State.NOTHING_NEW
                yield ChannelStatus(name, state, row.fault, _time(row.last_success), row.waiting)
            else:
                yield ChannelStatus(name, State.NOT_STARTED, None, None, 0)

    def _source_status(self, source: NamedSource) -> SourceStatus:
        settings = source.settings
        entry, now = sources.state_of(self._db, source.id), time.time()
        state, detail = State(entry.state or State.NOT_STARTED), entry.detail
        stream = sources.stream_of(self._db, source.id, now)
        if settings.why_off:
            state, detail = State.OFF, settings.why_off
        elif stream and stream.is_behind and not state.is_fault:
            state = State.CATCHING_UP
        gaps = sources.gaps(self._db, source.id)
        cap = settings.spending_cap
        return SourceStatus(
            name=source.name,
            kind=settings.kind,
            state=state,
            detail=detail,
            last_success=_time(entry.last_success),
            retry_at=_time(entry.retry_at) if (entry.retry_at or 0) > now else None,
            posts=entry.posts,
            gaps=tuple(Gap(datetime.fromtimestamp(since, UTC), _time(until), reason) for since, until, reason in gaps),
            spent_today=None if cap is None else sources.spent(self._db, now) / 1000,
            daily_cap=cap,
            stream=stream,
            terms=settings.terms,
        )


def _whole_terms(text: str) -> list[QueryTerm]:
    """The terms of which every post is collected."""
    return [
        each.required[0] for each in parse_stored(text).alternatives if len(each.required) == 1 and not each.excluded
    ]


def _uses(term: QueryTerm) -> Iterator[tuple[str, Query]]:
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

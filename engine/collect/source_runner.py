"""Keep one source going: poll it, store what it brings, record how it is doing, and back off when it fails."""

import asyncio
import json
import logging
import random
import time
from contextlib import suppress
from typing import Any

import httpx
from sqlite_utils import Database

from engine.collect.intake import Intake
from engine.errors import StoreError
from engine.sources.base import Batch, Source, SourceError, Wanted
from engine.sources.http import Client
from engine.sources.registry import NamedSource
from engine.status import ProblemKind, State
from engine.store import problems, sources
from engine.store.thread import DatabaseThread
from engine.text.display import counted

FIRST_WAIT = 1.0  # seconds after a failure, doubling with each further one
MAX_WAIT_SECONDS = 120.0
MAX_WAIT_WHEN_REFUSED = 900.0
HEARTBEAT = 5.0  # seconds between a quiet stream's writes
QUIET = 60.0  # seconds without a post before a stream has "nothing new"

log = logging.getLogger("wiredesk.sources")


async def open_source(named: NamedSource, pool: httpx.AsyncClient, db: DatabaseThread[Database]) -> Source[Any]:
    """Make a source's client. It still owes its service any wait that an earlier process was given."""
    client = Client(pool, named.settings.secrets, public_only=named.settings.public_only)
    client.not_before = (await db.run(sources.state_of, named.id)).retry_at or 0.0
    return named.settings.open(client, sources.SourceStorage(db, named.id))


class SourceRunner:
    """Polls one source for as long as the collector runs."""

    def __init__(
        self, named: NamedSource, source: Source[Any], db: DatabaseThread[Database], intake: Intake, wanted: Wanted
    ) -> None:
        self._id, self._name = named.id, named.name
        self._source, self._db, self._intake, self._wanted = source, db, intake, wanted
        self._failures = 0
        self._state: State | None = None
        self._was_reached = False  # by the request that failed last
        self.wanted_changed = asyncio.Event()

    async def follow(self) -> None:
        client, settings = self._source.client, self._source.settings
        offset = client.turns.next_offset(settings.interval) if settings.is_taken_whole else 0
        while True:
            await asyncio.sleep(client.not_before - time.time() + 0.05)
            self.wanted_changed.clear()
            least, most = (0, settings.interval) if await self.poll() else self._back_off()
            if settings.is_taken_whole:
                await asyncio.sleep(most + offset)
                offset = 0
            else:
                await asyncio.sleep(least)
                with suppress(TimeoutError):  # a new query does not wait for the failures of the old ones
                    await asyncio.wait_for(self.wanted_changed.wait(), most - least)

    async def poll(self) -> bool:
        """Poll once, and return whether that worked.

        A source's error reaches no other source, but the database's does.
        """
        try:
            await self._poll()
        except StoreError:
            raise
        except SourceError as error:
            await self._failed(error)
        except Exception as error:
            await self._failed(SourceError.unforeseen(error))
        else:
            return True
        return False

    async def _poll(self) -> None:
        source = self._source
        source.client.check_turn()
        cursor = (await self._db.run(sources.state_of, self._id)).cursor
        began = time.monotonic()
        added, last_post, written, reported = 0, -QUIET, began, -HEARTBEAT
        async for batch in source.poll(self._wanted, cursor):
            now = time.monotonic()
            if batch != Batch() or not source.streams or now - written > HEARTBEAT:
                written = now
                await self._report_skipped()
                if new := await self._db.run(self._intake.take, self._id, batch, json.dumps(cursor)):
                    added, last_post = added + new, now
            state = State.OK if now - last_post < QUIET else State.NOTHING_NEW
            if source.streams and (state != self._state or now - reported > HEARTBEAT):
                reported = now
                await self._succeeded(state)
                if now - began > HEARTBEAT:  # a stream that drops at once every time must still back off
                    self._failures = 0
        await self._db.run(self._intake.take, self._id, Batch(), json.dumps(cursor))
        await self._report_skipped()
        await self._succeeded(State.OK if added else State.NOTHING_NEW)
        self._failures = 0
        if source.client.not_before > time.time():
            await self._db.run(sources.hold_off, self._id, source.client.not_before)

    async def _report_skipped(self) -> None:
        if skipped := self._source.skipped:
            detail = f"{counted(len(skipped), 'record')} could not be read, the last because {skipped[-1]}"
            skipped.clear()
            await self._db.run(problems.note, ProblemKind.RECORD, "", detail, time.time(), source=self._id)

    async def _succeeded(self, state: State) -> None:
        await self._db.run(sources.succeed, self._id, state, time.time())
        if self._state and self._state.is_fault:
            log.info("%s is working again.", self._name)
        self._state = state

    async def _failed(self, error: SourceError) -> None:
        source = self._source
        source.client.not_before = error.retry_at or 0.0
        await self._db.run(sources.fail, self._id, error.state, str(error), time.time(), error.retry_at)
        if error.state != self._state:
            log.warning("%s is %s: %s.", self._name, error.state, error)
        self._state, self._was_reached = error.state, error.sent
        self._failures += 1

    def _back_off(self) -> tuple[float, float]:
        """The seconds to wait after a failure: at least, and unless a new query comes.

        A service that is in trouble is never asked sooner than it would have been polled. A connection that could
        not be made troubles nobody, and is tried again soon.
        """
        source = self._source
        interval = 0 if source.streams else source.settings.interval
        least = interval if self._was_reached and self._state in (State.UNREACHABLE, State.RATE_LIMITED) else 0
        if self._state is State.RATE_LIMITED and source.client.not_before > time.time():
            return least, least  # the service has said when
        refused = self._state is not State.UNREACHABLE
        first = max(interval if refused else least, FIRST_WAIT)
        longest = max(interval, MAX_WAIT_WHEN_REFUSED if refused else MAX_WAIT_SECONDS)
        return least, min(first * 2 ** min(self._failures - 1, 20), longest) * random.uniform(1, 1.25)

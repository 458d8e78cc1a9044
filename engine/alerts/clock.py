"""The clock: timeslots, breaking alerts and outages. What is due is stored, so a missed run loses nothing."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from engine.alerts.at_once import Load
from engine.alerts.schedule import Span
from engine.alerts.service import AlertService
from engine.errors import StoreError
from engine.telling.breaking import CHECK_SECONDS

AT_ONCE_EVERY = 5
OUTAGES_EVERY = 30
HELD_EVERY = 60  # digests and the end of quiet hours need not fall on the edge of a slot
WARM_UP_SECONDS = 15  # seconds before a slot's close
CLOSING_TICK = 0.05
CLOSING_TIMEOUT_SECONDS = 30  # seconds; a slot that takes longer to close goes out with the next run

_EPOCH = datetime.fromtimestamp(0, UTC)  # slots are aligned to it

log = logging.getLogger("wiredesk.alerts")

Job = Callable[[float], Awaitable[object]]


@contextmanager
def running_clock(alerts: AlertService) -> Iterator[None]:
    """Write notices as they fall due, on the running event loop."""
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns whenever a run outlasts its interval
    slot = alerts.settings.slot_seconds

    async def publish_when_closed(span: Span, now: float) -> None:
        while await alerts.closed_until() <= now - slot and time.time() < now + min(slot - 1, CLOSING_TIMEOUT_SECONDS):
            await asyncio.sleep(CLOSING_TICK)
        await alerts.publish_slots(span, time.time())

    # By default APScheduler drops a run that is a second late.
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})

    def every(seconds: int, job: Job, early: int = 0) -> None:
        scheduler.add_job(
            _run, "interval", [job], seconds=seconds, start_date=_EPOCH + timedelta(seconds=seconds - early)
        )

    for span in Span:
        every(slot, partial(publish_when_closed, span))
        if slot > HELD_EVERY:
            every(HELD_EVERY, partial(publish_when_closed, span))
    every(CHECK_SECONDS, alerts.publish_breaking)
    for load in Load:
        every(AT_ONCE_EVERY, partial(alerts.publish_at_once, load), early=1)
    every(min(OUTAGES_EVERY, slot), alerts.publish_outages)
    if slot >= 2 * WARM_UP_SECONDS:
        every(slot, alerts.warm_caches, early=WARM_UP_SECONDS)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)


async def _run(job: Job) -> None:
    try:
        await job(time.time())
    except StoreError as error:
        log.error("%s", error)
    except asyncio.CancelledError:  # the process is stopping, which APScheduler would report as a fault
        pass

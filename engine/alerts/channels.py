"""Push to the channels of the settings, from `wiredesk collect` or the bot. One process does, and others wait."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from engine.alerts.channel_delivery import Channel, ChannelDelivery
from engine.alerts.channel_list import adopt
from engine.channels.sender import ChannelSender
from engine.collect.collector import TAKEOVER, Collector
from engine.errors import InputError, SettingsError
from engine.paths import database_path
from engine.settings import NamedChannel, Settings
from engine.store import channels
from engine.store.database import lock_for
from engine.store.destinations import Audience
from engine.store.thread import DatabaseThread

if TYPE_CHECKING:
    from engine.alerts.service import AlertService

LOCK_SECONDS = 0.1  # `status` holds the lock for an instant, to see whether anyone else does
STOP_SECONDS = 5.0  # for the sends that are under way at a stop; any that takes longer is left in doubt

log = logging.getLogger("wiredesk.alerts")


class Channels:
    """The channels of the settings. A mistake in an address is raised here, and not in the background."""

    def __init__(self, settings: Settings, path: Path | None = None) -> None:
        self._settings, self._path = settings, path or database_path()
        self._channels = [_ready(channel) for channel in settings.named_channels]
        self._lock = lock_for(self._path, channels.JOB)

    def run(self, collector: Collector) -> None:
        """Collect and push until the collector is stopped."""

        async def work() -> None:
            from engine.alerts.clock import running_clock
            from engine.alerts.service import AlertService

            async with AlertService.open(self._settings, self._path, takes_commands=False) as alerts:
                with running_clock(alerts):
                    async with self.served(alerts, on_crash=collector.stop):
                        await asyncio.to_thread(collector.run)

        if self._channels:
            asyncio.run(work())
        else:
            asyncio.run(self._set_all_aside())
            collector.run()

    def run_once(self, collector: Collector) -> bool:
        """Collect for one round, and send what is then due. False if the round was left to another collector."""

        async def work() -> bool:
            async with self._taken() as delivery:
                has_collected = await asyncio.to_thread(collector.run, once=True)
                if delivery and self._channels and not collector.is_stopping:
                    await self._push_once(delivery)
                return has_collected

        return asyncio.run(work())

    @asynccontextmanager
    async def served(self, alerts: "AlertService", on_crash: Callable[[], object]) -> AsyncIterator[None]:
        """Send in the background, as soon as no other process does. The caller runs the clock."""
        if not self._channels:
            await self._set_all_aside()
            yield
            return
        stop = asyncio.Event()
        serving = asyncio.create_task(self._serve(alerts, stop))
        serving.add_done_callback(lambda _: stop.is_set() or on_crash())
        try:
            yield
        finally:
            stop.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(serving, STOP_SECONDS)

    async def _serve(self, alerts: "AlertService", stop: asyncio.Event) -> None:
        is_waiting = False
        while not stop.is_set():
            async with self._taken(wait=0) as delivery:
                if delivery:
                    alerts.audience |= Audience.CHANNELS
                    await delivery.run(stop)
                    return
            if not is_waiting:
                log.info("Another process is sending to the channels; this one takes over when it stops.")
            is_waiting = True
            await asyncio.sleep(TAKEOVER)

    @asynccontextmanager
    async def _taken(self, wait: float = LOCK_SECONDS) -> AsyncIterator[ChannelDelivery | None]:
        """Hold the lock and put these channels in use. It gives None if another process has the lock."""
        try:
            held = self._lock.acquire(timeout=wait)
        except Timeout:
            held = None
        if not held:
            yield None
            return
        with held:
            async with DatabaseThread.plain(self._path) as db:
                chats = await db.write(adopt, self._settings.named_channels, time.time())
                yield ChannelDelivery(db, dict(zip(chats, self._channels, strict=True)))

    async def _set_all_aside(self) -> None:
        """Stop collecting for the channels that earlier settings had. The lock is left for a process that has some."""
        async with self._taken():
            pass

    async def _push_once(self, delivery: ChannelDelivery) -> None:
        from engine.alerts.schedule import Span
        from engine.alerts.service import AlertService

        async def publish_slots() -> None:
            for span in Span:
                await alerts.publish_slots(span, time.time())

        async def push(chat: int) -> None:
            await delivery.empty(chat)
            await publish_slots()  # none was written while an earlier one was waiting
            await delivery.empty(chat)

        new_thread = partial(ThreadPoolExecutor, 1)  # for one round, a process would only take longer to start
        async with AlertService.open(self._settings, self._path, new_thread, takes_commands=False) as alerts:
            alerts.audience = Audience.CHANNELS
            await publish_slots()
            await alerts.publish_breaking(time.time())
            await alerts.publish_outages(time.time())
            await asyncio.gather(*map(push, delivery.channels))


def _ready(channel: NamedChannel) -> Channel:
    try:
        return Channel(channel.name, channel.key, ChannelSender(channel.settings))
    except InputError as error:
        raise SettingsError(f"Cannot use {channel.name} of the settings: {error}") from None

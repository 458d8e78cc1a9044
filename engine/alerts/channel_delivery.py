"""Send the outbox's messages to the channels, and act on their answers."""

import asyncio
import logging
import math
import time
from collections.abc import Mapping
from typing import NamedTuple

from sqlite_utils import Database

from engine.alerts.channel_messages import render
from engine.alerts.delivery import Delivery
from engine.alerts.outbox import Outbox, OutboxMessage
from engine.channels.failures import NO_ANSWER, Failure, Outcome
from engine.channels.markup import Page
from engine.channels.sender import ChannelSender
from engine.notices import Unconfirmed
from engine.parallel import UnawaitedThreads
from engine.store import channels
from engine.store.destinations import Audience
from engine.store.thread import DatabaseThread

SLOW_SECONDS = 5.0  # a send that takes longer shows in `status`
MAX_SEND_SECONDS = 90.0  # an answer that trickles in never meets a socket's timeout
MAX_DOUBT_WAIT_SECONDS = 900.0  # between repeats, each of which may be arriving
REFUSALS = 5  # tries at a message that is refused, before it is skipped for the sake of those behind it

log = logging.getLogger("wiredesk.alerts")


class Channel(NamedTuple):
    """A channel that is ready to be sent to."""

    name: str
    key: str
    sender: ChannelSender


class ChannelDelivery(Delivery):
    """Sends the channels' messages, each on a thread of its own.

    Unlike Telegram, a channel cannot be asked whether it is up, and its readers cannot ask for what they missed. So a
    send in doubt is repeated until it is answered.
    """

    audience = Audience.CHANNELS

    def __init__(self, db: DatabaseThread[Database], by_chat: Mapping[int, Channel]) -> None:
        super().__init__(Outbox(db))
        self._db, self.channels = db, by_chat
        self._threads = UnawaitedThreads()
        self._faults: dict[str, Failure] = {}  # of each channel's last send, if it failed

    def name_of(self, chat: int) -> str:
        return self.channels[chat].name

    async def empty(self, chat: int) -> None:
        """Send one channel all that is waiting for it, unless it has failed.

        A message that is refused has all of its tries now, since the next start counts them afresh.
        """
        others = self.channels.keys() - {chat}
        while messages := await self._outbox.due(math.inf, others, 1, self.audience):
            if (fault := self._faults.get(self.channels[chat].key)) and not _can_be_skipped(messages[0], fault):
                return
            await self.deliver(messages[0])

    async def deliver(self, message: OutboxMessage) -> None:
        channel = self.channels[message.place.chat]
        pages = render(message.notice, channel.sender.markup)
        await self._outbox.sending(message)
        failure = await self._send(channel, pages[min(message.part, len(pages) - 1)])
        if failure and failure.outcome is not Outcome.PARTLY_SENT:
            await self._failed(channel, message, failure, len(pages))
            return
        await self._outbox.sent(message, len(pages))
        await self._db.write(channels.note_success, channel.key, time.time())
        if self._faults.pop(channel.key, None):
            log.info("%s is taking messages again.", channel.name)
        if failure:
            await self._note_loss(channel, failure.reason)

    async def _send(self, channel: Channel, page: Page) -> Failure | None:
        sending = asyncio.wrap_future(self._threads.submit(channel.sender.send, page))
        await asyncio.wait([sending], timeout=SLOW_SECONDS)
        if not sending.done() and channel.key not in self._faults:
            await self._db.write(channels.note_fault, channel.key, "it has not answered yet", time.time())
        try:
            return await asyncio.wait_for(sending, MAX_SEND_SECONDS - SLOW_SECONDS)
        except TimeoutError:
            return NO_ANSWER

    async def _failed(self, channel: Channel, message: OutboxMessage, failure: Failure, parts: int) -> None:
        now = time.time()
        if failure.outcome is Outcome.IN_DOUBT:
            await self._outbox.failed(message, now, in_doubt=True, longest_wait=MAX_DOUBT_WAIT_SECONDS)
        elif _can_be_skipped(message, failure) and message.failures + 1 >= REFUSALS:
            await self._outbox.give_up(message, parts)
            await self._note_loss(channel, "a message that it kept refusing was skipped")
        else:
            await self._outbox.failed(message, now)
        await self._db.write(channels.note_fault, channel.key, failure.reason, now)
        if self._faults.get(channel.key) != failure:
            log.warning("%s: %s. Its messages are kept.", channel.name, failure.reason)
        self._faults[channel.key] = failure

    async def _note_loss(self, channel: Channel, detail: str) -> None:
        log.warning("%s: %s.", channel.name, detail)
        await self._db.write(channels.note_loss, channel.key, detail, time.time())


def _can_be_skipped(message: OutboxMessage, failure: Failure) -> bool:
    """Whether the fault may be the message's own. The notice that one was skipped is never skipped itself."""
    return failure.outcome is Outcome.REFUSED and not isinstance(message.notice, Unconfirmed)

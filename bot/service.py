"""Put the bot together, and run it until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
import time
from contextlib import AsyncExitStack, suppress
from typing import Any

import httpx
from filelock import Timeout
from telegram import Bot, BotCommand, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.ext import Application
from telegram.request import HTTPXRequest

from bot.commands import COMMANDS
from bot.commands.people import invitation_link
from bot.delivery import TelegramDelivery
from bot.logs import start_logging
from bot.router import Router
from bot.sender import RateLimitedSender, flood_wait
from engine import Collector, Settings, SettingsError, WiredeskError
from engine.alerts.channels import Channels
from engine.alerts.clock import running_clock
from engine.alerts.service import AlertService
from engine.sources.connections import Transport, why_unreachable
from engine.store.destinations import Audience

TELEGRAM_TIMEOUT_SECONDS = 20  # seconds for Telegram to answer; giving up sooner would leave more sends in doubt
RETRY = 2.0  # seconds between tries at the lock, or at a Telegram that is down
TOKEN_CHECK = 60.0  # seconds; polling stops without a word when a token is revoked
REMINDER = 300.0  # seconds before a lasting fault is logged again
SWITCH_INTERVAL = 0.0005  # seconds for which a thread that ranks stories can keep a reply waiting, at each of its steps
COLLECT_EVERY = 200_000  # objects; posts hold no cycles, and a search through a busy slot's stops every thread
MAX_UPDATES = 10_000  # being handled at once; most of them only wait their turn in their own chat
UPDATES = [Update.MESSAGE, Update.CHANNEL_POST, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER]

log = logging.getLogger("wiredesk.bot")


def serve(settings: Settings, token: str) -> None:
    start_logging(token)
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.set_threshold(COLLECT_EVERY)
    asyncio.run((service := _Service(settings, token)).run())
    if service.has_crashed:
        raise WiredeskError(
            "Collecting or sending failed, so the bot has stopped rather than stay silent; start it again."
        )


class _Service:
    def __init__(self, settings: Settings, token: str) -> None:
        self._settings = settings
        self._stop = asyncio.Event()
        self.has_crashed = False
        self._complained: dict[str, float] = {}
        self._application: Application[Any, Any, Any, Any, Any, Any] = (
            Application.builder()
            .token(token)
            .base_url(f"{settings.telegram.api_url.rstrip('/')}/bot")
            .request(HTTPXRequest(read_timeout=TELEGRAM_TIMEOUT_SECONDS, httpx_kwargs={"transport": Transport()}))
            .get_updates_request(HTTPXRequest(httpx_kwargs={"transport": Transport()}))
            .concurrent_updates(MAX_UPDATES)
            .job_queue(None)
            .build()
        )

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, lambda *_: loop.call_soon_threadsafe(self._stop.set))
        collector, channels = Collector(None, self._settings), Channels(self._settings)
        async with AsyncExitStack() as stack:
            if not await self._take_outbox(stack):
                return
            alerts = await stack.enter_async_context(AlertService.open(self._settings))
            await alerts.access.load()
            stack.enter_context(running_clock(alerts))
            # The channels do not wait for Telegram, which may be down.
            await stack.enter_async_context(channels.served(alerts, on_crash=self._crash))
            collector.start(on_crash=lambda: loop.call_soon_threadsafe(self._crash))
            stack.push_async_callback(asyncio.to_thread, collector.stop)
            try:
                if await self._connect(stack):
                    await self._work(alerts, stack)
            except InvalidToken:
                raise SettingsError(
                    "Telegram does not accept the token; copy it again from @BotFather, and check telegram.api_url."
                ) from None

    def _crash(self) -> None:
        self.has_crashed = True
        self._stop.set()

    async def _take_outbox(self, stack: AsyncExitStack) -> bool:
        while not self._stop.is_set():
            with suppress(Timeout):
                stack.enter_context(AlertService.lock().acquire(timeout=0))
                return True
            self._complain("Another wiredesk-bot is using this database; this one takes over when it stops.")
            await self._pause(RETRY)
        return False

    async def _connect(self, stack: AsyncExitStack) -> bool:
        bot: Bot = self._application.bot
        while not self._stop.is_set():
            try:
                await bot.initialize()
                await bot.delete_webhook()
            except InvalidToken:
                raise
            except TelegramError as error:
                self._polling_failed(error)
                await self._pause(_wait_after(error, RETRY))
            else:
                await stack.enter_async_context(self._application)
                return True
        return False

    async def _work(self, alerts: AlertService, stack: AsyncExitStack) -> None:
        application, sender = self._application, RateLimitedSender(self._application.bot)
        assert application.updater
        Router(alerts, sender).attach(application)
        if not alerts.access.has_owner:
            link = invitation_link(sender.bot, await alerts.access.invite(time.time()))
            print(f"Open this link to become the bot's owner. It works once.\n{link}", flush=True)
        await application.start()
        stack.push_async_callback(application.stop)
        await application.updater.start_polling(allowed_updates=UPDATES, error_callback=self._polling_failed)
        stack.push_async_callback(application.updater.stop)
        delivery = asyncio.create_task(TelegramDelivery(alerts, sender).run(self._stop))
        delivery.add_done_callback(lambda _: self._stop.set())
        stack.callback(asyncio.create_task(self._set_menu(sender.bot)).cancel)
        alerts.audience |= Audience.CHATS
        log.info("@%s is running. Ctrl+C stops it.", sender.bot.username)
        try:
            await self._watch_token(sender.bot)
        finally:
            self._stop.set()
            await delivery

    async def _set_menu(self, bot: Bot) -> None:
        """Telegram allows this call only so often, and every command works without the menu."""
        while True:
            try:
                await bot.set_my_commands([BotCommand(c.name, c.purpose) for c in COMMANDS.values() if c.purpose])
                return
            except TelegramError as error:
                wait = _wait_after(error, REMINDER)
                log.warning("Telegram has not taken the menu of commands; it is sent again in %.0f s.", wait)
                await asyncio.sleep(wait)

    async def _watch_token(self, bot: Bot) -> None:
        while not await self._pause(TOKEN_CHECK):
            try:
                await bot.get_me()
            except InvalidToken:
                raise
            except TelegramError as error:
                self._polling_failed(error)

    async def _pause(self, seconds: float) -> bool:
        """Whether the bot was told to stop meanwhile."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stop.wait(), seconds)
        return self._stop.is_set()

    def _polling_failed(self, error: TelegramError) -> None:
        if isinstance(error, Conflict):
            self._complain("Another program is using this token and takes some of its commands; stop that one.")
        elif isinstance(error.__cause__, httpx.HTTPError):
            self._complain(f"Cannot reach Telegram: {why_unreachable(error.__cause__)}. Trying again.")
        else:
            self._complain(f"Cannot reach Telegram ({error.message[:100]}); trying again.")

    def _complain(self, message: str) -> None:
        if time.monotonic() >= self._complained.get(message, 0):
            self._complained[message] = time.monotonic() + REMINDER
            log.warning("%s", message)


def _wait_after(error: TelegramError, usual: float) -> float:
    return max(flood_wait(error), RETRY) if isinstance(error, RetryAfter) else usual

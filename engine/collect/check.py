"""Try every source, every channel and the bot's token, all at once and within a few seconds, whatever hangs.

Anything else that can be checked is one more `Trial` in `check`.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import httpx
from sqlite_utils import Database

from engine.channels.markup import Page
from engine.channels.sender import ChannelSender
from engine.checked import Checked, Verdict
from engine.collect.in_use import sources_in_use
from engine.collect.source_runner import open_source
from engine.errors import InputError, SettingsError, StoreError
from engine.formats import fields
from engine.parallel import UnawaitedThreads
from engine.settings import NamedChannel, Settings, TelegramSettings
from engine.sources.base import SourceError
from engine.sources.http import Client, new_pool
from engine.sources.registry import NamedSource
from engine.sources.trial import failure, try_source
from engine.status import State
from engine.store import sources
from engine.store.thread import DatabaseThread

CHECK_SECONDS = 8.0  # which leaves time to start and to print within ten
LEAST_SECONDS = 2.0  # a trial that would have less is not begun
PARSED_BYTES = 1_000_000  # of all feeds together; parsing hundreds whole would take longer than fetching them
LEAST_PARSED_BYTES = 3000  # of each
# A collector's turns are slower than these: with them, a few feeds that hang would use up the whole time.
AT_ONE_HOST = 10  # trials that have just begun...
TURN_SECONDS = 0.2  # ...and for how long one counts as that, so that those which hang hold up no others

T = TypeVar("T")


class Trial(NamedTuple):
    """One thing to try. `run` says what it found, or raises `SourceError`."""

    name: str
    host: str
    run: Callable[[], Awaitable[str]]


async def check(path: Path, settings: Settings, *, send: bool) -> list[Checked]:
    """A line for each source in use, each channel and the bot. Without `send`, nothing is spent or posted."""
    async with DatabaseThread.plain(path) as db, new_pool() as pool:
        in_use = await db.run(lambda db: sources_in_use(settings, db))
        none = Checked("Sources", Verdict.SKIPPED, "there are none; add one with `wiredesk sources add`")
        trials = source_trials(in_use, pool, db, send=send) or [none]
        trials += [_channel_trial(channel, send=send) for channel in settings.named_channels]
        return await run_trials([*trials, _bot_trial(settings.telegram, pool)])


def source_trials(
    listed: Sequence[NamedSource], pool: httpx.AsyncClient, db: DatabaseThread[Database], *, send: bool = False
) -> list[Trial | Checked]:
    async def run(named: NamedSource) -> str:
        source = await open_source(named, pool, db)
        try:
            return await try_source(source, max(PARSED_BYTES // len(listed), LEAST_PARSED_BYTES))
        finally:
            if source.client.not_before > time.time():
                await db.run(sources.hold_off, named.id, source.client.not_before)

    def trial(named: NamedSource) -> Trial | Checked:
        if why_off := named.settings.why_off:
            return Checked(named.name, Verdict.SKIPPED, f"it is off, because {why_off} in the settings")
        if named.settings.spending_cap is not None and not send:
            return Checked(named.name, Verdict.SKIPPED, "a trial costs money; `wiredesk check --send` makes one")
        return Trial(named.name, urlsplit(named.settings.address).netloc, partial(run, named))

    return list(map(trial, listed))


async def run_trials(trials: Sequence[Trial | Checked]) -> list[Checked]:
    """The outcome of each trial, in their order. A line that needs no trial is passed on."""
    deadline = time.monotonic() + CHECK_SECONDS
    turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(AT_ONE_HOST))

    async def in_turn(trial: Trial | Checked) -> Checked:
        if isinstance(trial, Checked):
            return trial
        async with turns[trial.host]:
            if deadline - time.monotonic() < LEAST_SECONDS:
                detail = "its host has more sources than can be tried at once; `wiredesk status` shows how it does"
                return Checked(trial.name, Verdict.SKIPPED, detail)
            outcome = asyncio.create_task(_outcome(trial, deadline))
            await asyncio.wait([outcome], timeout=TURN_SECONDS)
        return await outcome

    return await asyncio.gather(*map(in_turn, trials))


def run_promptly(work: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, where a host name whose look-up hangs holds up neither other hosts nor the end."""
    with asyncio.Runner() as runner:
        runner.get_loop().set_default_executor(UnawaitedThreads())
        return runner.run(work)


async def _outcome(trial: Trial, deadline: float) -> Checked:
    try:
        async with asyncio.timeout(seconds := deadline - time.monotonic()):
            return Checked(trial.name, Verdict.OK, await trial.run())
    except TimeoutError:
        return failure(trial.name, SourceError(State.UNREACHABLE, f"it did not answer within {seconds:.0f} s"))
    except StoreError:
        raise
    except Exception as error:
        return failure(trial.name, error if isinstance(error, SourceError) else SourceError.unforeseen(error))


def _channel_trial(channel: NamedChannel, *, send: bool) -> Trial | Checked:
    try:
        sender = ChannelSender(channel.settings)
    except InputError as error:
        return Checked(channel.name, Verdict.FAILED, str(error).rstrip("."))
    if not send:
        detail = f"its address is one for {sender.service}; `wiredesk check --send` posts a test message there"
        return Checked(channel.name, Verdict.SKIPPED, detail)

    async def run() -> str:
        words = sender.markup.text(f"Wiredesk will send the news of {', '.join(channel.settings.queries)} here.")
        if failed := await asyncio.to_thread(sender.send, Page("A test from Wiredesk", words)):
            raise SourceError(State.UNREACHABLE, failed.reason)
        return f"{sender.service} took a test message"

    return Trial(channel.name, channel.key, run)


def _bot_trial(telegram: TelegramSettings, pool: httpx.AsyncClient) -> Trial | Checked:
    name = "Telegram bot"
    if not telegram.given_token:
        return Checked(name, Verdict.SKIPPED, "there is no token; to use the bot, put one in WIREDESK_TELEGRAM_TOKEN")
    try:
        token = telegram.bot_token()
    except SettingsError as error:
        return Checked(name, Verdict.FAILED, str(error).replace("The Telegram", "the").rstrip("."))

    async def run() -> str:
        try:
            reply = await Client(pool, [token]).request("POST", f"{telegram.api_url.rstrip('/')}/bot{token}/getMe")
        except SourceError as error:
            if error.status not in (401, 404):
                raise
            raise SourceError(
                State.BLOCKED, "Telegram does not accept the token; copy it again from @BotFather"
            ) from None
        if not (username := fields.name(fields.inner(reply.json(dict), "result", "username"))):
            raise SourceError(State.BROKEN, "its reply is not Telegram's; check telegram.api_url in the settings")
        return f"the token is that of @{username}"

    return Trial(name, urlsplit(telegram.api_url).netloc, run)

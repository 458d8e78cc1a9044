"""Keep the desk up to date with the database, whichever process is collecting into it."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from engine import WiredeskError
from engine.browse.browser import Browser
from tui.app.context import AppContext
from tui.app.status import StatusLine

PULSE = 1.0  # seconds between looks at the database
STATUS_PULSE = 3.0
PAUSE_FACTOR = 4  # times as long as a part took to catch up, so that it never has more than a fifth of a core

CatchUp = Callable[[], Awaitable[None]]


async def follow(context: AppContext, status: StatusLine, stamp: object, *parts: CatchUp) -> None:
    """Each part at its own pace, so that a long story holds up no news. `stamp` is from before the first page."""
    await asyncio.gather(
        _follow_sources(context, status), *(_follow_posts(context, status, stamp, part) for part in parts)
    )


async def _follow_posts(context: AppContext, status: StatusLine, seen: object, catch_up: CatchUp) -> None:
    pause = PULSE
    while True:
        await asyncio.sleep(pause)
        began = time.monotonic()
        try:
            if (stamp := await context.quick.read(Browser.stamp)) != seen:
                await catch_up()
                seen = stamp
        except WiredeskError as error:
            status.report(error)
        pause = max(PULSE, PAUSE_FACTOR * (time.monotonic() - began))


async def _follow_sources(context: AppContext, status: StatusLine) -> None:
    while True:
        try:
            if context.ui_state.last_looked != context.idle.last_active:
                await context.remember()
            await status.check()
        except WiredeskError as error:
            status.report(error)
        await asyncio.sleep(STATUS_PULSE)

"""Draw the demo for the README: `python -m tui.app.screenshot docs/screenshot.svg`."""

import asyncio
import re
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import Period
from tui.app.app import WiredeskApp
from tui.app.context import AppContext
from tui.app.launch import SAMPLE, demo_settings

SIZE = (150, 48)
SHOWN = Period(datetime(2026, 3, 9, 9, tzinfo=UTC))  # as for a reader who last looked at nine

_WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # looking at the picture should fetch nothing


async def draw(database: Path) -> str:
    app = WiredeskApp(AppContext(database, demo_settings(), SAMPLE))
    async with app.run_test(size=SIZE) as pilot:

        async def finish_work() -> None:
            await pilot.pause()
            while any(not worker.is_finished for worker in app.workers):
                await pilot.pause()

        await finish_work()
        if app.desk:
            await app.desk.move(lambda _, here: here.during(SHOWN))
        await finish_work()
        await pilot.pause()
        return _WEB_FONT.sub("", app.export_screenshot())


def main(file: Path) -> None:
    with TemporaryDirectory() as folder:
        file.write_text(asyncio.run(draw(Path(folder, "demo.db"))), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

import asyncio
from datetime import UTC, datetime

import pytest

from engine import InputError, Settings, Status, StoreError, Wire
from engine.collect.collector import JOB
from engine.sources.replay import ReplaySettings
from engine.status import SourceStatus, State
from engine.store.database import lock_for
from tests.builders import post, write_lines
from tests.engine.browse.news import FIRE, QUAKE, STRIKE, arrive, story, withdraw
from tests.tui.app.driving import opened_on
from tui.app.context import Archive
from tui.app.dialogs import DEMO
from tui.app.status import health

pytestmark = pytest.mark.anyio


async def test_following_another_collector_moves_nothing_and_a_surge_rings(path, monkeypatch):
    strike = story(STRIKE, shares=3, source="replay")
    arrive(path, story(FIRE, shares=5, source="replay") + strike)
    with lock_for(path, JOB):
        async with opened_on(path, Settings(sources=(), watch=("dunmere",)), size=(130, 16)) as user:
            rings = []
            monkeypatch.setattr(user.app, "bell", lambda: rings.append(1))
            await user.press("B", "j")
            await user.settled()
            place = user.stories.entry.id, user.stories.cursor, user.stories.top
            await asyncio.to_thread(arrive, path, story(QUAKE, shares=30, source="replay"))
            await user.see(f"dunmere · n opens · {QUAKE[0]}", "1 new story", "r puts them in order")
            assert QUAKE[0] not in user.notices
            assert (user.stories.entry.id, user.stories.cursor, user.stories.top) == place
            assert (user.headlines, rings) == ([FIRE[0], STRIKE[0], QUAKE[0]], [1])
            await user.press("r")
            assert (user.headlines[0], user.stories.entry.id) == (QUAKE[0], place[0])
            await asyncio.to_thread(withdraw, path, strike[0])
            await user.until(lambda: "48 hours" not in user.screen)
            await user.press("n")
            await user.until(lambda: user.headlines == [QUAKE[0]])


async def test_the_first_run_asks_what_to_watch_and_only_then_collects(path, tmp_path):
    replay = ReplaySettings(path=str(write_lines(tmp_path / "day.jsonl", story(FIRE))), speed=1000)
    async with opened_on(path, Settings(sources=(replay,)), settle=False) as user:
        await user.see("What would you like to watch?")
        with Wire(path) as wire:
            assert wire.closed_until() is None
        await user.answer(None, "mill")
        await user.see("Firefighters are tackling", "Live · ● ", "7 posts")
        assert str(user.desk.scope.query) == "mill"
    with Wire(path) as wire:
        assert (wire.watching(), wire.status().collecting) == (["mill"], False)


async def test_the_first_run_offers_the_demo_and_an_empty_desk_says_what_to_do(path):
    async with opened_on(path, size=(80, 24), settle=False) as user:
        await user.see("sample day")
        await user.press("f2")
        await user.until(lambda: user.app.return_value == DEMO)
    async with opened_on(path, settle=False) as user:
        await user.see("Welcome")
        await user.press("escape")
        await user.see("No stories yet", "a adds a beat", "No sources")
        await user.press(*"jkGgfvopyuRrmM[]203nw", "space", "enter", "escape", "!")
        await user.see("0 posts stored")


async def test_an_archive_tells_its_range_and_its_rejected_records(path, tmp_path):
    file = write_lines(tmp_path / "export.jsonl", [*story(FIRE), "{broken", *story(STRIKE, 3000)])
    async with opened_on(path, archive=Archive("export.jsonl", (file,))) as user:
        await user.see("Mon 9 Mar 2026 12:00–Wed 11 Mar 2026 14:15 UTC", "1 record rejected", "13 posts")
        assert user.headlines == [FIRE[0], STRIKE[0]]
        await user.press("!")
        await user.see("line 8")


async def test_posts_without_a_time_can_be_browsed(path, tmp_path):
    file = write_lines(tmp_path / "plain.jsonl", [post(text, created_at=None) for text in FIRE])
    async with opened_on(path, archive=Archive("plain.jsonl", (file,))) as user:
        await user.press("]")
        await user.see("All time", "paper mill", "No later posts")
        await user.press("f")
        await user.see("None of these posts has a time")


@pytest.mark.parametrize("error", [InputError, StoreError])
async def test_what_cannot_be_opened_ends_the_app_with_the_reason(path, tmp_path, error):
    archive = Archive("missing", (tmp_path / "missing.jsonl",)) if error is InputError else None
    if not archive:
        path.write_text("These are not the bytes of a database, though there are enough of them.")
    async with opened_on(path, archive=archive, settle=False) as user:
        await user.until(lambda: user.app.return_value)
    assert isinstance(user.app.return_value, error)


@pytest.mark.parametrize(
    ("states", "width", "expected"),
    [
        ((State.OK, State.RATE_LIMITED), 160, "Live · ● feed 0 · ✕ feed 1 rate limited · 5 posts"),
        ((State.OK, State.OK, State.BLOCKED), 40, "Live · ●●✕ · ✕ feed 2 blocked"),
        ((State.UNREACHABLE, State.OFF), 160, "Offline · no source answers; trying again"),
    ],
)
def test_the_status_line_tells_each_sources_health(states, width, expected):
    sources = tuple(SourceStatus(f"feed {n}", "rss", state, None, None, None, 0, ()) for n, state in enumerate(states))
    assert health(Status(True, (), 5, datetime.now(UTC), sources), width, str).plain.startswith(expected)

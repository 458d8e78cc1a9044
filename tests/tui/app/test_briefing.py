from contextlib import closing

import pytest

from engine import SAMPLE_DAY, Desk, Settings, ids
from engine.browse.browser import Browser
from engine.store.marks import Mark
from tests.engine.browse.news import FIRE, store, story, withdraw
from tests.tui.app.driving import opened_on
from tui.app import briefing

pytestmark = [pytest.mark.anyio, pytest.mark.slow]


async def go_to(user, words):
    rows = user.app.screen.rows
    rows.move_to(next(n for n, row in enumerate(rows.items) if words in row.line.text))


async def test_a_reporter_drops_and_adds_a_line_writes_a_note_and_saves_a_page(path, tmp_path):
    with Desk.open(path) as desk, closing(Browser.open(path, Settings())) as browser:
        desk.import_files([SAMPLE_DAY])
        browser.marks.set_story(Mark.STAR, ids.parse_id(next(desk.stories("ferry", slot="all")).id), True)
    async with opened_on(path) as user:
        await user.press("b")
        await user.see("What we know now", "[x] Transport minister")
        await go_to(user, "Transport minister")
        await user.press("space", "a")
        await user.see("[ ] Transport minister", "[ ] Divers")
        await go_to(user, "Divers")
        await user.press("space")
        await user.answer("n", "Ask [b]Ilsa[/b] <first>")
        await user.see("note: Ask [b]Ilsa[/b] <first>")
    async with opened_on(path) as user:
        await user.press("b")
        await user.see("[x] Divers", "Ask [b]Ilsa")
        await user.answer("e", str(tmp_path / "desk.html"))
        await user.see("Briefing saved")
    page = (tmp_path / "desk.html").read_text("utf-8")
    assert "Divers" in page and "&lt;first&gt;" in page and "Transport minister" not in page


async def test_a_deleted_post_leaves_the_open_briefing(path, monkeypatch):
    monkeypatch.setattr(briefing, "CHECK_SECONDS", 0.05)
    store(path, posts := story(FIRE))
    async with opened_on(path) as user:
        await user.press("b")
        await user.see("star some")
        await user.press("space", "n", "a", "escape", "space", "b")
        await user.see("Story 1")
        await user.press("a")
        await user.see("river road")
        withdraw(path, posts[1])
        await user.until(lambda: "river road" not in user.screen and "Story 1" in user.screen)

import time

import pytest
from rich.cells import cell_len

from engine import Settings, Wire
from tests.builders import at, post, reposts, write_lines
from tests.engine.browse.news import FIRE, QUAKE, STRIKE, store, story
from tests.tui.app.driving import demo, opened_on
from tui.app import desktop
from tui.app.context import Archive
from tui.formatting import citation

pytestmark = pytest.mark.anyio


@pytest.fixture
def news(path):
    fire = story(FIRE, shares=12, url="https://town.example/fire", pictures=("https://town.example/fire.jpg",))
    store(path, fire + story(STRIKE, shares=8) + story(QUAKE))
    return path


async def test_read_star_mute_and_theme_outlast_the_app(news):
    async with opened_on(news) as user:
        await user.see("3 unread")
        await user.press("space", "j", "m", "B")
        user.app.theme = "nord"
    async with opened_on(news) as user:
        assert user.headlines == [FIRE[0], QUAKE[0]]
        assert [(e.starred, e.unread) for e in user.stories.entries] == [(True, False), (False, True)]
        assert (user.app.theme, user.app.context.ui_state.bell) == ("nord", True)
        await user.press("U")
        await user.see("Story   Tolven Rail")
        await user.press("enter", "escape")
        await user.until(lambda: STRIKE[0] in user.headlines)
        await user.press("M")
        await user.until(lambda: FIRE[0] not in user.headlines and len(user.posts.items) == 2)
        await user.press("3")
        await user.see("Since ", "No story in this period")


async def test_a_story_marked_unread_stays_so_when_it_is_left(news):
    async with opened_on(news) as user:
        await user.press("j", "u", "j")
        await user.until(lambda: [entry.unread for entry in user.stories.entries] == [False, True, False])
        await user.press("k")
        await user.until(lambda: not user.stories.entry.unread)


async def test_beats_are_added_counted_and_removed(news):
    async with opened_on(news, Settings(watch=("mill",), sources=())) as user:
        await user.answer("a", "-rail")
        await user.see("too wide to collect")
        await user.answer(None, "rail, earthquake")
        await user.until(lambda: user.headlines == [STRIKE[0], QUAKE[0]])
        await user.settled()
        beats = user.desk.beats
        await user.until(lambda: [beats.counts.get(beat) for beat in beats.items] == [3, 0, 1, 2])
        await user.press("R")
        await user.until(lambda: [beats.counts.get(beat) for beat in beats.items] == [1, 0, 1, 0])
        await user.press("h", "x")
        await user.until(lambda: len(user.headlines) == 3)
        await user.press("G", "x")
        await user.see("watched in the settings")
    with Wire(news) as wire:
        assert wire.watching() == []


async def test_the_briefing_is_copied_and_saved_but_overwrites_nothing(news, tmp_path):
    (taken := tmp_path / "notes.md").write_text("mine")
    async with opened_on(news) as user:
        await user.press("Y")
        await user.see("star some")
        await user.press("space", "Y")
        await user.see("Briefing copied")
        assert FIRE[0] in user.app.clipboard and "https://town.example/fire" in user.app.clipboard
        assert STRIKE[0] not in user.app.clipboard
        await user.answer("e", str(taken))
        await user.see("already")
        await user.answer(None, str(tmp_path / "briefing.md"))
        await user.see("Briefing saved")
        assert ((tmp_path / "briefing.md").read_text("utf-8"), taken.read_text()) == (user.app.clipboard, "mine")
        await user.settled()
        await user.press("h", "j")
        await user.until(lambda: user.headlines == [FIRE[0]])


async def test_links_pictures_and_citations(news, opened):
    async with opened_on(news) as user:
        await user.press("o")
        await user.until(lambda: opened)
        await user.press("p", "y")
        await user.until(lambda: len(opened) == 2 and user.app.clipboard)
        handle = user.stories.post.author.handle
        assert user.app.clipboard == f"“{FIRE[0]}” — @{handle}, Mon 9 Mar 2026 12:00:00 UTC, https://town.example/fire"
        await user.press("j", "o")
        await user.see("without a link")
        for address in ("file:///notes.txt", "javascript:void(0)", "--new-window"):
            await desktop.open_link(user.stories, address)
        assert opened == ["https://town.example/fire", "https://town.example/fire.jpg"]


def test_a_citation_has_the_local_zone_and_credits_the_writer(monkeypatch):
    with monkeypatch.context() as abroad:
        abroad.setenv("TZ", "EST5")
        time.tzset()
        cited = citation(post("RT @ann: Fog", by="bob"))
        ancient = citation(post("Fog", by="bob", created_at=at(0).replace(1, 1, 1, 0)))
    time.tzset()
    assert cited == "“Fog” — @ann via @bob, Mon 9 Mar 2026 07:00:00 EST (UTC-05:00)"
    assert "1 Jan" in ancient


async def test_post_text_stays_text_and_wide_characters_align(path):
    text = (
        "Police say [bold red]the[/] [@click=app.quit]mill[/] \x1b[2J\x9b31m\u202e 地震が発生 🔥🔥 has closed [/x] $5"
    )
    lead = post(text, by="[b]ann\x1b]0;x\x07", observed_at=at(600))
    store(path, [lead, *reposts(lead, 5)])
    async with opened_on(path, search="mill") as user:
        await user.see("[bold red]the[/]", "[@click=app.quit]mill[/]", "地震が発生", "🔥🔥", "@[b]ann", "⚠ backdated")
        await user.press("l", "y", "enter")
        await user.see("Observed", "Citation copied")
        for screen in user.app.screen_stack[1:]:
            lines = [strip.text for strip in screen._compositor.render_strips()]
            assert {cell_len(line) for line in lines} == {160}
            assert not set("".join(lines) + user.notices + user.app.clipboard) & set("\x1b\x9b\x07\u202e")


async def test_only_the_rows_in_view_are_drawn(path, monkeypatch):
    async with demo(path) as user:
        posts, drawn = user.posts, []
        draw, fold = posts.draw, posts.items[0]
        monkeypatch.setattr(posts, "draw", lambda item: drawn.append(item) or draw(item))
        posts.show([fold._replace(copies=n) for n in range(50_000)])
        await user.press("l", "l", "G")
        await user.see("+49,999 copies")
        await user.press("pageup", "g")
        await user.see("+1 copy")
        assert len(drawn) < 200


async def test_an_archives_stars_and_mutes_are_there_when_it_is_opened_again(tmp_path):
    file = write_lines(tmp_path / "posts.jsonl", story(FIRE, shares=12) + story(STRIKE, shares=8) + story(QUAKE))
    async with opened_on(tmp_path / "first.db", archive=Archive("Posts", (file,))) as user:
        await user.press("space", "j", "m")
        await user.until(lambda: len(user.headlines) == 2)
    async with opened_on(tmp_path / "second.db", archive=Archive("Posts", (file,))) as user:
        assert [(entry.story.headline.text, entry.starred) for entry in user.stories.entries] == [
            (FIRE[0], True),
            (QUAKE[0], False),
        ]

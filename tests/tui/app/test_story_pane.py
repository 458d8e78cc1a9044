import asyncio
from datetime import date

import pytest
from msgspec.structs import replace

from engine import Author, Settings
from engine.browse.browser import LARGE_STORY
from engine.collect.collector import JOB
from engine.store.database import lock_for
from tests.builders import at, post
from tests.engine.browse.news import FIRE, QUAKE, arrive, store, story
from tests.engine.browse.test_story_now import RISEN, TOLL
from tests.tui.app.driving import opened_on
from tui.app import story_pane
from tui.formatting import account_age

pytestmark = pytest.mark.anyio


async def test_an_old_slots_story_leads_with_the_toll_that_stands_and_fills_the_screen(path):
    store(path, story(TOLL, shares=30, followers=200_000) + story(RISEN, 40, followers=200_000))
    async with opened_on(path, size=(120, 36)) as user:
        await user.answer("t", "12:05")
        await user.see("12:00–12:15", "Its headline in the list has since been overtaken.", "Since overtaken: ")
        await user.press("z")
        await user.until(lambda: "Beats" not in user.screen and "by rank" not in user.screen)
        assert any(text in user.screen.split("\n")[2] for text in RISEN)
        await user.press("l")
        await user.until(lambda: "by rank" in user.screen and "What we know now" not in user.screen)
        await user.press("escape")
        await user.see("Beats", "What we know now", "by rank")


async def test_the_post_view_helps_to_judge_a_source_and_one_key_trusts_it(path):
    ann = Author("ann", 40, bio="[b]Harbour[/b] \x1b[31mreporter", location="Orsk", joined=date(2026, 3, 3))
    store(path, [replace(post(FIRE[0]), author=ann)])
    async with opened_on(path, size=(80, 24)) as user:
        await user.press("l", "l", "enter")
        await user.see("[b]Harbour[/b]", "Orsk · its own word", "3 Mar 2026, 6 days before this post", "Standing  none")
        assert "\x1b" not in user.screen
        await user.press("+")
        await user.see("@ann is trusted", "Standing  trusted")
        await user.press("escape")
        await user.see("@ann · ★ trusted")
        await user.press("+")
        await user.see("@ann is no longer trusted")
        await user.until(lambda: "★ trusted" not in user.screen)


async def test_a_storys_other_languages_are_a_key_away(path):
    french = "Un séisme de magnitude 6.1 a frappé l'île de Dunmere, selon les autorités"
    store(path, [*story(QUAKE), post(french, 1, lang="fr")])
    async with opened_on(path, Settings(sources=(), language="en")) as user:
        await user.see("also in fr (L shows)")
        await user.press("L")
        await user.see("In other languages", f"fr  {french}")


async def test_breaking_notices_come_one_at_a_time_and_cover_nothing(path):
    arrive(path, story(FIRE, source="replay"))
    crash = ("A train has derailed at Tolven station, police say", "Police report a train derailed at Tolven station")
    with lock_for(path, JOB):
        async with opened_on(path, Settings(sources=(), watch=("dunmere", "tolven")), size=(80, 24)) as user:
            await user.press("z")
            for texts, sign in [(QUAKE, "· dunmere · n opens"), (crash, "(+1) · tolven · n opens")]:
                await asyncio.to_thread(arrive, path, story(texts, shares=30, source="replay"))
                await user.see(sign)
            lines = user.screen.split("\n")
            assert ("BREAKING" in lines[1], "Story" in lines[2], "posts" in lines[-2]) == (True, True, True)
            assert (user.screen.count("BREAKING"), user.notices) == (1, "")
            await user.press("n")
            await user.see("· dunmere · n opens", "derailed")


@pytest.mark.parametrize(
    ("joined", "age"),
    [
        (date(2026, 3, 9), "9 Mar 2026, the day of this post"),
        (date(2025, 12, 1), "1 Dec 2025, 3 months before this post"),
        (date(2019, 1, 1), "1 Jan 2019, 7 years before this post"),
        (date(2027, 1, 1), "1 Jan 2027"),
    ],
)
def test_an_accounts_age_is_that_when_it_posted(joined, age):
    assert account_age(joined, at(0)) == age


async def test_a_large_storys_top_line_shows_before_the_rest_is_read(path, monkeypatch):
    store(path, story(FIRE, shares=LARGE_STORY))
    monkeypatch.setattr(story_pane, "LINGER", 600)
    async with opened_on(path, size=(160, 40), settle=False) as user:
        await user.see("Reading the whole story…", "reading on…", "first seen")


async def test_a_large_story_opened_by_its_id_is_then_read_whole(path):
    store(path, story(FIRE, shares=LARGE_STORY) + story(QUAKE, shares=2 * LARGE_STORY))
    async with opened_on(path, size=(160, 40)) as user:
        await user.see("602 posts · by rank")
        stories = user.app.desk.stories
        await user.answer("/", stories.list.entries[1].id)
        await user.see("303 posts · by rank", "Keywords")
        assert (len(stories.list.entries), stories.pane.posts.cursor) == (1, 0)

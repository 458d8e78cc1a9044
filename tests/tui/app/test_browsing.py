import os
from contextlib import closing
from pathlib import Path

import pytest
from textual import events
from textual.keys import format_key

from engine import Query
from engine.browse.posts import Order
from engine.collect.wire import USER
from engine.store import sources
from engine.store.store import Store
from tests.engine.browse.news import FIRE, store, story
from tests.tui.app.driving import demo, opened_on
from tui.app.app import WiredeskApp
from tui.app.beats import BeatList
from tui.app.main_screen import MainScreen
from tui.app.post_rows import PostRows
from tui.app.stories import Stories

pytestmark = pytest.mark.anyio

SNAPSHOTS = Path(__file__).with_name("snapshots")


async def test_stepping_and_jumping_through_time(path):
    async with demo(path) as user:
        await user.see("Mon 9 Mar 2026 06:45–20:00 UTC", "525 posts", "invented")
        assert "ferry" in user.headlines[0]
        await user.press("]", "]", "]")
        await user.see("08:00–08:15 UTC", "Marrow Star hits the", "● new")
        await user.press("[", "[", "[")
        await user.see("06:45–07:00 UTC", "Dense fog", "No earlier posts")
        await user.answer("t", "teatime")
        await user.see("is not a date and time")
        await user.answer(None, "8:50")
        await user.see("08:45–09:00 UTC", "1• Police deny")
        await user.answer("t", "16:00")
        await user.see("No story in this period")
        await user.press("1")
        await user.see("Latest hour", "Kesh Rovers")
        await user.pilot.click("VolumeChart", offset=(1, 1))
        await user.see("06:45–07:00 UTC")


async def test_a_story_has_what_we_know_its_facts_and_folded_posts(path):
    async with demo(path) as user:
        await user.see("What we know now", "Denial: Police deny", "Newest, ", "73k followers", "+52 copies")
        times = [fact.line.lead.created_at for fact in user.desk.stories.pane.told.facts]
        assert len(times) > 5 and times == sorted(times, reverse=True)
        await user.press("f")
        await user.see("earliest we collected", "oldest first")
        assert user.app.focused is user.posts
        assert user.posts.post.created_at == min(post.created_at for post in user.posts.story_posts.posts)
        await user.press("v")
        assert user.posts.order is Order.NEWEST
        await user.press("G")
        await user.see("earliest we collected")
        await user.press("enter")
        await user.see("Claimed", "Reach")


async def test_search_finds_posts_and_stories_and_escape_returns(path):
    async with demo(path) as user:
        everything = user.headlines
        await user.answer("/", '"unclosed')
        await user.see("never closed")
        await user.answer(None, "libraries -keep")
        await user.see("Search: libraries -keep", "All matching posts")
        await user.settled()
        assert len(user.headlines) == 1 and "libraries" in user.headlines[0]
        assert user.posts.items and all(Query.parse("libraries -keep").matches(f.post) for f in user.posts.items)
        await user.press("escape")
        await user.until(lambda: user.headlines == everything)
        wanted = user.stories.entries[3]
        await user.answer("/", wanted.id.upper())
        await user.until(lambda: [entry.id for entry in user.stories.items] == [wanted.id])


async def test_a_keyphrase_searches_and_both_papers_methods_switch_on(path):
    async with demo(path) as user:
        await user.press("s")
        await user.see("Summary · coverage", "██████████ ", "#KeshFerry")
        await user.press("w")
        await user.until(lambda: user.app.screen.summary.method == "layered" and user.app.screen.phrases.items)
        phrase = user.app.screen.phrases.current.text
        await user.press("enter")
        await user.see(f"Search: {phrase}", "All matching posts")
        await user.answer("S", "#KeshWeather")
        await user.see("Keyphrases", "Dense fog")
        await user.press("escape", "escape")
        await user.until(lambda: user.desk.before_search is None)
        await user.press("w")
        await user.see("Stories by twibing")
        await user.settled()
        assert all(entry.story.posts for entry in user.stories.entries)


def test_the_manual_names_every_command_key():
    manual = (Path(__file__).parents[3] / "docs" / "terminal.md").read_text("utf-8")
    owners = MainScreen, Stories, PostRows, BeatList, WiredeskApp
    keys = {format_key(binding.key.split(",")[0]) for owner in owners for binding in owner.BINDINGS}
    assert {key for key in keys if len(key) == 1 and f"`{key}`" not in manual} == {"←", "→"}  # named as the arrows
    assert len(keys) > 30


async def test_mouse_help_and_palette(path):
    async with demo(path) as user:
        await user.click(" 2•")
        await user.until(
            lambda: user.stories.cursor == 1 and user.desk.stories.pane.subject.key == user.stories.entry.key
        )
        posts = user.posts
        await user.press("k")
        await user.until(lambda: len(posts.items) > 10)
        posts.post_message(events.MouseScrollDown(posts, 2, 2, 0, 1, 0, False, False, False))
        await user.until(lambda: posts.top == 1)
        await user.press("l", "G")
        await user.see("Keywords", "Kesh · ")
        await user.click("Kesh · ")
        await user.see("Search: Kesh")
        await user.press("escape")
        await user.until(lambda: user.desk.before_search is None)
        await user.press("?")
        await user.see("Since I last looked", "Who posted it first?")
        await user.press("escape")
        await user.settled()
        commands = {command.title: command for command in user.app.get_system_commands(user.desk)}
        await commands["The slot after"].callback()
        await user.see("06:45–07:00 UTC")
        await user.press("ctrl+p")
        await user.see("Add a beat to watch", "Key: a")


async def test_a_small_terminal_shows_the_lists_and_then_the_story(path):
    async with demo(path, size=(80, 24)) as user:
        await user.press("]", "]", "]")
        await user.see("08:00–08:15", "hits the breakwater")
        await matches_snapshot(user, "lists")
        await user.press("enter")
        await user.see("What we know now")
        assert "Beats" not in user.screen
        await user.press("l")
        await user.see("by rank", "+52 copies")
        await user.press("escape")
        await user.see("Beats")
        assert "unread" not in user.screen


async def test_the_desk_on_a_large_terminal(path):
    async with demo(path) as user:
        await user.answer("t", "9:05")
        await user.see("09:00–09:15")
        await user.settled()
        await user.press("j")
        await user.settled()
        await matches_snapshot(user, "desk")


async def matches_snapshot(user, name):
    """The screen's text without the footer, which is Textual's. UPDATE_SNAPSHOTS=1 writes it anew."""

    def shown():
        return user.screen.rpartition("\n")[0] + "\n"

    file = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        await user.pilot.pause(1)
        file.write_text(shown(), "utf-8")
    await user.until(lambda: shown() == file.read_text("utf-8"))


async def test_a_watched_query_that_can_no_longer_be_read_stops_no_other_beat(path):
    store(path, story(FIRE))
    with closing(Store(path)) as opened:
        sources.add_watch(opened.db, USER, '"storm')
    async with opened_on(path, settle=False) as user:
        await user.until(lambda: user.notices or (user.desk and user.headlines))
        assert not user.notices

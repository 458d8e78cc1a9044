import sqlite3
from contextlib import closing

import pytest

from engine import Query
from engine.sources.feeds import FeedSettings
from engine.sources.registry import DEFAULT_SOURCES
from engine.times import DAY, HOUR
from engine.watchlist import Watchlist
from tests.bot.running import RunningBot
from tests.servers.feeds import GoogleNewsServer
from tests.servers.loopback import eventually

TITLE = "Council closes three libraries in Tolven"


@pytest.fixture
def google(room):
    return room.add("rss", GoogleNewsServer(), GoogleNewsServer.SEARCH)


def live(room):
    return {post.text for post in room.posts() if post.by_arrival}


def test_poll_is_narrow_and_look_up_is_wide(room, google):
    for number in range(100):
        google.post(f"Ferry history, part {number}", age=30 * DAY)
    google.post("Ferry runs aground", age=60)
    room.watch("ferry")
    room.once()
    assert room.texts() == ["Ferry runs aground"]
    assert room.fetch("ferry")[0].posts == 100
    assert google.searches == ["ferry when:6h", "ferry"]


def test_crowded_search_is_narrowed_to_its_last_hour(room, google):
    for number in range(100):
        google.post(f"Ferry comment {number}", age=3 * HOUR)
    google.post("Ferry runs aground", age=60)
    room.watch("ferry")
    room.once()
    room.once()
    assert live(room) == {"Ferry runs aground"}
    assert google.searches == ["ferry when:6h", "ferry when:1h", "ferry when:1h"]


def test_poll_reaches_back_to_the_last_one(room, google):
    room.watch("ferry")
    room.once()
    with closing(sqlite3.connect(room.path)) as db, db:
        db.execute("UPDATE sources SET cursor = json_set(cursor, '$.ferry.polled', last_success - 19.5 * 3600)")
    google.post("Ferry runs aground", age=15 * HOUR)
    room.once()
    assert (google.searches[-1], room.texts(), live(room)) == ("ferry when:20h", ["Ferry runs aground"], set())


def test_window_in_the_address_is_kept(room):
    google = room.add("rss", GoogleNewsServer(), "/rss/search?q={query}+when%3A2h")
    room.watch("ferry")
    room.once()
    assert google.searches == ["ferry when:2h"]


@pytest.mark.parametrize(
    ("query", "belongs"),
    [
        ("budget cuts", True),
        ("CUTS Budget", True),
        ("budget cuts lang:en from:ledger.example -tram", True),
        ("tram, budget cuts", True),
        ("budget cuts lang:fr", False),
        ("budget cuts -libraries", False),
        ("budget cuts tram", False),
        ("budget", False),
        ("bud*", False),
        ("found*", False),
    ],
)
def test_entry_belongs_to_the_query_that_fetched_it_and_gives_away_no_part_of_it(room, google, query, belongs):
    google.post(TITLE, "after budget cuts")
    room.watch("budget cuts")
    room.once()
    [post], parsed = room.posts(), Query.parse(query)
    assert (bool(room.posts(query)), parsed.matches(post), Watchlist([parsed]).matches(post)) == (belongs,) * 3


@pytest.mark.parametrize(
    ("query", "belongs"), [("#IceRink", True), ('"ice rink"', True), ('"ICE"', False), ("@ice", False)]
)
def test_search_vouches_for_no_capitals_or_accounts(room, google, query, belongs):
    google.post(TITLE, "and the ice rink")
    assert room.fetch(query)[0].posts == len(room.posts(query)) == belongs


def test_entry_keeps_every_query_that_fetched_it(room, google):
    google.post(TITLE, "budget mayor protest reading")
    room.fetch("budget")
    room.watch("mayor", "protest")
    room.once()
    room.fetch("reading")
    room.once()
    assert [room.texts(query) for query in ("budget", "mayor", "protest", "reading")] == [[TITLE]] * 4
    assert [story.headline.text for story in room.stories("protest")] == [TITLE]


def test_query_is_in_no_output(room, google, wiredesk):
    google.post(TITLE, "says whistleblower")
    room.watch("whistleblower")
    room.once()
    for command in (["search"], ["stories"], ["summarize", "--no-fetch"], ["timeline"]):
        for form in ("json", "csv", "markdown"):
            shown = wiredesk(*command, "--format", form).out
            assert "whistleblower" not in shown and room.posts()[0].found_by[0] not in shown
            assert "libraries" in shown or command != ["search"]


@pytest.mark.slow
def test_subscriber_is_told_and_no_other_chat_learns_the_query(tmp_path):
    with GoogleNewsServer() as google:
        google.url += google.SEARCH
        with RunningBot(tmp_path, allowed_users=[7, 8], rss=google) as bot:
            telegram = bot.start().telegram
            for chat, query in ((7, "whistleblower"), (8, "from:ledger.example")):
                telegram.type(chat, f"/subscribe {query}")
                telegram.wait_for(chat, "No stories")
            eventually(lambda: google.searches.count("whistleblower when:6h") > 1)
            google.post(f"{TITLE}, mayor says", "according to a whistleblower", age=2 * HOUR)
            assert telegram.wait_for(7, TITLE) and telegram.wait_for(8, TITLE)
            assert not telegram.to(8, "whistleblower")


def test_status_gives_the_terms(google, wiredesk):
    assert "personal, non-commercial use only" in wiredesk("status").out


def test_terms_are_named_for_google_alone():
    assert [source.place for source in DEFAULT_SOURCES if source.terms] == ["news.google.com"]
    assert "personal" in FeedSettings(url="https://news.google.com/rss?hl=fr").terms

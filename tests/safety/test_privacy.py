"""Words of imported files stay on the machine and with their owner, and deleted words leave no trace."""

import random
import re
import time
from contextlib import closing

import pytest

from engine import Desk, InputError, Period, Query, Upkeep
from engine.alerts.destinations import ChatAddress
from engine.alerts.story_answers import StoryReader
from engine.browse.browser import Browser
from engine.browse.scope import Scope
from engine.collect.scrubbing import SCRUB_EVERY_SECONDS
from engine.settings import TelegramSettings
from engine.store.database import set_meta
from engine.store.store import Store
from engine.times import DAY, to_datetime
from tests.builders import at, post, reposts, write_lines
from tests.engine.alerts.day import ME, Day, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS, crowd
from tests.servers.feeds import FeedServer
from tests.servers.mastodon import MastodonServer

SECRET = "Quozzlewick Varnhagen leaked the ferry Marrow Star inspection report to Kesh police, lawyers say"
TRACE = re.compile(rb"(?i)quozz|varnh|uozzle")


def traces(folder):
    """The files that hold any part of the secret name."""
    return [file.name for file in folder.iterdir() if ".db" in file.name and TRACE.search(file.read_bytes())]


@pytest.fixture
def notes(room, tmp_path):
    text = "Met Quozzlewick about #ProjectHeron with @deepwell"
    with Desk.open(room.path) as desk:
        desk.import_files([write_lines(tmp_path / "notes.jsonl", [post(text, by="nightowl")])])


@pytest.mark.parametrize(
    "query",
    [
        *("quozzlewick", "Quozzlewick otherword", "otherword, QUOZZLEWICK", "otherword -quozzlewick", "quozz*"),
        *('"otherword Quozzlewick"', "#quozzlewick", "#FreeQuozzlewick", "@quozzlewick", "from:quozzlewick"),
        *("#projectheron", "projectheron", "deepwell", "@deepwell", "nightowl", "from:nightowl"),
    ],
)
def test_no_word_of_an_imported_file_is_fetched_unasked(room, notes, query):
    room.add("rss", FeedServer(), "/search?q={query}")
    with room.wire() as wire:
        assert not wire.needs_fetching(Query.parse(query), Period(to_datetime(time.time() - DAY)))
        assert wire.needs_fetching(Query.parse("otherword"))


def test_an_imported_word_is_given_as_the_reason_only_where_it_kept_the_sources_from_being_asked(room, notes, wiredesk):
    server = room.add("rss", FeedServer(), "/search?q={query}")
    assert "imported files" not in wiredesk("summarize", "Quozzlewick", "--until", "2020-01-01").err
    assert "imported files" not in wiredesk("summarize", "-Quozzlewick").err  # --fetch would refuse it
    assert server.requests == []


def test_the_command_says_why_it_asked_no_source_and_asks_when_told_to(room, notes, wiredesk):
    server = room.add("rss", FeedServer(), "/search?q={query}")
    assert "'Quozzlewick' is in your imported files" in wiredesk("summarize", "Quozzlewick", "--since", "2d").err
    assert server.requests == []
    assert wiredesk("summarize", "Quozzlewick", "--fetch").code == 0
    assert [query["q"] for query in server.asked("/search")] == ["Quozzlewick"]


@pytest.mark.parametrize(("chat", "is_shown"), [(7, True), (8, False), (-100, False)], ids=["owner", "guest", "group"])
def test_the_bot_shows_imported_posts_only_to_an_owner_in_private(path, tmp_path, chat, is_shown):
    with Desk.open(path) as desk:
        desk.import_files([write_lines(tmp_path / "notes.jsonl", [post(f"{SECRET} #heron")])])
        story = next(desk.stories()).id
    with Day(path, at(5), telegram=TelegramSettings(allowed_users=(7,))) as day:
        destination, alerts = day.destination(ChatAddress(chat)), day.alerts
        answers = [
            day.run(alerts.headlines(destination, "", [DAY], day.now)),
            day.run(alerts.headlines(destination, "ferry", [DAY], day.now)),
            day.run(alerts.summary(destination, "ferry", None, 20, day.now)),
        ]
        assert [bool(TRACE.search(repr(answer).encode())) for answer in answers] == [is_shown] * 3
        assert bool(day.run(alerts.summary(destination, "#herons", None, 20, day.now)).nearby) is is_shown
        if is_shown:
            assert day.run(alerts.story(destination, story, StoryReader.card))[1].posts == 1
        else:
            with pytest.raises(InputError, match="no story"):
                day.run(alerts.story(destination, story, StoryReader.card))


@pytest.fixture
def secret(day):
    """A post that is in the index, the tracker, a kept page, the record of sent lines and the outbox."""
    day.subscribe("ferry")
    day.collect(*crowd(1), secret := post(SECRET, 2), *reposts(secret, 30))
    day.publish(15)
    with closing(Browser(Store(day.path), day.settings)) as browser:
        browser.page(Scope(period=Period(at(0), at(15))))
    assert "Quozzlewick" in day.db.execute("SELECT body FROM outbox").fetchone()[0]
    return secret


def test_a_deleted_post_is_in_no_file_after_a_backup_while_the_collector_goes_on(day, secret, tmp_path):
    [story] = day.db.execute("SELECT story FROM placements ORDER BY post").fetchone()
    day.collect(deleted=[secret.key])
    Upkeep(day.path).back_up(tmp_path / "copy.db")
    assert traces(tmp_path) == []
    day.collect(post(FERRY_AGAIN, 16), post(FERRY_LATER, 17))
    day.close_slots(30)
    assert traces(tmp_path) == []
    assert {each for (each,) in day.db.execute("SELECT story FROM placements ORDER BY post DESC LIMIT 2")} == {story}
    assert lines(day.delivered()[ME])[0] == FERRY


def test_pruned_posts_are_in_no_file(day, secret, tmp_path):
    assert Upkeep(day.path).prune(at(60)) == 43
    day.collect(post(REPORTS[0], 16))
    day.close_slots(30)
    assert traces(tmp_path) == []


def test_words_that_an_edit_took_out_are_in_no_file_after_a_prune_of_nothing(day, path, tmp_path, wiredesk):
    day.collect(edited := post(SECRET, source="mastodon"))
    day.close_slots(15)
    day.collect(edits=[post(FERRY, id=edited.id, source="mastodon")])
    assert "No posts" in wiredesk("prune", "--before", "2001-01-01", "--yes").out
    assert traces(tmp_path) == []


def test_the_original_inside_a_withdrawn_repost_goes_with_it(day, tmp_path):
    day.collect(*(shared := reposts(post(SECRET), 1)))
    day.collect(deleted=[shared[0].key])
    Upkeep(day.path).back_up(tmp_path / "copy.db")
    assert traces(tmp_path) == []


def test_pruned_imports_leave_the_checkpoints_of_later_ones(path, tmp_path):
    with Desk.open(path) as desk:
        desk.import_files([write_lines(tmp_path / "a.jsonl", [post(SECRET), post(FERRY, 60), post(FERRY_LATER, 120)])])
    assert Upkeep(path).prune(at(30)) == 1
    assert traces(tmp_path) == []
    with Desk.open(path) as desk:
        desk.import_files([write_lines(tmp_path / "b.jsonl", [post(FERRY_AGAIN, 180)])])
        assert [len(story.posts) for story in desk.stories(slot="all", top=None)] == [3]


@pytest.mark.slow
def test_no_copy_is_left_of_rows_that_sqlite_moved_between_pages(day, tmp_path):
    chance = random.Random(1)
    posts = [post(f"Kept{n} " + "word " * chance.randrange(10, 99)) for n in range(2000)]
    posts += [post(f"Quozz{n} " + "word " * chance.randrange(10, 99)) for n in range(3000)]
    chance.shuffle(posts)
    for start in range(0, len(posts), 100):
        day.collect(*posts[start : start + 100])
    doomed = [each.key for each in posts if each.text.startswith("Quozz")]
    chance.shuffle(doomed)
    for start in range(0, len(doomed), 100):
        day.collect(deleted=doomed[start : start + 100])
    Upkeep(day.path).prune(at(-1))
    assert traces(tmp_path) == []


def test_a_collector_scrubs_by_itself_twice_a_day(room, tmp_path):
    server = room.add("mastodon", MastodonServer())
    room.watch("#ferry")
    server.post(f"{FERRY} #ferry")
    doomed = server.post(f"{SECRET} #ferry")
    room.once()
    del server.statuses[doomed]
    with closing(Store(room.path)) as store:
        set_meta(store.db, "scrubbed_at", time.time())
        room.once()
        room.once()
        assert room.texts() == [f"{FERRY} #ferry"] and traces(tmp_path)
        set_meta(store.db, "scrubbed_at", time.time() - SCRUB_EVERY_SECONDS - 1)
    room.once()
    assert traces(tmp_path) == []


@pytest.mark.parametrize("muted", ["loud", "writer"])
def test_a_muted_accounts_reposts_and_reposts_of_it_are_neither_pushed_nor_shown(day, muted):
    day.subscribe("kesh")
    day.run(day.chats.mute_author(day.destination(), muted))
    day.collect(post("", 1, "loud").reposting(post(FERRY, 0, "writer")), post(f"RT @writer: {REPORTS[0]}", 1, "Loud"))
    day.collect(post(REPORTS[1], 2))
    assert lines(day.slot(15)) == [REPORTS[1]]
    assert lines([day.run(day.alerts.headlines(day.destination(), "kesh", [DAY], day.now)).bulletin]) == [REPORTS[1]]

import sqlite3
import time
from concurrent.futures import CancelledError
from contextlib import closing

import pytest
from msgspec.structs import replace

from engine import Desk, Period, Query, Trend
from engine.browse.pages import UNRANKED
from engine.browse.scope import Scope
from engine.progress import no_progress
from engine.store import changes, pages, upkeep
from engine.store.database import transaction
from engine.store.marks import Mark
from engine.store.store import Store
from tests.builders import at, post, reposts
from tests.engine.browse.news import FIRE, QUAKE, STRIKE, arrive, store, story, withdraw

FIRST_SLOT = Scope(period=Period(at(0), at(15)))
SECOND_SLOT = Scope(period=Period(at(15), at(30)))


def headlines(page):
    return [entry.story.headline.text for entry in page.entries]


def test_a_page_has_the_ranks_that_the_command_prints_and_is_kept(browser, path):
    store(path, story(FIRE, shares=9) + story(STRIKE))
    assert browser.stored_page(FIRST_SLOT) is None
    page = browser.page(FIRST_SLOT)
    with Desk.open(path) as desk:
        printed = [(s.id, s.headline.text, len(s.posts)) for s in desk.stories(period=FIRST_SLOT.period)]
    assert len(printed) == 2
    assert [(e.id, e.story.headline.text, e.posts) for e in page.entries] == printed
    assert browser.stored_page(FIRST_SLOT) == page


def test_a_withdrawn_post_leaves_no_words_in_a_kept_page(browser, path):
    store(path, posts := story(STRIKE))
    assert headlines(browser.page(FIRST_SLOT)) == [STRIKE[0]]
    withdraw(path, posts[0])
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT * FROM pages").fetchall() == []
    assert STRIKE[0] not in headlines(browser.page(FIRST_SLOT))


def test_pruning_takes_the_kept_pages_of_its_posts_and_no_others(browser, path):
    store(path, story(STRIKE) + story(FIRE, 300))
    later = Scope(period=Period(at(300), at(315)))
    assert browser.page(FIRST_SLOT).entries and browser.page(later).entries
    with closing(Store(path)) as stored:
        upkeep.prune(stored.db, at(60).timestamp(), time.time(), no_progress)
    assert browser.page(FIRST_SLOT).entries == []
    assert browser.stored_page(later)


def test_an_edit_reaches_the_kept_page_of_a_much_later_repost(browser, path):
    original = post(STRIKE[0], -150, source="mastodon")
    store(path, [original, *(replace(each, source="mastodon") for each in reposts(original, 12, minute=1))])
    assert "48 hours" in headlines(browser.page(FIRST_SLOT))[0]
    with closing(Store(path)) as stored, transaction(stored.db):
        changes.revise(stored.db, [replace(original, text=STRIKE[0].replace("48", "24"))])
    assert "24 hours" in headlines(browser.page(FIRST_SLOT))[0]


def test_a_page_ranked_while_its_post_is_withdrawn_is_not_kept(browser, path):
    store(path, posts := story(STRIKE))
    with closing(Store(path)) as stored:
        reservation = pages.reserve(stored.db, "page", at(0).timestamp(), at(15).timestamp())
        withdraw(path, posts[0])
        pages.reserve(stored.db, "page", at(0).timestamp(), at(15).timestamp())
        pages.fill(stored.db, reservation, b"stale")
        assert pages.load(stored.db, "page") is None


def test_an_import_into_a_kept_slot_shows(browser, path):
    store(path, story(STRIKE))
    browser.page(FIRST_SLOT)
    stamp = browser.stamp()
    store(path, story(FIRE))
    assert browser.stamp() != stamp
    assert len(browser.page(FIRST_SLOT).entries) == 2


def test_an_open_slot_is_never_kept(browser, path):
    arrive(path, story(STRIKE, source="replay"))
    scope = Scope(period=Period(at(0), at(10**8)))
    assert len(browser.page(scope).entries) == 1
    assert browser.stored_page(scope) is None


def test_sparkline_and_trend(browser, path):
    store(path, story(FIRE, 1, shares=2) + story(FIRE, 16, shares=9) + story(STRIKE, 2) + story(QUAKE, 20))
    assert browser.page(SECOND_SLOT).entries[0].spark == (0, 0, 0, 0, 0, 0, 5, 12)
    store(path, story(STRIKE, -60))
    trends = {e.story.headline.text: e.story.trend for e in browser.page(Scope()).entries}
    assert trends[STRIKE[0]] is Trend.FADING
    assert trends[QUAKE[0]] is Trend.NEW


def test_shown_stories_keep_their_places_and_newcomers_go_below(browser, path):
    store(path, story(FIRE, shares=6) + (strike := story(STRIKE, shares=3)))
    shown = browser.page(FIRST_SLOT).entries
    store(path, story(QUAKE, 5, shares=40) + reposts(strike[0], 20))
    held = browser.page(FIRST_SLOT, shown).entries
    assert [entry.id for entry in held[:2]] == [entry.id for entry in shown]
    assert [entry.story.rank for entry in held] == [3, 2, 1]


def test_a_story_that_left_the_ranking_is_held_only_while_its_post_stands(browser, path):
    store(path, (strike := story(STRIKE)) + story(QUAKE, 20))
    shown = browser.page(FIRST_SLOT).entries
    assert [entry.story.rank for entry in browser.page(SECOND_SLOT, shown).entries] == [UNRANKED, 1]
    withdraw(path, strike[0])
    assert headlines(browser.page(SECOND_SLOT, shown)) == [QUAKE[0]]


def test_a_story_is_unread_again_only_with_a_new_fact(browser, path):
    store(path, (fire := story(FIRE[:2])) + reposts(fire[0], 12, minute=16))
    browser.marks.set_read(browser.page(FIRST_SLOT).entries, True)
    assert [entry.unread for entry in browser.page(SECOND_SLOT).entries] == [False]
    store(path, story(FIRE[2:], 17, shares=20))
    assert [entry.unread for entry in browser.page(SECOND_SLOT).entries] == [True]


@pytest.mark.parametrize("mark", [Mark.STAR, Mark.MUTE])
def test_a_mark_follows_a_merge_and_can_be_taken_off_after_it(browser, path, mark):
    store(path, story(FIRE, shares=9) + story(STRIKE))
    survivor, merged = browser.page(FIRST_SLOT).entries
    browser.marks.set_story(mark, merged.number, True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO merges VALUES (?, ?, ?, 'archive')", (merged.number, 2e9, survivor.number))
    assert browser.marks.stories(mark) == [survivor.number]
    entries = browser.page(FIRST_SLOT).entries
    assert [(e.number, e.starred) for e in entries] == ([(survivor.number, True)] if mark is Mark.STAR else [])
    assert browser.find(merged.id.upper(), "tracker").story == merged.id
    browser.marks.set_story(mark, survivor.number, False)
    assert browser.marks.stories(mark) == []


def test_a_muted_author_leaves_headlines_posts_and_search(browser, path):
    store(path, posts := story(FIRE, shares=9))
    browser.page(FIRST_SLOT)
    browser.marks.mute_author(posts[-1])  # a repost, so its writer
    [entry] = browser.page(FIRST_SLOT).entries
    assert entry.story.headline.text != FIRE[0]
    assert [each.text for each in browser.story_posts(entry).posts] == list(FIRE[1:])
    assert len(browser.newest_only(Scope(Query.parse("mill"))).posts) == 2
    browser.marks.unmute_author(*browser.marks.muted_authors())
    assert browser.page(FIRST_SLOT).entries[0].posts == 12


def test_a_word_spelled_like_an_id_is_searched_for(browser):
    assert browser.find("assessment", "tracker") == Scope(Query.parse("assessment"))


def test_marks_follow_a_story_to_which_an_import_gives_another_id(browser, path):
    store(path, story(FIRE[1:], 5) + story(STRIKE, 5))
    fire, strike = sorted(browser.page(FIRST_SLOT).entries, key=lambda entry: "Orsk" not in entry.story.headline.text)
    browser.marks.set_story(Mark.STAR, strike.number, True)
    browser.marks.set_story(Mark.STAR, fire.number, True)
    store(path, [post(FIRE[0], 1)])
    starred = browser.page(Scope(starred=True)).entries
    assert [
        (entry.id == old.id, entry.posts - old.posts) for entry, old in zip(starred, (strike, fire), strict=True)
    ] == [
        (True, 0),
        (False, 1),
    ]


def test_ranking_that_nobody_waits_for_stops_and_keeps_nothing(browser, path):
    store(path, story(FIRE) + story(STRIKE))
    with pytest.raises(CancelledError), browser._store.until(lambda: True):
        browser.page(FIRST_SLOT)
    assert browser.stored_page(FIRST_SLOT) is None
    assert len(browser.page(FIRST_SLOT).entries) == 2

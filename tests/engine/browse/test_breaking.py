import time

from engine.browse.scope import Scope
from engine.store.marks import Mark
from tests.builders import post
from tests.engine.browse.news import QUAKE, STRIKE, arrive, store, story, withdraw


def test_a_surge_breaks_once_and_an_import_never_does(browser, path):
    browser.wire.watch("dunmere, tolven")
    store(path, story(STRIKE, shares=30))
    arrive(path, story(QUAKE, shares=30, source="replay"))
    assert browser.breaking_news(time.time()).story.headline.text == QUAKE[0]
    assert browser.breaking_news(time.time()) is None


def test_only_a_watched_beat_breaks(browser, path):
    arrive(path, story(QUAKE, shares=30, source="replay"))
    assert browser.breaking_news(time.time()) is None
    browser.wire.watch("tolven")
    assert browser.breaking_news(time.time()) is None
    browser.wire.watch("dunmere")
    news = browser.breaking_news(time.time())
    assert (news.beat, browser.is_still_breaking(news)) == ("dunmere", True)
    browser.wire.unwatch("dunmere")
    assert not browser.is_still_breaking(news)


def test_a_muted_story_does_not_break(browser, path):
    browser.wire.watch("dunmere")
    arrive(path, story(QUAKE, shares=30, source="replay"))
    browser.marks.set_story(Mark.MUTE, browser.page(Scope()).entries[0].number, True)
    assert browser.breaking_news(time.time()) is None


def test_a_notice_ends_when_its_post_is_withdrawn(browser, path):
    browser.wire.watch("dunmere")
    arrive(path, posts := story(QUAKE, shares=30, source="replay"))
    news = browser.breaking_news(time.time())
    withdraw(path, posts[0])
    assert not browser.is_still_breaking(news)


def test_a_notice_ends_when_its_figure_is_overtaken(browser, path):
    browser.wire.watch("dunmere")
    first = [
        "3 people killed in the Dunmere island earthquake, police say",
        "Dunmere island earthquake: 3 people killed",
    ]
    arrive(path, story(first, shares=30, source="replay", followers=200_000))
    news = browser.breaking_news(time.time())
    assert browser.is_still_breaking(news)
    later = "Death toll in the Dunmere island earthquake rises to 9, police say"
    arrive(path, [post(later, 1, source="replay", followers=200_000)])
    assert not browser.is_still_breaking(news)

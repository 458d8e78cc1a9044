import math

import pytest

from engine import SAMPLE_DAY, Desk, InputError, Period, Query
from engine.ids import format_id
from engine.summaries.models import Shared
from tests.builders import at, desk_of, post, write_lines
from tests.engine.summaries.scenes import FACTS, fire


def test_the_numbers_around_the_points():
    summary = desk_of(fire()).summarize("#keshfire")
    assert (summary.posts, summary.authors, summary.reposts) == (145, 85, 60)
    assert (summary.first_at, summary.last_at, summary.note) == (at(0), at(30), None)
    assert (summary.volume.start, summary.volume.step) == (at(0), 60)
    assert summary.volume.posts[:11] == (3, 3, 3, 3, 3, 0, 0, 0, 0, 0, 60)
    assert summary.hashtags == (Shared("#Kesh", 65),)
    assert summary.links[0] == Shared("https://news.example/0", 61)


@pytest.mark.parametrize("claimed", [-300, 10**6], ids=["a late article", "a time to come"])
def test_the_period_of_live_posts_is_that_of_their_arrival(claimed):
    first = post(FACTS[0], 0, observed_at=at(0), by_arrival=True)
    last = post(FACTS[1], claimed, observed_at=at(20), by_arrival=True)
    summary = desk_of([first, last]).summarize()
    assert (summary.first_at, summary.last_at) == (at(0), at(20))


def test_links_count_accounts_and_ignore_trackers_and_stumps():
    posts = [post("https://a.example/x?utm_source=app"), post("http://www.a.example/x/"), post("http://t.co/aB")]
    posts += [post("https://b.example", minute, by="loud") for minute in range(5)]
    assert desk_of(posts).summarize().links == (Shared("https://a.example/x", 2), Shared("https://b.example", 1))


def test_links_ignore_the_trackers_of_feeds_and_of_clicks():
    trackers = ["at_medium=RSS&at_campaign=a", "ns_source=a", "ref=rss", "source=rss", "fbclid=a", "gclid=a"]
    posts = [post(f"https://a.example/x?{tracker}&id=3") for tracker in trackers]
    assert desk_of(posts).summarize().links == (Shared("https://a.example/x?id=3", 6),)


def test_hashtags_and_links_of_spam_are_left_out():
    spam = [post("Click for our giveaway https://prizes.example #KeshFire #win") for _ in range(99)]
    summary = desk_of(fire() + spam).summarize("#keshfire")
    assert (summary.hashtags[0].text, summary.links[0].text) == ("#Kesh", "https://news.example/0")


@pytest.mark.parametrize("method", ["coverage", "layered"])
def test_few_posts_are_called_few(method):
    summary = desk_of([post(FACTS[0])]).summarize(method=method)
    assert [point.text for point in summary.sentences] == [FACTS[0]]
    assert summary.note.startswith("Only 1 post matches")


@pytest.mark.parametrize("method", ["coverage", "layered"])
def test_posts_without_words_give_a_note(method):
    summary = desk_of([post("🔥 https://t.co/x", created_at=None) for _ in range(12)]).summarize(method=method)
    assert (summary.posts, summary.sentences, summary.keywords, summary.volume) == (12, (), (), None)
    assert "stands alone" in summary.note


@pytest.mark.parametrize(("query", "first"), [("#keshfier", "#KeshFire"), ("#ferries", "#KeshFire"), ("#vot", "#vote")])
def test_no_match_suggests_nearby_hashtags(query, first):
    summary = desk_of(fire() + [post("Polls open #vote") for _ in range(200)]).summarize(query)
    assert (summary.posts, summary.nearby[0].text) == (0, first)


def test_a_match_outside_the_period_is_pointed_out():
    assert "2026-03-09 12:30" in desk_of(fire()).summarize("#keshfire", Period(since=at(60))).note


def test_the_database_is_read_for_the_day_up_to_the_newest_match(tmp_path):
    posts = [post(f"{FACTS[0]} #kesh", minute) for minute in (-1441, -1440, 0)] + [post("Polls open", 5000)]
    with Desk.open(tmp_path / "desk.db") as desk:
        desk.import_files([write_lines(tmp_path / "posts.jsonl", posts)])
        assert desk.summarize("#kesh").posts == 2


def test_a_story_reads_the_same_from_files_and_from_the_database(tmp_path):
    files = Desk.from_files([SAMPLE_DAY])
    story = next(files.stories(slot="all"))
    summary = files.summarize(story=story.id.upper())
    assert (summary.story, summary.posts) == (story.id, len(story.posts))
    with Desk.open(tmp_path / "desk.db") as stored:
        stored.import_files([SAMPLE_DAY])
        assert stored.summarize(story=story.id).to_json() == summary.to_json()
        assert stored.summarize("zebra", story=story.id).posts == 0
        merge, *_ = stored._collection.tracked(Query(), -math.inf, math.inf)[1].values()
        assert stored.summarize(story=format_id(merge.story)) == stored.summarize(story=format_id(merge.into))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "layerd"}, "try 'layered'"),
        ({"sentences": 0}, "1 to 500"),
        ({"story": "ferry"}, "not a story's id"),
        ({"story": "0123456789"}, "no story '0123456789'"),
    ],
)
def test_mistakes_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        desk_of(fire()).summarize(**options)


def test_a_storys_summary_counts_its_authors_and_reposts_as_the_story_does():
    with Desk.from_files([SAMPLE_DAY]) as desk:
        story = next(desk.stories("", slot="all"))
        summary = desk.summarize(story=story.id)
    assert story.reposts > sum(each.is_repost for each in story.posts)  # it has a copy
    assert (summary.posts, summary.authors, summary.reposts) == (len(story.posts), story.authors, story.reposts)

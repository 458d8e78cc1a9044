import pytest

from engine import Desk, InputError
from engine.alerts.destinations import ChatAddress
from engine.alerts.story_answers import StoryReader
from engine.ids import format_id, parse_id
from engine.placements import LIVE, Merge
from engine.store import stories
from engine.store.database import transaction
from tests.builders import post, write_lines
from tests.engine.alerts.day import ME, lines
from tests.engine.alerts.news import FERRY, FERRY_AGAIN, FERRY_LATER, REPORTS, crowd

TOLLS = [f"{toll} dead in fire at Kesh bus depot, police say" for toll in (4, 9)]


def pushed(day, *posts, query="aground"):
    day.subscribe(query)
    day.collect(*posts)
    [[item]] = [bulletin.items for bulletin in day.slot(15)]
    return item.story


def follow(day, story):
    return day.run(day.chats.follow(day.destination(), story, day.now))


def ask(day, story, part, place=ME):
    return day.run(day.alerts.story(day.destination(place), story, part))[1]


def test_a_followed_storys_new_fact_comes_at_once_though_no_subscription_matches_it(day):
    story = follow(day, pushed(day, post(FERRY, 1)))
    day.subscribe(pace="daily")
    day.collect(post(FERRY_AGAIN, 16), post(REPORTS[0], 16))
    assert day.at_once() == []
    day.collect(post(FERRY_LATER, 17))
    [bulletin] = day.at_once()
    assert [(item.story, item.is_followed) for item in bulletin.items] == [(story, True)]
    assert lines([bulletin]) == [FERRY_LATER] and day.slot(30) == []


def test_a_fact_that_came_while_the_bot_was_stopped_is_caught_up(day):
    follow(day, pushed(day, post(FERRY, 1)))
    day.collect(post(FERRY_LATER, 17))
    assert lines(day.slot(120)) == [FERRY_LATER]


def test_a_followed_storys_new_toll_comes_at_once_as_a_correction(day):
    follow(day, pushed(day, post(TOLLS[0], 1), query="depot"))
    day.collect(post(TOLLS[1], 16, followers=200_000))
    [bulletin] = day.at_once()
    assert [each.line.text for each in bulletin.corrections] == TOLLS[1:] and not bulletin.items


def test_following_goes_through_a_merge_and_outweighs_a_mute_of_the_other_story(day):
    old = follow(day, pushed(day, post(FERRY, 1)))
    day.collect(post(REPORTS[0], 16))
    [other] = {each.story for each in stories.live_reports(day.db, day.now - 1, 0)}
    day.run(day.chats.mute_story(day.destination(), format_id(other)))
    with transaction(day.db):
        stories.save_merges(day.db, LIVE, [Merge(int(day.start), parse_id(old), other)])
    assert day.destination().followed_stories == (format_id(other),)
    assert lines(day.at_once()) == REPORTS[:1]
    day.run(day.chats.unfollow(day.destination(), old))
    assert day.destination().followed_stories == ()


def test_muting_ends_following_and_following_ends_a_mute(day):
    story = follow(day, pushed(day, post(FERRY, 1)))
    day.run(day.chats.mute_story(day.destination(), story))
    day.collect(post(FERRY_LATER, 17))
    assert day.at_once() == [] and not day.destination().followed_stories
    follow(day, story)
    day.run(day.chats.unfollow(day.destination(), story))
    assert not day.destination().muted_stories


def test_an_imported_story_is_unknown_to_whoever_may_not_see_files(day, tmp_path):
    with Desk.open(day.path) as desk:
        desk.import_files([write_lines(tmp_path / "leak.jsonl", crowd(1))])
        [story] = [each.id for each in desk.stories()]
    chat = day.destination()
    for refused in (
        day.chats.follow(chat, story, day.now),
        day.chats.mute_story(chat, story),
        day.alerts.story(chat, story, StoryReader.first),
        day.alerts.story_summary(chat, story, 5),
    ):
        with pytest.raises(InputError, match="There is no story"):
            day.run(refused)
    assert day.run(day.alerts.search(chat, "ferry", None, day.now)) == []
    assert day.run(day.alerts.summary(chat, story, None, 5, day.now)).posts == 0
    with pytest.raises(InputError, match="no new post will join it"):
        day.run(day.chats.follow(chat, story, day.now, imports=True))


def test_a_story_is_read_without_this_chats_muted_authors_and_with_another_chats(day):
    story = pushed(day, post(FERRY, 1, "ann"), post(FERRY_AGAIN, 2, "bob"))
    day.run(day.chats.mute_author(day.destination(), "@ann"))
    firsts = [ask(day, story, StoryReader.first, place) for place in (ME, ChatAddress(8))]
    assert [[entry.line.credit.author for entry in each] for each in firsts] == [["bob"], ["ann", "bob"]]


def test_a_story_is_summarized_without_this_chats_muted_authors(day):
    story = pushed(day, post(FERRY, 1, "ann"), post(FERRY_AGAIN, 2, "bob"))
    day.run(day.chats.mute_author(day.destination(), "@ann"))
    chat = day.destination()
    for asked in (day.alerts.story_summary(chat, story, 5), day.alerts.summary(chat, story, None, 5, day.now)):
        summary = day.run(asked)
        assert (summary.posts, [point.post.author.handle for point in summary.sentences]) == (1, ["bob"])
    assert day.run(day.alerts.story_summary(day.destination(ChatAddress(8)), story, 5)).posts == 2


def test_an_old_toll_is_found_only_with_the_new_one(day):
    story = pushed(day, post(TOLLS[0], 1, "ann"), post(TOLLS[1], 5, followers=200_000), query="depot")
    [found] = day.run(day.alerts.search(day.destination(), "from:ann", None, day.now))
    assert found.entry == ask(day, story, StoryReader.first)[0] and found.story == story
    assert (found.entry.line.is_overtaken, found.entry.later.text) == (True, TOLLS[1])


def test_a_word_in_the_shape_of_an_id_is_summarized_as_a_word(day):
    story = pushed(day, post(f"{FERRY} in an assessment", 1))
    summaries = [
        day.run(day.alerts.summary(day.destination(), each, None, 5, day.now)) for each in (story, "assessment")
    ]
    assert [(each.story, each.posts) for each in summaries] == [(story, 1), (None, 1)]


def test_a_query_is_summarized_for_its_last_day_without_this_chats_muted_authors(day):
    day.collect(post(FERRY_LATER, -3000, "cat"), post(FERRY, 1, "ann"), post(FERRY_AGAIN, 2, "bob"))
    day.run(day.chats.mute_author(day.destination(), "@ann"))
    mine, other = (
        day.run(day.alerts.summary(day.destination(place), "ferry", None, 5, day.now)) for place in (ME, ChatAddress(8))
    )
    assert (mine.posts, [point.post.author.handle for point in mine.sentences], other.posts) == (1, ["bob"], 2)


def test_a_muted_authors_post_does_not_set_the_day_that_is_summarized(day):
    day.collect(post(FERRY, -3000, "bob"), post(FERRY_AGAIN, 1, "ann"))
    day.run(day.chats.mute_author(day.destination(), "@ann"))
    summary = day.run(day.alerts.summary(day.destination(), "ferry", None, 5, day.now))
    assert [point.post.author.handle for point in summary.sentences] == ["bob"]

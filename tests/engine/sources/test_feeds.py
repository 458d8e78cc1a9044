from engine.status import State
from engine.times import HOUR
from tests.servers.feeds import FeedServer


def test_plain_feed_is_taken_whole_and_asked_for_conditionally(room):
    server = room.add("rss", FeedServer(), "/feed")
    server.post("Council closes three libraries in Tolven")
    room.once()
    assert [story.headline.text for story in room.stories()] == ["Council closes three libraries in Tolven"]
    room.once()
    assert (server.not_modified, room.status().state) == (1, State.NOTHING_NEW)


def test_search_feed_is_asked_for_each_query(room):
    server = room.add("rss", FeedServer(), "/search?q={query}")
    for title in ("Kesh ferry hits a wall", "Salt & pepper tax", "Dry spell ends"):
        server.post(title)
    room.watch("#KeshFerry", "salt -sugar lang:en", "from:ann")
    room.once()
    assert [query["q"] for query in server.asked("/search")] == ["Kesh Ferry", "salt -sugar"]
    assert sorted(room.texts()) == ["Kesh ferry hits a wall", "Salt & pepper tax"]


def test_changed_title_is_an_edit(room):
    server = room.add("rss", FeedServer(), "/feed")
    server.post("Three hurt in Kesh")
    room.once()
    server.items[0][0] = "Five hurt in Kesh"
    room.once()
    assert room.texts() == ["Five hurt in Kesh"]


def test_undated_entry_is_news_only_if_it_was_not_there_at_first(room):
    server = room.add("rss", FeedServer(), "/feed")
    server.post("Old piece", age=None)
    room.once()
    server.post("New piece", age=None)
    room.once()
    assert {post.text: post.by_arrival for post in room.posts()} == {"Old piece": False, "New piece": True}


def test_entry_new_to_a_followed_feed_is_news_for_some_hours(room):
    server = room.add("rss", FeedServer(), "/feed")
    server.post("There at first", age=2 * HOUR)
    room.once()
    server.post("Listed late", age=3 * HOUR)
    server.post("From yesterday", age=20 * HOUR)
    room.once()
    assert [post.text for post in room.posts() if post.by_arrival] == ["Listed late"]
    assert len(room.posts()) == 3

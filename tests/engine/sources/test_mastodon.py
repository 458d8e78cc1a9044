import pytest

from engine.status import State
from tests.servers.mastodon import MastodonServer


@pytest.fixture
def server(room):
    return room.add("mastodon", MastodonServer())


def test_word_is_polled_as_its_hashtag_and_filtered_here(room, server):
    for text in ("River is up #Flood", "Only a drill #flood", "Nice day #weather"):
        server.post(text)
    room.watch("flood -drill")
    room.once()
    [post] = room.posts()
    assert (post.text, post.author.handle, post.author.followers) == ("River is up #Flood", "ann@town.example", 321)
    assert room.status().state is State.OK


def test_burst_between_polls_leaves_no_gap_and_no_repeat(room, server):
    room.watch("#flood")
    for burst in (range(50), range(50, 150), ()):
        for number in burst:
            server.post(f"Report {number} #flood")
        room.once()
    assert sorted(room.texts()) == sorted(f"Report {number} #flood" for number in range(150))
    assert (room.status().state, room.status().posts) == (State.NOTHING_NEW, 150)


def test_post_seen_on_two_servers_is_stored_once(room, server):
    other = room.add("mastodon", MastodonServer(first_id=5000))
    for each in (server, other):
        each.post("River is up #flood", uri="https://town.example/statuses/same")
    room.watch("#flood")
    room.once()
    assert room.texts() == ["River is up #flood"]


def test_token_searches_full_text_but_takes_no_private_post(room):
    server = room.add("mastodon", MastodonServer(), token=MastodonServer.TOKEN)
    server.post("The flood has reached the bridge")
    server.statuses[server.post("Off the record: the flood is our fault")]["visibility"] = "direct"
    room.watch("flood")
    room.once()
    assert room.texts() == ["The flood has reached the bridge"]


def test_from_collects_an_account_and_an_unknown_one_is_no_fault(room, server):
    server.post("Council meets at noon", by="clerk@town.example")
    server.post("Lunch", by="ann@town.example")
    room.watch("from:nobody@town.example", "from:clerk@town.example")
    room.once()
    assert (room.texts(), room.status().state) == (["Council meets at noon"], State.OK)


def test_hidden_timeline_is_blocked_and_not_empty(room, server):
    server.hashtags_are_public = False
    room.watch("#flood")
    room.once()
    assert room.status().state is State.BLOCKED
    assert "token" in room.status().detail


def test_edits_and_deletions_reach_search_and_headlines(room, server):
    edited = server.post("Police say 3 people are hurt in the Kesh bridge collapse #kesh")
    deleted = server.post("Officials say the Tolven dam has burst after heavy rain #kesh")
    room.watch("#kesh")
    room.once()
    server.edit(edited, "Police say 5 people are injured in the Kesh bridge collapse #kesh")
    del server.statuses[deleted]
    room.once()
    room.once()
    assert (room.texts("dam"), room.texts("hurt"), len(room.texts("injured"))) == ([], [], 1)
    assert [story.headline.text for story in room.stories()] == [
        "Police say 5 people are injured in the Kesh bridge collapse"
    ]
    assert b"has burst" not in room.path.read_bytes()


def test_server_that_suddenly_shows_nothing_deletes_nothing(room, server):
    server.post("River is up #flood")
    room.watch("#flood")
    room.once()
    server.statuses.clear()
    room.once()
    room.once()
    assert server.asked("v1/statuses")
    assert len(room.posts()) == 1

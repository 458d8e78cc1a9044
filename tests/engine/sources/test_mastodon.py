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


@pytest.mark.parametrize("visibility", ["direct", "private", "local", "list"])
def test_token_searches_full_text_but_takes_no_private_post(room, visibility):
    server = room.add("mastodon", MastodonServer(), token=MastodonServer.TOKEN)
    server.post("The flood has reached the bridge")
    server.statuses[server.post("Off the record: the flood is our fault")]["visibility"] = visibility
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


def problems(room):
    with room.wire() as wire:
        return {problem.subject: problem.detail for problem in wire.status().problems}


def test_token_without_the_scope_for_accounts_still_follows_one(room):
    server = room.add("mastodon", MastodonServer(), token=MastodonServer.TOKEN)
    server.post("Council meets at noon", by="clerk@town.example")
    room.watch("from:clerk@town.example")
    room.once()
    assert (room.texts(), room.status().state, problems(room)) == (["Council meets at noon"], State.OK, {})


@pytest.mark.parametrize("token", ["", MastodonServer.TOKEN])
def test_refused_look_ups_name_the_scope_and_block_nothing_else(room, token):
    server = room.add("mastodon", MastodonServer(), token=token)
    server.accounts_are_public = False
    room.watch("#flood")
    room.once()
    room.watch(*(accounts := [f"from:clerk{number}@town.example" for number in range(4)]))
    server.post("River is up #flood")
    room.once()
    assert (room.texts(), room.status().state) == (["River is up #flood"], State.OK)
    assert sorted(problems(room)) == accounts
    assert all("read:accounts" in detail for detail in problems(room).values())


def test_token_that_cannot_search_names_the_scope_and_still_gets_hashtags(room):
    server = room.add("mastodon", MastodonServer(), token=MastodonServer.TOKEN)
    server.scopes = {"read:statuses"}
    server.post("Ferry is late #ferry")
    [fetched] = room.fetch("storm, ferry")
    assert fetched.posts == 1 and "read:search" in fetched.problem


def test_poll_with_less_than_a_page_of_news_is_one_request_that_does_not_count_as_paging(room, server):
    server.pages_left = 0
    room.watch("#flood")
    for poll in range(3):
        for number in range(30):
            server.post(f"Report {number} of poll {poll} #flood")
        room.once()
    assert (len(server.asked("tag/flood")), len(room.posts())) == (3, 90)


@pytest.mark.parametrize("since", [0, 5, 100])
def test_status_that_arrives_late_with_an_old_id_is_collected(room, server, since):
    room.watch("#flood")
    server.post("First #flood")
    late = server.hold_back()
    server.post("Third #flood")
    room.once()
    server.post("Second, from a slow server #flood", number=late, age=60)
    for number in range(since):
        server.post(f"Report {number} #flood")
    room.once()
    assert room.texts("slow") == ["Second, from a slow server #flood"]
    assert room.status().posts == 3 + since


def test_long_gap_gives_the_newest_first_and_is_filled_by_later_polls(room, server):
    room.watch("#flood")
    server.post("First #flood")
    room.once()
    for number in range(400):
        server.post(f"Report {number} #flood")
    room.once()
    assert "Report 399 #flood" in room.texts() and len(room.texts()) < 401
    room.once()
    assert len(room.texts()) == 401


def test_pruned_post_does_not_come_back_with_the_overlap(room, server, wiredesk):
    server.post("Long ago #flood", age=10 * 86400)
    room.watch("#flood")
    room.once()
    assert wiredesk("prune", "--before", "5d", "--yes").code == 0
    room.once()
    assert room.texts() == []

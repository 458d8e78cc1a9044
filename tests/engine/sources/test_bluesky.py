import pytest

from engine.status import State
from tests.servers.bluesky import BlueskyServer
from tests.servers.loopback import eventually

pytestmark = pytest.mark.usefixtures("brief_listening")


@pytest.fixture
def server(room):
    room.watch("flood")
    return room.add("bluesky", BlueskyServer())


@pytest.mark.parametrize("version", [1, 2])
def test_stream_is_filtered_named_and_resumed(room, version):
    server = room.add("bluesky", BlueskyServer(version))
    room.watch("flood")
    room.once()
    wanted, other = server.post("The flood has reached the Kesh bridge, police say"), server.post("Lunch")
    for number in range(30):
        server.repost(wanted, f"fan{number}")
        server.repost(other, f"diner{number}")
    room.once()
    server.repost(wanted, "late")
    room.once()
    posts = room.posts()
    assert (posts[0].id, posts[0].author.handle, posts[0].author.followers) == (wanted, "ann.bsky.social", 1234)
    assert [post.repost_of.id for post in posts[1:]] == [wanted] * 31
    assert sum(story.reposts for story in room.stories(top=None)) == 31
    assert not any("diner" in actor for query in server.asked("getProfiles") for actor in query.getall("actors"))


def test_new_keyword_looks_back_in_the_stream(room, server):
    with room.collecting():
        eventually(lambda: server.listeners)
        server.post("The ferry is late")
        server.post("A flood")
        eventually(room.texts)
        room.watch("ferry")
        assert eventually(lambda: room.texts("ferry")) == ["The ferry is late"]


def test_from_collects_an_accounts_past_and_future(room, server):
    server.post("Earlier", by="clerk")
    room.watch("from:clerk.bsky.social")
    room.once()
    server.post("Later", by="clerk")
    server.post("Not wanted", by="ann")
    room.once()
    assert room.texts() == ["Earlier", "Later"]


def test_deleted_lead_gives_way_and_takes_its_reposts_along(room, server):
    room.once()
    lead = server.post("Police say the flood has closed the Kesh bridge")
    server.post("Kesh bridge closed by the flood, witnesses say", by="bob")
    server.repost(lead, "fan")
    room.once()
    assert room.stories(slot="all")[0].headline.lead.id == lead
    server.delete(lead)
    server.repost(lead, "late")
    room.once()
    assert (
        room.texts()
        == [room.stories(slot="all")[0].headline.text]
        == ["Kesh bridge closed by the flood, witnesses say"]
    )


def test_deleted_account_is_erased_and_a_paused_one_is_not(room, server):
    room.once()
    for name, status in (("gone", "deleted"), ("away", "deactivated")):
        server.post(f"flood {name}", by=name)
        server.close_account(name, status)
    room.once()
    assert room.texts() == ["flood away"]


def test_dropped_stream_is_joined_again_where_it_stopped(room, server):
    with room.collecting():
        eventually(lambda: server.listeners)
        server.post("flood one")
        eventually(room.texts)
        server.connection += 1
        eventually(lambda: not server.listeners)
        server.post("flood two")
        eventually(lambda: room.texts() == ["flood one", "flood two"])
        eventually(lambda: room.status().state is State.OK and room.status().gaps[0].until)


def test_stale_cursor_is_recorded_as_a_gap(room, server):
    room.once()
    server.post("flood one")
    room.once()
    server.oldest_seq = 10**6
    server.post("flood two")
    room.once()
    assert room.texts() == ["flood one", "flood two"]
    assert "no longer had our place" in room.status().gaps[0].reason


def test_look_up_without_a_login_reads_the_recent_stream(room, server):
    server.post("Ferry is late #ferry")
    assert room.fetch("#ferry")[0].posts == 1
    assert not server.asked("searchPosts")


def test_search_logs_in_once_and_refreshes_an_expired_token(room):
    server = room.add("bluesky", BlueskyServer(), handle="me.example", app_password=BlueskyServer.PASSWORD)
    server.post("Ferry is late #ferry")
    for access in ("access-0", "access-0", "access-1"):
        server.access = access
        assert room.fetch("#ferry")[0].posts == 1
    assert (len(server.asked("createSession")), len(server.asked("refreshSession"))) == (1, 1)


def test_wrong_password_is_not_tried_again_and_again(room):
    server = room.add("bluesky", BlueskyServer(), handle="me.example", app_password="wrong")
    assert all("app password" in room.fetch("#ferry")[0].problem for _ in range(3))
    assert len(server.asked("createSession")) == 1

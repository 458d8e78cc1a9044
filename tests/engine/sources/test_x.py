import pytest

from engine.collect import on_demand
from engine.sources import http
from engine.status import State
from tests.servers.x import XServer


@pytest.fixture
def server(room):
    room.watch("flood")
    return room.add("x", XServer(), token=XServer.TOKEN)


def test_off_without_a_token(room):
    server = room.add("x", XServer())
    room.watch("flood")
    room.once()
    assert (server.requests, room.status().state) == ([], State.OFF)


@pytest.mark.parametrize("noun", ["tweet", "post"])
def test_either_vocabulary_gives_long_posts_and_counts(room, server, noun):
    server.noun = noun
    server.post(text := "The flood " + "goes on and on " * 30 + "to the end")
    room.once()
    [post] = room.posts()
    assert (post.text, post.author.handle, post.author.followers, post.author.posts, post.reposts) == (
        text,
        "ann",
        4321,
        77,
        3,
    )


def test_queries_are_translated_and_packed_within_the_limit(room, server):
    room.watch(
        '#kesh "storm surge" -drill', "from:clerk", "from:ann.bsky.social", "rail*", *(f"word{n}" for n in range(80))
    )
    room.once()
    asked = [query["query"] for query in server.asked("/recent")]
    assert len(asked) == 2
    assert asked[0].startswith('flood OR (#kesh "storm surge" -drill) OR from:clerk OR rail OR word0')
    assert room.status().state is State.NOTHING_NEW


@pytest.mark.parametrize(("cap", "pages"), [(20, 4), (5, 11)])
def test_pages_are_followed_past_an_empty_one_and_nothing_is_paid_for_twice(room, cap, pages):
    server = room.add("x", XServer(), token=XServer.TOKEN, daily_cap=cap)
    room.watch("flood")
    server.post("flood 0")
    room.once()
    server.empty_first_page = True
    for number in range(1, 251):
        server.post(f"flood {number}")
    room.once()
    room.once()
    assert len(set(room.texts())) == 251
    assert server.mills == 251 * 5 + pages * 10
    assert room.status().spent_today == server.mills / 1000


def test_stale_cursor_gives_way_to_a_time(room, server):
    server.post("flood one")
    room.once()
    server.ids_expire = True
    server.post("flood two")
    room.once()
    assert room.texts() == ["flood one", "flood two"]


def test_cap_holds_across_restarts_and_on_demand(room):
    server = room.add("x", XServer(), token=XServer.TOKEN, daily_cap=1)
    room.watch("flood")
    for _ in range(5):
        for number in range(60):
            server.post("flood", by=f"user{number}")
        room.once()
    [fetched] = room.fetch("flood")
    assert 500 < server.mills <= 1000
    assert room.status().state is State.OUT_OF_CREDIT
    assert "cap of $1.00" in fetched.problem


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_search_without_an_answer_costs_at_most_a_quarter_of_the_cap(room, server, monkeypatch, is_cancelled):
    room.once()
    server.stall()
    if is_cancelled:
        monkeypatch.setattr(on_demand, "FETCH_TIMEOUT_SECONDS", 2)
        room.fetch("flood")
    else:
        monkeypatch.setattr(http, "REPLY_TIMEOUT_SECONDS", 2)
        room.once()
    dearest_reply = int(server.asked("/recent")[1]["max_results"]) * 45 / 1000
    assert room.status().spent_today == dearest_reply <= 5 / 4


def test_look_up_gives_a_hundred_posts_however_small_its_pages(room, server):
    for number in range(130):
        server.post(f"flood {number}")
    assert [fetched.posts for fetched in room.fetch("flood")] == [100]


def test_poll_gives_a_thousand_posts_however_small_its_pages(room):
    server = room.add("x", XServer(), token=XServer.TOKEN, daily_cap=10)
    room.watch("flood")
    room.once()
    for number in range(1010):
        server.post(f"flood {number}")
    room.once()
    assert len(room.posts()) == 1000


@pytest.mark.parametrize(
    ("status", "kind", "state"),
    [
        (402, "credits-depleted", State.OUT_OF_CREDIT),
        (429, "usage-capped", State.OUT_OF_CREDIT),
        (403, "SpendCapReached", State.OUT_OF_CREDIT),
        (429, "rate-limit", State.RATE_LIMITED),
        (403, "client-forbidden", State.BLOCKED),
    ],
)
def test_refusals_are_told_apart_and_cost_nothing(room, server, status, kind, state):
    server.fail(status, f'{{"type": "https://api.x.com/2/problems/{kind}"}}')
    room.once()
    assert (room.status().state, room.status().spent_today) == (state, 0)


def test_edit_replaces_the_earlier_version(room, server):
    first = server.post("flood: 3 hurt")
    room.once()
    server.post("flood: 5 hurt", replaces=first)
    room.once()
    assert room.texts() == ["flood: 5 hurt"]


def test_recheck_erases_deleted_posts(room, server, wiredesk):
    kept, gone = server.post("flood kept"), server.post("flood gone")
    room.once()
    del server.posts[gone]
    assert wiredesk("recheck").out == "Checked 2 posts and erased 1.\n"
    assert [post.id for post in room.posts()] == [str(kept)]

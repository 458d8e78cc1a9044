"""Moderation labels and authors' names, which come from the API and never with the stream."""

import time
from contextlib import closing

import pytest

from engine import QueryError
from engine.formats.networks.bluesky import parse_view
from engine.placements import ARCHIVE, HISTORY
from engine.post import BLUESKY, Author, Post
from engine.sources import bluesky_accounts, bluesky_review, http
from engine.status import ProblemKind, State
from engine.store import migrations, posts
from engine.store.database import transaction
from engine.store.store import Store
from tests.servers.bluesky import BlueskyServer
from tests.servers.loopback import eventually, iso

pytestmark = pytest.mark.usefixtures("brief_listening")

REPORT = "Police say the flood has closed the Kesh bridge"
LOGIN = {"handle": "me.example", "app_password": BlueskyServer.PASSWORD}


@pytest.fixture
def server(room):
    room.watch("flood")
    return room.add("bluesky", BlueskyServer())


def authors(room, query=""):
    return sorted(post.author.handle.removesuffix(".bsky.social") for post in room.posts(query))


def problems(room):
    with room.wire() as wire:
        return {problem.subject or problem.kind: problem.detail for problem in wire.status().problems}


def picture(room):
    return [story.image and story.image.rpartition("/")[2] for story in room.stories(slot="all", top=None)]


def test_labelled_accounts_and_posts_are_left_out_with_their_reposts(room, server):
    for label in ("spam", "impersonation", "!hide"):
        server.label(name := label.strip("!"), label)
        server.repost(server.post(REPORT, by=name), "fan")
    server.label("shy", "!no-unauthenticated", on_profile=True)
    server.post(REPORT, by="shy")
    server.label(scam := server.post("Give to the flood fund here", by="bob"), "scam")
    server.repost(scam, "fan")
    server.repost(server.post(REPORT), "spam")
    room.once()
    assert authors(room) == ["ann"]


def test_label_that_is_taken_back_expired_harmless_or_only_on_the_avatar_hides_nothing(room, server):
    server.label("ann", "spam", cts=iso(time.time() - 60))
    server.label("ann", "spam", neg=True)
    server.label("bob", "spam", exp=iso(time.time() - 60))
    server.label("cat", "bridged-from-elsewhere")
    server.label("dan", "rude", on_profile=True)
    for name in ("ann", "bob", "cat", "dan"):
        server.post(REPORT, by=name)
    room.once()
    assert authors(room) == ["ann", "bob", "cat", "dan"]


@pytest.mark.parametrize(("password", "shown"), [(BlueskyServer.PASSWORD, ["shy"]), ("wrong", [])])
def test_members_only_account_needs_a_login_that_works(room, password, shown):
    server = room.add("bluesky", BlueskyServer(), handle="me.example", app_password=password)
    room.watch("flood")
    server.label("shy", "!no-unauthenticated", on_profile=True)
    server.post(REPORT, by="shy")
    room.once()
    assert (authors(room), len(server.asked("createSession"))) == (shown, 1)


@pytest.mark.parametrize(("query", "login"), [("#kesh", {}), ("#kesh", LOGIN), ("from:bob.bsky.social", {})])
def test_look_up_honours_labels(room, query, login):
    server = room.add("bluesky", BlueskyServer(), **login)
    server.label("spammer", "spam")
    server.post("Buy now #kesh", by="spammer", age=60)
    server.label(server.post("Hidden #kesh", by="bob", age=60), "!hide")
    server.post("Bridge closed #kesh", by="bob", age=60)
    room.fetch(query)
    assert room.texts() == ["Bridge closed #kesh"]


@pytest.mark.parametrize("age", [0, 60])
@pytest.mark.parametrize(("labelled", "shown"), [(None, "bridge@jpeg"), ("account", None), ("post", None)])
def test_picture_is_shown_only_if_neither_its_post_nor_its_account_is_labelled(room, server, labelled, shown, age):
    uri = server.post(REPORT, picture="bridge", age=age)
    if labelled:
        server.label(uri if labelled == "post" else "ann", "porn")
    room.once()
    assert picture(room) == [shown]


def test_picture_of_a_saved_reply_is_sensitive_if_its_account_is_labelled():
    server = BlueskyServer()
    server.label("ann", "porn")
    assert parse_view(server.view(server.post(REPORT, picture="bridge"))).sensitive


def test_picture_waits_for_its_check_and_the_failure_is_named(room, server, monkeypatch):
    monkeypatch.setattr(bluesky_review, "RETRY_SECONDS", 0.2)
    server.refused["getPosts"] = 503
    server.post(REPORT, picture="bridge", age=60)
    room.once()
    assert (picture(room), list(problems(room))) == ([None], [ProblemKind.LABELS])
    server.refused.clear()
    room.once()
    assert (picture(room), problems(room)) == (["bridge@jpeg"], {})


def test_labels_that_come_after_the_first_look_are_applied(room, server, monkeypatch):
    monkeypatch.setattr(bluesky_review, "LAST_LOOK_SECONDS", 4)
    shown, scam = server.post(REPORT, picture="bridge"), server.post("Give to the flood fund here", by="bob")
    room.once()
    server.label(shown, "graphic-media")
    server.label(scam, "scam")
    with room.collecting():
        eventually(lambda: room.texts() == [REPORT] and picture(room) == [None])


def test_picture_that_an_edit_adds_is_checked(room, server):
    uri = server.post(REPORT)
    room.once()
    server.post(REPORT, picture="other", rkey=uri.rpartition("/")[2])
    server.label(uri, "porn")
    room.once()
    assert room.posts()[0].pictures and picture(room) == [None]


def test_crowd_is_named_by_several_requests_at_once_however_slow_they_are(room, server, monkeypatch):
    monkeypatch.setattr(bluesky_review, "WAIT_SECONDS", 0.5)
    server.profile_seconds = 0.3
    names = [f"user{number}" for number in range(1047)]
    for name in names:
        server.post(f"A flood, says {name}", by=name)
    room.once()
    assert authors(room) == sorted(names)
    assert 1 < server.most_asking <= 20


def test_authors_are_named_and_screened_later_even_after_a_restart(room, server, monkeypatch):
    monkeypatch.setattr(bluesky_review, "RETRY_SECONDS", 0.2)
    (room.folder / "trusted.txt").write_text("ann.bsky.social")
    room.set(trusted="trusted.txt")
    server.refused["app.bsky.actor"] = server.refused["getPosts"] = 503
    server.label("spammer", "spam")
    server.repost(server.post(REPORT), "fan")
    server.post("Flood sale", by="spammer")
    room.once()
    assert authors(room) == ["did:plc:ann", "did:plc:fan", "did:plc:spammer"]
    server.refused.clear()
    server.sealed = len(server.events)
    room.once()
    assert (authors(room), authors(room, "from:ann.bsky.social"), problems(room)) == (["ann", "fan"], ["ann"], {})
    assert room.stories(slot="all")[0].headline.lead.author.trusted
    assert authors(room, "from:did:plc:ann") == []


@pytest.mark.parametrize(
    "handle", ["bob_smith.bsky.social", "bob.bsky.social.", "böb.bsky.social", "https://bsky.app/profile/bob.test"]
)
def test_malformed_handle_is_refused_when_it_is_typed(room, handle):
    with pytest.raises(QueryError, match="cannot be followed"):
        room.watch(f"from:{handle}")


def test_handles_of_every_network_are_accepted(room):
    room.watch(
        *(typed := [f"from:{name}" for name in ("bob_x", "@Bob-1.bsky.social", "b_b@town.example", "bbc.co.uk")])
    )
    with room.wire() as wire:
        assert wire.watching() == typed


def test_account_whose_posts_cannot_come_is_named_and_stops_no_other(room):
    server = room.add("bluesky", BlueskyServer())
    names = ["bob_smith.bsky.social", "digits.123", "nobody.bsky.social", "shy.bsky.social", "spammer.bsky.social"]
    (room.folder / "trusted.txt").write_text("\n".join([*names, "clerk.bsky.social"]))
    room.set(trusted="trusted.txt")
    server.missing.add("did:plc:nobody")
    server.label("shy", "!no-unauthenticated", on_profile=True)
    server.label("spammer", "spam")
    room.once()
    server.post("Council meets at noon", by="clerk")
    room.once()
    assert (room.texts(), room.status().state) == (["Council meets at noon"], State.OK)
    reasons = ["only the letters", "no such account", "no such account", "app_password", "'spam'"]
    found = problems(room)
    assert [reason in found[f"from:{name}"] for name, reason in zip(names, reasons, strict=True)] == [True] * 5
    (room.folder / "trusted.txt").write_text("clerk.bsky.social")
    room.once()
    assert problems(room) == {}


def test_api_that_never_answers_does_not_stop_the_stream(room, server, monkeypatch):
    for module in (bluesky_review, bluesky_accounts):
        monkeypatch.setattr(module, "WAIT_SECONDS", 0.2)
    monkeypatch.setattr(http, "REPLY_TIMEOUT_SECONDS", 600)
    server.profile_seconds = 600
    (room.folder / "trusted.txt").write_text("clerk.bsky.social")
    room.set(trusted="trusted.txt")
    with room.collecting():
        for count in (1, 2):
            server.post(f"flood {count}")
            eventually(lambda count=count: authors(room) == ["did:plc:ann"] * count)


def test_followed_account_that_cannot_be_looked_up_is_an_outage_and_loses_nothing(room):
    server = room.add("bluesky", BlueskyServer())
    room.watch("from:clerk.bsky.social")
    room.once()
    server.refused["getProfiles"] = 503
    server.post("Council meets at noon", by="clerk")
    room.once()
    assert room.status().state is State.UNREACHABLE
    server.refused.clear()
    room.once()
    assert (room.texts(), problems(room)) == (["Council meets at noon"], {})


def test_upgrade_lists_the_collected_posts_whose_authors_have_no_name(room, server):
    unnamed = [
        Post(server.post(REPORT, by=name), REPORT, BLUESKY, Author(f"did:plc:{name}")) for name in ("ann", "bob")
    ]
    with closing(Store(room.path)) as store:
        posts.add_posts(store.db, unnamed[:1], HISTORY)
        posts.add_posts(store.db, unnamed[1:], ARCHIVE)
        store.db.executescript("DROP TABLE streams; DROP TABLE reviews")
        with transaction(store.db):
            migrations._create_stream_tables(store.db)
    with room.wire() as wire:
        wire.unwatch("flood")
    room.once()
    assert authors(room) == ["ann", "did:plc:bob"]
    assert "bob" not in str(server.requests)  # what was imported is never sent


def test_post_that_an_upgrade_lists_is_asked_about_again_after_a_failure(room, server, monkeypatch):
    monkeypatch.setattr(bluesky_review, "RETRY_SECONDS", 0.2)
    with closing(Store(room.path)) as store:
        posts.add_posts(store.db, [Post(server.post(REPORT), REPORT, BLUESKY, Author("did:plc:ann"))], HISTORY)
        store.db.executescript("DROP TABLE streams; DROP TABLE reviews")
        with transaction(store.db):
            migrations._create_stream_tables(store.db)
    with room.wire() as wire:
        wire.unwatch("flood")
    server.refused["getProfiles"] = 503
    room.once()
    server.refused.clear()
    with room.collecting():
        room.watch("from:clerk.bsky.social")
        eventually(lambda: authors(room) == ["ann"])

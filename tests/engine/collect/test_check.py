import socket
import threading

import pytest

from engine import SAMPLE_DAY, SourceList
from engine.collect import check
from engine.sources.trial import describe_feed
from tests.servers.bluesky import BlueskyServer
from tests.servers.feeds import FeedServer
from tests.servers.mastodon import MastodonServer
from tests.servers.site import Site, feed, page
from tests.servers.telegram import TelegramServer
from tests.servers.x import XServer


def checked(room, **options):
    return {
        line.name: f"{line.verdict} {line.detail}" for line in SourceList(room.path, room.settings).check(**options)
    }


def test_each_kind_of_source_is_tried_and_no_post_is_stored(room):
    room.add("rss", FeedServer(), "/search?q={query}", name="search").post("Old news", age=3 * 86400 + 5)
    room.add("mastodon", MastodonServer(), name="town").post("#news of the flood")
    room.add("bluesky", BlueskyServer(), name="sky", handle="me.example", app_password=BlueskyServer.PASSWORD)
    room.add("replay", name="day", path=str(SAMPLE_DAY))
    assert checked(room) == {
        "search": "ok it is a feed with 1 entry, the newest 3 days old",
        "town": "ok it gave 1 post for #news",
        "sky": "ok its stream is open, and the login is accepted",
        "day": "ok its file has posts",
        "Telegram bot": "skipped there is no token; to use the bot, put one in WIREDESK_TELEGRAM_TOKEN",
    }
    assert room.posts() == []


def test_each_failure_has_a_remedy_and_no_secret(room):
    room.add("rss", Site(), "/s3cret", name="page").pages["/s3cret"] = page()
    room.add("rss", Site(), "/feed?key=s3cret", name="gone")
    room.add("mastodon", MastodonServer(), name="town", token="s3cret")
    room.add("bluesky", BlueskyServer(), name="login", handle="me.example", app_password="s3cret")
    room.add("bluesky", BlueskyServer(), name="stream").fail(503)
    room.add("x", XServer(), name="x", token="s3cret")
    room.add("replay", name="day", path="missing.jsonl")
    lines = checked(room, send=True)
    del lines["Telegram bot"]
    assert [
        line for line in lines.values() if not line.startswith("failed") or "; " not in line or "s3cret" in line
    ] == []
    assert "app password" in lines["login"]


def test_x_is_asked_only_with_send_and_then_for_its_smallest_page(room):
    x = room.add("x", XServer(), name="x", token=XServer.TOKEN)
    assert checked(room)["x"].startswith("skipped") and x.requests == []
    assert checked(room, send=True)["x"] == "ok its search answers"
    assert [query["max_results"] for _, query in x.requests] == ["10"]


@pytest.mark.parametrize(
    ("token", "line"),
    [
        (TelegramServer.TOKEN, "ok the token is that of @kesh_desk_bot"),
        ("4242:s3cret", "failed Telegram does not accept the token; copy it again from @BotFather"),
        ("s3cret", "failed the token does not look like 123456:ABC-def; get one from @BotFather and put it in "),
    ],
)
def test_the_bots_token(room, monkeypatch, token, line):
    telegram = room.enter_context(TelegramServer())
    room.config.write_text(f'sources = []\n[telegram]\napi_url = "{telegram.url}"')
    monkeypatch.setenv("WIREDESK_TELEGRAM_TOKEN", token)
    assert checked(room)["Telegram bot"].startswith(line)
    assert telegram.sent == []


def test_hosts_and_names_that_hang_hold_up_neither_the_others_nor_the_end(room, monkeypatch):
    monkeypatch.setattr(check, "CHECK_SECONDS", 5)
    released, look_up = threading.Event(), socket.getaddrinfo
    room.callback(released.set)

    def hanging(host, *args, **kwargs):
        if str(host).strip("b'").endswith(".invalid"):
            released.wait()
            raise socket.gaierror
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", hanging)
    site = room.enter_context(Site())
    site.pages["/feed"] = feed("Ledger")
    for n in range(25):
        room.add("rss", url=f"{site.url}/hang/{n}")
        room.add("rss", url=f"http://{n}.invalid/")
    room.add("rss", name="last", url=f"{site.url}/feed")
    lines = checked(room)
    assert lines["last"].startswith("ok")
    assert sum("did not answer within" in line for line in lines.values()) == 50


def test_of_a_long_feed_only_the_start_is_parsed():
    long = feed("Ledger", *(f"Headline {n}" for n in range(100))).encode()
    assert describe_feed(long) == "it is a feed with 100 entries"
    assert describe_feed(long, 1000) == "it is a feed"
    assert describe_feed(b"<!--" + b" " * 1000 + b"-->" + long, 1000) == "it is a feed with 100 entries"

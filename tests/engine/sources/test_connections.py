"""Certificates and proxies, for each kind of client."""

import re
from urllib.parse import urlsplit

import httpx
import pytest
import trustme
from aiohttp import web

from engine.sources.connections import proxy_for, tls_context
from engine.status import State
from tests.bot.running import RunningBot
from tests.servers.bluesky import BlueskyServer
from tests.servers.feeds import FeedServer
from tests.servers.loopback import eventually
from tests.servers.proxy import ProxyServer
from tests.servers.telegram import TelegramServer


@pytest.fixture
def company(tmp_path):
    """A company's own authority."""
    (authority := trustme.CA()).cert_pem.write_to_path(tmp_path / "company.pem")
    tls_context.cache_clear()
    yield authority
    tls_context.cache_clear()


def secure(server, authority):
    server.certificate = authority.issue_cert("127.0.0.1")
    return server


def trust_company(monkeypatch, folder):
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "company.pem"))
    tls_context.cache_clear()


def add_feed_and_stream(room, authority=None):
    room.watch("ferry")
    feed, stream = (secure(server, authority) if authority else server for server in (FeedServer(), BlueskyServer()))
    return room.add("rss", feed, "/feed"), room.add("bluesky", stream)


def outcomes(room):
    room.once()
    return {(status.state.is_fault, status.detail) for status in (room.status(0), room.status(1))}


@pytest.mark.slow
def test_feeds_and_the_stream_trust_the_same_authorities(room, company, monkeypatch, tmp_path):
    add_feed_and_stream(room, company)
    [(is_fault, detail)] = outcomes(room)
    assert is_fault and re.fullmatch(r"its certificate is not trusted \(.+\); .* SSL_CERT_FILE", detail)
    trust_company(monkeypatch, tmp_path)
    assert outcomes(room) == {(False, None)}


def test_python_without_authorities_of_its_own_has_certifis(company, monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "missing"))
    assert "ISRG Root X1" in str(tls_context().get_ca_certs())


@pytest.mark.parametrize("scheme", ["socks5://", "socks5h://", "socks://", "http://", ""])
def test_feeds_and_the_stream_go_through_a_proxy(room, company, monkeypatch, tmp_path, scheme):
    servers, proxy = add_feed_and_stream(room, company), room.enter_context(ProxyServer())
    trust_company(monkeypatch, tmp_path)
    monkeypatch.setenv("ALL_PROXY", scheme + proxy.address)
    monkeypatch.setenv("NO_PROXY", "fd00::/8, [::1], 10.0.0.0/8, .example")
    assert outcomes(room) == {(False, None)}
    assert proxy.ports == {urlsplit(server.url).port for server in servers}


@pytest.mark.parametrize(
    "proxy", ["socks4://127.0.0.1:9", "http://ann:s3cret@", "http://127.0.0.1:x", "127.0.0.1:99999"]
)
def test_unusable_proxy_gets_one_sentence(room, monkeypatch, proxy):
    servers = add_feed_and_stream(room)
    monkeypatch.setenv("ALL_PROXY", proxy)
    assert outcomes(room) == {(True, "ALL_PROXY is not usable; write it as http://host:port or socks5://host:port")}
    assert not any(server.requests for server in servers)


@pytest.mark.parametrize("scheme", ["socks5", "http"])
def test_proxy_that_is_down_is_named(room, monkeypatch, scheme):
    add_feed_and_stream(room)
    with ProxyServer() as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://ann:s3cret@{proxy.address}")
    [(is_fault, detail)] = outcomes(room)
    assert is_fault and detail.startswith("the connection through the proxy failed")


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("https://news.example/", "http://secure.example:3128"),
        ("wss://news.example/", "http://secure.example:3128"),
        ("http://news.example/", "socks5h://any.example:1080"),
        ("https://feeds.office.example/", None),
        ("https://10.1.2.3:8443/", None),
        ("https://[fd00::7]/", None),
    ],
)
def test_choice_of_proxy(monkeypatch, url, proxy):
    monkeypatch.setenv("HTTPS_PROXY", "secure.example:3128")
    monkeypatch.setenv("ALL_PROXY", "socks5://any.example:1080")
    monkeypatch.setenv("NO_PROXY", "office.example,10.0.0.0/8,fd00::/8")
    assert proxy_for(httpx.URL(url)) == proxy


def test_stream_follows_no_redirect(room):
    room.watch("ferry")
    stream, elsewhere = room.add("bluesky", BlueskyServer()), room.enter_context(BlueskyServer())

    async def redirect(request):
        raise web.HTTPFound(elsewhere.url.replace("http", "ws") + request.path_qs)

    stream.fault = redirect
    room.once()
    assert room.status().state is State.BROKEN
    assert [path for path, _ in elsewhere.requests if "subscribe" in path] == []


@pytest.mark.slow
def test_bot_names_the_certificate_and_then_works_through_a_proxy(tmp_path, company):
    with ProxyServer() as proxy, RunningBot(tmp_path, telegram=secure(TelegramServer(), company)) as bot:
        first = bot.spawn()
        eventually(lambda: "Cannot reach Telegram: its certificate is not trusted" in bot.log, 60)
        first.kill()
        bot.spawn(SSL_CERT_FILE=tmp_path / "company.pem", ALL_PROXY=f"socks5://{proxy.address}", NO_PROXY="fd00::/8")
        eventually(lambda: "is running" in bot.log, 60)
        assert "private" in bot.telegram.ask(7, "/list").text
        assert proxy.ports == {urlsplit(bot.telegram.url).port} and "Traceback" not in bot.log

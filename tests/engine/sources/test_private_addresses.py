"""The guard against private addresses. Names and connections are pretended, so no test here leaves loopback."""

import asyncio
from ipaddress import ip_address

import httpcore
import pytest

from engine.sources import connections
from engine.sources.base import SourceError
from engine.sources.connections import PrivateAddressError, is_public
from engine.sources.http import Client, new_pool
from engine.status import State
from tests.servers.feeds import FeedServer

PUBLIC, OTHER_PUBLIC, PRIVATE, PROXY = "93.184.216.34", "93.184.216.35", "10.0.0.7", "10.0.0.8"


class PretendedNetwork:
    """Stands in for the resolver and for every socket."""

    def __init__(self):
        self.names = {"news.example": [PUBLIC], "other.example": [OTHER_PUBLIC], "office.example": [PRIVATE]}
        self.redirects = {}  # by IP address
        self.dead = set()
        self.connected = []
        self.after_look_up = {}  # what names answer from their second look-up on

    async def resolve(self, host):
        try:
            return [str(ip_address(host))]
        except ValueError:
            found = self.names.get(host, [])
            self.names |= self.after_look_up
            return found

    async def connect_tcp(self, host, port, *_, **__):
        address = (await self.resolve(host))[0]
        if address in self.dead:
            raise httpcore.ConnectError
        self.connected.append(address)
        head = f"302 Found\r\nLocation: {self.redirects[address]}" if address in self.redirects else "200 OK"
        stream = httpcore.AsyncMockStream([f"HTTP/1.1 {head}\r\nContent-Length: 0\r\n\r\n".encode()] * 9)
        stream.get_extra_info = {"server_addr": (address, port)}.get
        return stream


@pytest.fixture
def network(monkeypatch):
    network = PretendedNetwork()
    monkeypatch.setattr(connections, "resolve", network.resolve)
    monkeypatch.setattr(httpcore.AnyIOBackend, "connect_tcp", network.connect_tcp)
    return network


def get(url, **options):
    async def run():
        async with new_pool() as pool:
            return await Client(pool, **options).get(url)

    return asyncio.run(run())


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1%lo fd00::1 "  # noqa: SIM905
    "fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::".split(),
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}", f"::ffff:{PUBLIC}"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("host", [PRIVATE, "[fd00::1]", "office.example", "both.example"])
def test_address_that_was_not_typed_must_be_public(network, host):
    network.names["both.example"] = [PUBLIC, PRIVATE]
    with pytest.raises(PrivateAddressError):
        get(f"http://{host}/feed", public_only=True)
    assert network.connected == []


@pytest.mark.parametrize("public_only", [False, True])
def test_public_host_redirects_only_to_public_ones(network, public_only):
    network.redirects = {PUBLIC: "http://other.example/moved"}
    reply = get("http://news.example/", public_only=public_only)
    assert (reply.url, reply.from_public_host) == ("http://other.example/moved", True)
    network.redirects[OTHER_PUBLIC] = "http://office.example/"
    with pytest.raises(PrivateAddressError):
        get("http://news.example/", public_only=public_only)
    assert PRIVATE not in network.connected


def test_typed_private_address_may_lead_to_private_ones_but_not_by_way_of_a_public_one(network):
    network.redirects = {"10.0.0.1": "http://office.example/"}
    assert not get("http://10.0.0.1/").from_public_host
    network.redirects = {"10.0.0.1": "http://news.example/", PUBLIC: "http://office.example/"}
    with pytest.raises(PrivateAddressError):
        get("http://10.0.0.1/")


def test_name_cannot_change_its_answer_after_the_check(network):
    network.after_look_up = {"news.example": [PRIVATE]}
    get("http://news.example/", public_only=True)
    assert network.connected == [PUBLIC]


def test_typed_name_that_turns_private_cannot_redirect_to_itself(network):
    network.after_look_up, network.redirects = {"news.example": [PRIVATE]}, {PUBLIC: "/again"}
    with pytest.raises(PrivateAddressError):
        get("http://news.example/")


def test_open_connection_to_a_private_host_is_not_lent(network):
    async def run():
        async with new_pool() as pool:
            await Client(pool).get("http://office.example/")
            await Client(pool, public_only=True).get("http://office.example/")

    with pytest.raises(PrivateAddressError):
        asyncio.run(run())


def test_next_address_of_a_host_is_tried(network):
    network.names["news.example"], network.dead = [PUBLIC, OTHER_PUBLIC], {PUBLIC}
    get("http://news.example/", public_only=True)
    assert network.connected == [OTHER_PUBLIC]


def test_redirects_end(network):
    network.redirects = {PUBLIC: "/again"}
    with pytest.raises(SourceError, match="redirects more than 5 times"):
        get("http://news.example/")


@pytest.mark.parametrize("host", [PRIVATE, "office.example", "intranet", "printer.local.", "0x0a.7"])
def test_guard_holds_behind_a_proxy(network, monkeypatch, host):
    monkeypatch.setenv("HTTP_PROXY", f"http://{PROXY}:3128")
    assert get("http://known-only-to-the-proxy.example/", public_only=True).status == 200
    with pytest.raises(PrivateAddressError):
        get(f"http://{host}/", public_only=True)
    assert network.connected == [PROXY]


def test_guard_holds_at_every_poll_and_look_up(room):
    server = room.add("rss", FeedServer(), "/search?q={query}", public_only=True)
    room.watch("flood")
    room.once()
    assert (room.status().state, room.status().detail) == (State.BLOCKED, str(PrivateAddressError()))
    assert "private address" in room.fetch("storm")[0].problem
    assert server.requests == []

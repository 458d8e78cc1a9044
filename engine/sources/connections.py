"""How a request reaches its host: through which proxy, and never at a private address when it must be public."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from engine.sources.base import SourceError
from engine.status import State

CONNECT_SECONDS = 6.0  # for each of a host's addresses, so that a dead one leaves time for the next

_NAT64 = ip_network("64:ff9b::/96")  # where a network with only IPv6 puts the IPv4 internet
_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa", ".lan", ".corp", ".home")
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)  # stalled sources use up no shared limit


class PrivateAddressError(SourceError):
    """An address that the user did not type is on this computer or its network."""

    def __init__(self) -> None:
        message = "it leads to a private address, which is read only if you type that address yourself"
        super().__init__(State.BLOCKED, message, sent=False)


class Transport(httpx.AsyncBaseTransport):
    """Sends each request directly or through its proxy.

    It obeys a request's extension `public_only`, and sets a response's `from_public_host`.
    """

    def __init__(self) -> None:
        self._routes: dict[tuple[str | None, bool], httpx.AsyncHTTPTransport] = {}
        self._context = httpx.create_ssl_context()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        proxy, public_only = proxy_for(request.url), request.extensions.get("public_only", False)
        if proxy:
            from_public_host = await _seems_public(request.url.raw_host.decode())
            if public_only and not from_public_host:
                raise PrivateAddressError
        response = await self._route(proxy, public_only).handle_async_request(request)
        if not proxy:  # the name is not looked up again, since its owner could give another answer
            peer = response.extensions["network_stream"].get_extra_info("server_addr")
            from_public_host = not peer or is_public(peer[0])
        response.extensions["from_public_host"] = from_public_host
        return response

    async def aclose(self) -> None:
        for route in self._routes.values():
            await route.aclose()

    def _route(self, proxy: str | None, public_only: bool) -> httpx.AsyncHTTPTransport:
        """Requests that must be public have connections of their own, so that they reuse none to a private host."""
        if (proxy, public_only) not in self._routes:
            route = httpx.AsyncHTTPTransport(verify=self._context, limits=_LIMITS, proxy=proxy)
            if public_only and not proxy:
                route._pool._network_backend = _PublicNetwork()  # httpx does not pass this option on to httpcore
            self._routes[proxy, public_only] = route
        return self._routes[proxy, public_only]


class _PublicNetwork(httpcore.AsyncNetworkBackend):
    """Connects to the very addresses that it has checked, so that a name cannot change its answer in between."""

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        addresses = await resolve(host)
        if not all(map(is_public, addresses)):
            raise PrivateAddressError
        for address in sorted(addresses, key=lambda address: ":" in address):  # IPv6 is more often set up and dead
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await httpcore.AnyIOBackend().connect_tcp(address, port, CONNECT_SECONDS)
        raise httpcore.ConnectError


def is_public(address: str) -> bool:
    """Whether an IP address is one of the internet, and not of this computer, its network or its cloud."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if inner := ip_address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


async def resolve(host: str) -> list[str]:
    """A host's IP addresses, or none if it is unknown."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return [str(place[0]) for *_, place in found]


async def _seems_public(host: str) -> bool:
    """Judge a host that a proxy will look up. Where only the proxy knows names, the name's form must decide."""
    if addresses := await resolve(host):
        return all(map(is_public, addresses))
    name = host.rstrip(".")
    return "." in name and not name.endswith(_PRIVATE_ENDINGS) and name.rpartition(".")[2][:1].isalpha()


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy that the environment or the system sets for an address."""
    proxies = getproxies()
    if not (proxy := proxies.get(url.scheme) or proxies.get("all")) or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"

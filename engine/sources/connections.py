"""How every client reaches its host: which certificates it trusts, through which proxy, and at which addresses."""

import asyncio
import socket
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING, Any
from urllib.request import getproxies, proxy_bypass

import certifi
import httpcore
import httpx
import socksio

from engine.sources.base import SourceError
from engine.status import State

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

CONNECT_SECONDS = 6.0  # for each of a host's addresses, so that a dead one leaves time for the next

_NAT64 = ip_network("64:ff9b::/96")  # where a network with only IPv6 puts the IPv4 internet
_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa", ".lan", ".corp", ".home")
_PROXY_SCHEMES = {"http": "http", "https": "https", "socks": "socks5h", "socks5": "socks5h", "socks5h": "socks5h"}
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)  # stalled sources use up no shared limit


class PrivateAddressError(SourceError):
    """An address that the user did not type is on this computer or its network."""

    def __init__(self) -> None:
        message = "it leads to a private address, which is read only if you type that address yourself"
        super().__init__(State.BLOCKED, message, sent=False)


class UnusableProxyError(httpx.ProxyError):
    """A proxy's address makes no sense. The message leaves it out, since it can hold a password."""

    def __init__(self, scheme: str) -> None:
        super().__init__(f"{scheme.upper()}_PROXY is not usable; write it as http://host:port or socks5://host:port")


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities, where a company puts its own, and certifi's, since some Pythons have none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def why_unreachable(error: BaseException, *, by_proxy: bool = False) -> str:
    """A clause on a failed connection, with no address or secret in it."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    for cause in causes:
        if isinstance(cause, UnusableProxyError):
            return str(cause)
        if isinstance(cause, ssl.SSLCertVerificationError):
            reason = cause.verify_message.partition(",")[0]  # the rest names the host
            return (
                f"its certificate is not trusted ({reason}); "
                "if your network has certificates of its own, name their file in SSL_CERT_FILE"
            )
    if by_proxy or isinstance(error, httpx.ProxyError):
        return "the connection through the proxy failed; check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY"
    return f"the connection failed ({type(error).__name__})"


class Transport(httpx.AsyncBaseTransport):
    """Sends each request directly or through its proxy.

    It obeys a request's extension `public_only`, and sets a response's `from_public_host`.
    """

    def __init__(self) -> None:
        self._routes: dict[tuple[str | None, bool], httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        proxy, public_only = proxy_for(request.url), request.extensions.get("public_only", False)
        if proxy:
            from_public_host = await _seems_public(request.url.raw_host.decode(), look_up=public_only)
            if public_only and not from_public_host:
                raise PrivateAddressError
        try:
            response = await self._route(proxy, public_only).handle_async_request(request)
        except (httpx.ConnectError, socksio.SOCKSError) as error:
            if proxy:
                raise httpx.ProxyError(type(error).__name__) from error
            raise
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
            through = httpx.Proxy(proxy, ssl_context=_context_for(proxy)) if proxy else None
            route = httpx.AsyncHTTPTransport(verify=tls_context(), limits=_LIMITS, proxy=through)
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


async def _seems_public(host: str, *, look_up: bool) -> bool:
    """Judge a host that a proxy will look up. Where only the proxy knows names, the name's form must decide."""
    with suppress(ValueError):
        return is_public(host)
    with suppress(TimeoutError):
        if look_up and (addresses := await asyncio.wait_for(resolve(host), CONNECT_SECONDS)):
            return all(map(is_public, addresses))
    name = host.rstrip(".")
    return "." in name and not name.endswith(_PRIVATE_ENDINGS) and name.rpartition(".")[2][:1].isalpha()


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy that the environment or the system sets for a web or WebSocket address."""
    proxies = getproxies()
    scheme = next(filter(proxies.get, (url.scheme, url.scheme.replace("ws", "http"), "all")), None)
    if not scheme or proxy_bypass(url.netloc.decode()) or _is_in_ranges(url.host, proxies.get("no", "")):
        return None
    with suppress(httpx.InvalidURL):
        proxy = httpx.URL(text if "://" in (text := proxies[scheme].strip()) else f"http://{text}")
        if proxy.scheme in _PROXY_SCHEMES and proxy.host and (proxy.port or 0) < 2**16:
            return str(proxy.copy_with(scheme=_PROXY_SCHEMES[proxy.scheme]))
    raise UnusableProxyError(scheme)


def _is_in_ranges(host: str, exceptions: str) -> bool:
    """Whether NO_PROXY has a host among its IP addresses and ranges, which urllib does not read."""
    for entry in exceptions.split(","):
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry.strip(" []"), strict=False):
                return True
    return False


def _context_for(address: str | None) -> ssl.SSLContext | None:
    return tls_context() if address and address.startswith(("https:", "wss:")) else None


async def open_websocket(address: str, **options: Any) -> "ClientConnection":
    """Connect as HTTP requests do. A redirect is a refusal, since it could lead to a private address.

    A refusal raises `InvalidStatus`, and any other failure `SourceError`.
    """
    from websockets.asyncio.client import connect
    from websockets.exceptions import InvalidStatus, WebSocketException

    class ConnectWithoutRedirects(connect):
        def process_redirect(self, exc: Exception) -> Exception:
            return exc

    proxy = None
    try:
        if context := _context_for(proxy := proxy_for(httpx.URL(address))):
            options["proxy_ssl"] = context
        return await ConnectWithoutRedirects(address, ssl=_context_for(address), proxy=proxy, **options)
    except InvalidStatus:
        raise
    except (OSError, WebSocketException, UnusableProxyError) as error:
        raise SourceError(State.UNREACHABLE, why_unreachable(error, by_proxy=bool(proxy)), sent=False) from None

"""HTTP for every source: a deadline, a cap on size, the service's own limits, and errors that hold no secret."""

import asyncio
import logging
import time
from collections.abc import Iterable, Mapping
from contextlib import aclosing, suppress
from importlib.metadata import version
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import httpx

from engine.dates import parse_time
from engine.errors import InputError
from engine.formats.files import json_values
from engine.sources.base import SourceError
from engine.sources.connections import Transport, why_unreachable
from engine.sources.turns import Turns
from engine.status import State
from engine.times import DAY

REPLY_TIMEOUT_SECONDS = 20.0  # seconds for a whole reply, however slowly it drips
MAX_REPLY_BYTES = 10_000_000  # bytes, once unpacked
MAX_REDIRECTS = 5
USUAL_WAIT = 60  # seconds, when a service says "too many" and not for how long
USER_AGENT = f"Wiredesk/{version('wiredesk')}"

_LIMIT_HEADERS = ("x-rate-limit-", "x-ratelimit-", "ratelimit-")  # X, Mastodon, Bluesky
_STATES = {
    401: State.BLOCKED,
    402: State.OUT_OF_CREDIT,
    403: State.BLOCKED,
    429: State.RATE_LIMITED,
    451: State.BLOCKED,
}

_turns: WeakKeyDictionary[httpx.AsyncClient, Turns] = WeakKeyDictionary()

for _library in ("httpx", "httpcore", "websockets"):  # they log whole addresses and headers
    logging.getLogger(_library).setLevel(logging.WARNING)


class Reply(NamedTuple):
    """A service's whole answer to a request."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    url: str = ""  # where it came from, after any redirects
    from_public_host: bool = True  # if so, an address found in it must be asked for with `public_only`

    def json(self, expected: type) -> Any:
        if isinstance(value := json_values.decode(self.body.decode(errors="replace")), expected):
            return value
        if self.body.lstrip()[:1] == b"<":
            raise SourceError(State.BLOCKED, "it sent a web page in place of data, as a firewall or log-in page does")
        raise SourceError(State.BROKEN, "its reply is not the JSON that its service sends")


def new_pool() -> httpx.AsyncClient:
    return httpx.AsyncClient(headers={"User-Agent": USER_AGENT}, timeout=None, transport=Transport())


class Client:
    """One source's use of the shared pool.

    With `public_only`, for an address that the user did not type, it reaches no private address. Without it the
    first address may be private, but once a public host has answered, no redirect leads to a private one.
    """

    def __init__(self, pool: httpx.AsyncClient, secrets: Iterable[str] = (), *, public_only: bool = False) -> None:
        self._pool = pool
        self.turns = _turns.setdefault(pool, Turns())
        self.public_only = public_only
        self.secrets = set(secrets)
        self.not_before = 0.0  # until then the service has asked not to be called

    def check_turn(self) -> None:
        if time.time() < self.not_before:
            raise SourceError(State.RATE_LIMITED, "its rate limit is used up", retry_at=self.not_before, sent=False)

    async def get(self, url: str, params: Any = None, *, token: str = "", headers: Mapping[str, str] = {}) -> Reply:
        return await self.request("GET", url, token, headers, params=params)

    async def request(
        self, method: str, url: str, token: str = "", headers: Mapping[str, str] = {}, **options: Any
    ) -> Reply:
        self.check_turn()
        if not (token.isascii() and token.isprintable()):
            raise SourceError(State.BLOCKED, "its token has a character that no token has; copy it again", sent=False)
        headers = {**headers, "Authorization": f"Bearer {token}"} if token else headers
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_SECONDS):
                reply = await self._follow(self._pool.build_request(method, url, headers=headers, **options))
        except TimeoutError:
            raise SourceError(State.UNREACHABLE, f"it did not answer within {REPLY_TIMEOUT_SECONDS:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            sent = not isinstance(error, httpx.ConnectError | httpx.ProxyError)
            raise SourceError(State.UNREACHABLE, why_unreachable(error), sent=sent) from None
        self.not_before = _retry_time(reply) or 0.0
        if reply.status >= 400:
            raise self.refusal(reply)
        return reply

    async def _follow(self, request: httpx.Request) -> Reply:
        """Send a request, and then each one that it is redirected to."""
        public_only = self.public_only
        for _ in range(MAX_REDIRECTS + 1):
            request.extensions = {**request.extensions, "public_only": public_only}
            async with aclosing(await self._pool.send(request, stream=True)) as response:
                public_only = public_only or response.extensions.get("from_public_host", True)
                if not response.next_request:
                    body = await _read(response)
                    return Reply(response.status_code, response.headers, body, str(request.url), public_only)
                request = response.next_request
        raise SourceError(State.BROKEN, f"it redirects more than {MAX_REDIRECTS} times; check the address")

    def refusal(self, reply: Reply) -> SourceError:
        said = reply.body[:100_000].decode(errors="replace")
        for secret in filter(None, self.secrets):
            said = said.replace(secret, "[secret]")
        state = _STATES.get(reply.status, State.UNREACHABLE if reply.status >= 500 else State.BROKEN)
        message = f"it answered {reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
        return SourceError(state, message, retry_at=_retry_time(reply), status=reply.status, reply=said[:2000])


async def _read(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise SourceError(State.BROKEN, f"its reply is larger than {MAX_REPLY_BYTES // 1_000_000} MB")
    return bytes(body)


def _retry_time(reply: Reply) -> float | None:
    """When the service may next be called, if it says that this is not now."""
    headers, now = reply.headers, time.time()
    asked = [headers.get("retry-after")] if reply.status >= 400 else []
    for prefix in _LIMIT_HEADERS:
        if headers.get(f"{prefix}remaining", "0" if reply.status == 429 else "") == "0":
            asked.append(headers.get(f"{prefix}reset"))
    times = [moment for text in asked if text and (moment := _moment(text, now))]
    if reply.status == 429 and not times:
        return now + USUAL_WAIT
    return min(max(times), now + DAY) if times else None


def _moment(text: str, now: float) -> float | None:
    """Read a header's time. Services write seconds to wait, seconds since 1970, or a date."""
    if text.isdecimal() and len(text) < 9:
        return now + int(text)
    with suppress(InputError):
        return parse_time(text).timestamp()
    return None

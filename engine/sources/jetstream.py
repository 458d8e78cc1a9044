"""A connection to Jetstream, Bluesky's stream of everything, in either of its two versions."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from engine.errors import InputError
from engine.formats import fields
from engine.formats.files import json_values
from engine.formats.networks.bluesky import POSTS, REPOSTS, Event
from engine.sources import http
from engine.sources.base import Cursor, SourceError
from engine.sources.connections import open_websocket
from engine.status import State
from engine.times import HOUR

BATCH_SECONDS = 0.5  # seconds of events in one list
MAX_EVENTS = 2000  # in one list, when catching up
MAX_SILENCE_SECONDS = 60  # seconds; the real stream is never quiet
MAX_EVENT_BYTES = 1_000_000  # bytes; the server is asked to leave out any larger, and we skip those that it sends
MAX_FRAME_BYTES = 100_000_000  # bytes; a larger one closes the connection, and no data server would have taken it
KEPT_SECONDS = 36 * HOUR
OVERLAP = 3_000_000  # microseconds; version 1 is not strictly in time order

_V1_PATH = "/subscribe"
_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"


class EventBatch(NamedTuple):
    """Half a second of events, and any stretch before them that was lost."""

    events: list[Event]
    missed: list[tuple[float, str]]


async def listen(url: str, cursor: Cursor, client: http.Client, skipped: list[str]) -> AsyncGenerator[EventBatch, None]:
    """Yield what arrives twice a second. `cursor` holds the last event's `time` in microseconds, and its `seq`."""
    missed = []
    if (stopped := cursor.get("time", 0) / 1e6) and time.time() - stopped > KEPT_SECONDS:
        missed.append((stopped, "Bluesky's stream keeps only 36 hours"))
    try:
        async with await _connect(url, cursor, client) as socket:
            cursor.setdefault("time", int(time.time() * 1e6))
            heard = time.monotonic()
            while time.monotonic() - heard < MAX_SILENCE_SECONDS:
                frames, closed = await _frames(socket)
                heard = time.monotonic() if frames else heard
                if cursor.pop("stale", False) and not missed:
                    missed.append((stopped or time.time(), "Bluesky's stream no longer had our place"))
                yield EventBatch([event for frame in frames if (event := _event(frame, cursor, skipped))], missed)
                missed = []
                if closed:
                    raise SourceError(State.UNREACHABLE, "the stream was closed")
    except (OSError, WebSocketException) as error:
        raise SourceError(State.UNREACHABLE, f"the connection failed ({type(error).__name__})") from None
    raise SourceError(State.UNREACHABLE, f"the stream was silent for {MAX_SILENCE_SECONDS} s")


async def _connect(url: str, cursor: Cursor, client: http.Client) -> ClientConnection:
    """An address without a path is tried as version 2, and then as version 1."""
    parts = urlsplit(url)
    paths = [parts.path] if parts.path.strip("/") else [_V2_PATH, _V1_PATH]
    while True:
        collections, position = "collections", cursor.get("seq", cursor.get("time"))
        if not (version_2 := paths[0].endswith("subscribeEvents")):
            collections, position = "wantedCollections", cursor.get("time") and cursor["time"] - OVERLAP
        wanted = {collections: [POSTS, REPOSTS], "maxMessageSizeBytes": [MAX_EVENT_BYTES]}
        query = urlencode(wanted | ({"cursor": [position]} if position else {}), doseq=True)
        address = parts._replace(scheme=parts.scheme.replace("http", "ws"), path=paths[0], query=query).geturl()
        try:
            return await open_websocket(
                address,
                subprotocols=[Subprotocol("xrpc.v1.json")] if version_2 else None,
                open_timeout=http.REPLY_TIMEOUT_SECONDS,
                close_timeout=1,
                max_size=MAX_FRAME_BYTES,
                user_agent_header=http.USER_AGENT,
            )
        except InvalidStatus as refused:
            headers = {name.lower(): value for name, value in refused.response.headers.raw_items()}
            error = client.refusal(
                http.Reply(refused.response.status_code, headers, bytes(refused.response.body or b""))
            )
        if error.status == 400 and "Cursor" in error.reply and position:
            cursor.pop("seq" if "seq" in cursor else "time")  # a time is moved up to the oldest event that is kept
            cursor["stale"] = True
        elif error.status in (400, 404) and len(paths) > 1:
            del paths[0]
        else:
            raise error


async def _frames(socket: ClientConnection) -> tuple[list[bytes], bool]:
    frames: list[bytes] = []
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(BATCH_SECONDS):
                while len(frames) < MAX_EVENTS:
                    frames.append(await socket.recv(decode=False))
    except ConnectionClosed:
        return frames, True
    return frames, False


def _event(frame: bytes, cursor: Cursor, skipped: list[str]) -> Event | None:
    if len(frame) > MAX_EVENT_BYTES:
        skipped.append(f"it is larger than {MAX_EVENT_BYTES // 1_000_000} MB")
        return None
    if isinstance(value := json_values.decode(frame.decode(errors="replace")), InputError):
        skipped.append(str(value))
    message = fields.record(value)
    if payload := fields.record(message.get("payload")):
        if type(seq := payload.get("seq")) is int:
            cursor["seq"] = seq
            with suppress(InputError):
                if moment := fields.time(payload.get("time")):
                    cursor["time"] = int(moment.timestamp() * 1e6)
        message = payload | {"commit": payload if "operation" in payload else None}
    elif type(micros := message.get("time_us")) is int:
        cursor["time"] = micros
    did = fields.name(message.get("did"))
    return Event(did, fields.record(message.get("commit")), fields.record(message.get("account"))) if did else None

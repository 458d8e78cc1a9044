"""Connections to Jetstream, Bluesky's stream of everything, in either of its two versions."""

import asyncio
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.typing import Subprotocol

from engine.errors import InputError
from engine.formats import fields
from engine.formats.files import json_values
from engine.formats.networks.bluesky import POSTS, REPOSTS, Event
from engine.sources import http
from engine.sources.base import Cursor, SourceError
from engine.sources.connections import open_websocket
from engine.status import State

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BATCH_SECONDS = 0.5  # seconds of events in one list
MAX_EVENTS = 4000  # in one list, when catching up
MAX_SILENCE_SECONDS = 60  # seconds; the whole stream is never quiet
MAX_EVENT_BYTES = 1_000_000  # bytes; the server is asked to leave out any larger, and we skip those that it sends
MAX_FRAME_BYTES = 100_000_000  # bytes; a larger one closes the connection, and no data server would have taken it
OVERLAP = 3_000_000  # microseconds; version 1 is not strictly in time order

_V1_PATH = "/subscribe"
_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"


class Jetstream:
    """One server. Version 1 compresses with deflate, and version 2 only with a dictionary that it hands out."""

    def __init__(self, url: str, client: http.Client, skipped: list[str]) -> None:
        self._url, self._client, self.skipped = urlsplit(url), client, skipped
        # An address without a path is tried as version 2, and then as version 1.
        self._paths = [self._url.path] if self._url.path.strip("/") else [_V2_PATH, _V1_PATH]
        self._dictionary: zstd.ZstdDict | None = None
        self.received = 0  # bytes, as they came over the network

    async def open(self, cursor: Cursor, dids: Sequence[str] = ()) -> "Connection":
        """Connect at a cursor, or at the live tip if it is empty, for the events of some accounts or of all.

        A cursor holds the last event's `time` in microseconds and its `seq`, and moves as the connection is read.
        """
        paths, is_stale, is_renewed = list(self._paths), False, False
        while True:
            version_2 = paths[0].endswith("subscribeEvents")
            if version_2 and not self._dictionary and not is_renewed:
                self._dictionary, is_renewed = await self._fetch_dictionary(paths[0]), True
            dictionary = self._dictionary if version_2 else None
            query = _v2_query(cursor, dids, dictionary) if version_2 else _v1_query(cursor, dids)
            try:
                socket = await self._connect(paths[0], query, version_2)
            except SourceError as error:
                if error.status == 400 and "Cursor" in error.reply and cursor.keys() & {"seq", "time"}:
                    cursor.pop("seq" if "seq" in cursor else "time")  # a time is moved up to the oldest event kept
                    is_stale = True
                elif error.status == 400 and "Dictionary" in error.reply and dictionary:
                    self._dictionary = None  # it has been retired
                elif error.status in (400, 404) and len(paths) > 1:
                    del paths[0]
                else:
                    raise
            else:
                self._paths = [paths[0], *(path for path in self._paths if path != paths[0])]
                return Connection(self, socket, cursor, dictionary, is_stale=is_stale, is_whole=not dids)

    async def _fetch_dictionary(self, path: str) -> zstd.ZstdDict | None:
        """The server's current dictionary. Without one the stream is read uncompressed, which `status` tells."""
        path = path.replace("subscribeEvents", "getZstdDictionary")
        address = self._url._replace(scheme=self._url.scheme.replace("ws", "http"), path=path, query="").geturl()
        try:
            return zstd.ZstdDict((await self._client.get(address)).body)
        except ValueError:
            return None
        except SourceError as error:
            if error.state is State.UNREACHABLE and not error.status:
                raise
            return None

    async def _connect(self, path: str, query: Cursor, version_2: bool) -> ClientConnection:
        wanted = urlencode({name: value for name, value in query.items() if value}, doseq=True)
        address = self._url._replace(scheme=self._url.scheme.replace("http", "ws"), path=path, query=wanted).geturl()
        client, jetstream = self._client, self

        class Metered(ClientConnection):
            def data_received(self, data: bytes) -> None:
                jetstream.received += len(data)
                super().data_received(data)

        try:
            return await open_websocket(
                address,
                subprotocols=[Subprotocol("xrpc.v1.json")] if version_2 else None,
                open_timeout=http.REPLY_TIMEOUT_SECONDS,
                close_timeout=0,  # a replay goes on sending, and its goodbye would come after all of that
                max_size=MAX_FRAME_BYTES,
                user_agent_header=http.USER_AGENT,
                create_connection=Metered,
            )
        except InvalidStatus as refused:
            headers = {name.lower(): value for name, value in refused.response.headers.raw_items()}
            reply = http.Reply(refused.response.status_code, headers, bytes(refused.response.body or b""))
            raise client.refusal(reply) from None


class Connection:
    """One reading of the stream, in its own order."""

    def __init__(
        self,
        jetstream: Jetstream,
        socket: ClientConnection,
        cursor: Cursor,
        dictionary: zstd.ZstdDict | None,
        *,
        is_stale: bool,
        is_whole: bool,
    ) -> None:
        self._skipped, self._socket, self._dictionary, self._is_whole = jetstream.skipped, socket, dictionary, is_whole
        self.cursor = cursor
        self.is_stale = is_stale  # the server no longer had the place that was asked for
        self.is_compressed = bool(dictionary or socket.protocol.extensions)
        self._heard = time.monotonic()
        self._is_closed = False

    @property
    def at(self) -> float:
        """The server's time at the last event, or 0."""
        return float(self.cursor.get("time", 0) / 1e6)

    async def read(self, seconds: float = BATCH_SECONDS, most: int = MAX_EVENTS, last_seq: int = 0) -> list[Event]:
        """The events that come within some seconds. If the connection ends, the next call raises `SourceError`."""
        if self._is_closed:
            raise SourceError(State.UNREACHABLE, "the stream was closed")
        events: list[Event] = []
        try:
            async with asyncio.timeout(seconds):
                while len(events) < most and not 0 < last_seq <= self.cursor.get("seq", 0):
                    frame = await self._socket.recv(decode=False)
                    with fields.skipping(self._skipped):
                        if event := _event(self._unpacked(frame), self.cursor):
                            events.append(event)
        except TimeoutError:
            pass
        except ConnectionClosed:
            self._is_closed = True
        if events:
            self._heard = time.monotonic()
        elif self._is_closed:
            raise SourceError(State.UNREACHABLE, "the stream was closed")
        elif self._is_whole and time.monotonic() - self._heard > MAX_SILENCE_SECONDS:
            raise SourceError(State.UNREACHABLE, f"the stream was silent for {MAX_SILENCE_SECONDS} s")
        return events

    async def aclose(self) -> None:
        await self._socket.close()

    def _unpacked(self, frame: bytes) -> bytes:
        if self._dictionary and frame.startswith(_ZSTD_FRAME):
            frame = zstd.ZstdDecompressor(self._dictionary).decompress(frame, MAX_EVENT_BYTES + 1)
        if len(frame) > MAX_EVENT_BYTES:
            raise InputError(f"it is larger than {MAX_EVENT_BYTES // 1_000_000} MB")
        return frame


def _v1_query(cursor: Cursor, dids: Sequence[str]) -> Cursor:
    return {
        "wantedCollections": [POSTS, REPOSTS],
        "wantedDids": dids,
        "maxMessageSizeBytes": MAX_EVENT_BYTES,
        "cursor": cursor.get("time") and cursor["time"] - OVERLAP,
    }


def _v2_query(cursor: Cursor, dids: Sequence[str], dictionary: zstd.ZstdDict | None) -> Cursor:
    return {
        "collections": [POSTS, REPOSTS],
        "kinds": ["commit", "account"],
        "dids": dids,
        "maxMessageSizeBytes": MAX_EVENT_BYTES,
        "zstdDictionary": dictionary and dictionary.dict_id,
        "cursor": cursor.get("seq", cursor.get("time")),
    }


def _event(frame: bytes, cursor: Cursor) -> Event | None:
    if isinstance(value := json_values.decode(frame.decode(errors="replace")), InputError):
        raise value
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

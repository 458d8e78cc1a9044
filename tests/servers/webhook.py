"""A webhook that takes any JSON, and answers as much of Matrix's client API as sending to a room needs."""

import asyncio
import json
import time

from aiohttp import web

from tests.servers.loopback import Server


class WebhookServer(Server):
    def __init__(self):
        super().__init__()
        self.received = []  # (path, JSON, time)
        self.answers = True  # if not, a message is taken and the sender is left waiting

    def address(self, path="news", scheme="json"):
        return f"{self.url.replace('http', scheme)}/{path}"

    def messages(self, path="news"):
        return [message for at, message, _ in self.received if at == f"/{path}"]

    def routes(self):
        return [web.route("*", "/_matrix/{call:.*}", self._matrix), web.post("/{path:.*}", self._take)]

    async def _take(self, request):
        self.received.append((request.path, json.loads(await request.read()), time.time()))
        if not self.answers:
            await asyncio.sleep(3600)
        return web.Response(text="ok")

    async def _matrix(self, request):
        if "/send/" in request.path:
            self.received.append(("/matrix", await request.json(), time.time()))
        return web.json_response({"user_id": "@desk:town.example", "room_id": "!news:town.example", "event_id": "$1"})

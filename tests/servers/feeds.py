import time
import zlib
from email.utils import formatdate
from xml.sax.saxutils import escape

from aiohttp import web

from tests.servers.loopback import Server


class FeedServer(Server):
    """A feed at /feed, and a news search at /search?q=."""

    def __init__(self):
        super().__init__()
        self.items = []
        self.not_modified = 0

    def post(self, title, age=0):
        self.items.append([title, None if age is None else formatdate(time.time() - age)])

    def routes(self):
        return [web.get("/feed", self._feed), web.get("/search", self._feed)]

    async def _feed(self, request):
        words = [word for word in request.query.get("q", "").lower().split() if word[0] != "-"]
        items = "".join(
            f"<item><title>{escape(title)}</title><link>https://ledger.example/{number}</link>"
            f"<guid>https://ledger.example/{number}</guid>{f'<pubDate>{date}</pubDate>' if date else ''}</item>"
            for number, (title, date) in enumerate(self.items)
            if all(word in title.lower() for word in words)
        )
        headers = {"ETag": f'"{zlib.crc32(items.encode())}"', "Last-Modified": "Mon, 09 Mar 2026 12:00:00 GMT"}
        if (request.headers.get("If-None-Match"), request.headers.get("If-Modified-Since")) == tuple(headers.values()):
            self.not_modified += 1
            return web.Response(status=304)
        channel = f"<title>Valley Ledger</title><link>https://ledger.example/</link><language>en</language>{items}"
        return web.Response(
            text=f'<?xml version="1.0"?><rss version="2.0"><channel>{channel}</channel></rss>', headers=headers
        )

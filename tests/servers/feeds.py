import re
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


class GoogleNewsServer(Server):
    """Searches whole articles and shows their titles. It gives 100 at most, and the older are the more relevant."""

    SEARCH = "/rss/search?q={query}&hl=en-US&gl=US&ceid=US:en"

    def __init__(self):
        super().__init__()
        self.articles = []

    def post(self, title, body="", age=0, outlet="ledger"):
        self.articles.append((time.time() - age, len(self.articles), title, f"{title} {body}".lower(), outlet))

    @property
    def searches(self):
        return [query["q"] for query in self.asked("/rss/search")]

    def routes(self):
        return [web.get("/rss/search", self._search)]

    async def _search(self, request):
        search, _, hours = (asked := request.query["q"]).lower().partition(" when:")
        since = time.time() - int(hours.removesuffix("h")) * 3600 if hours else 0
        terms = [(not minus, phrase or word) for minus, phrase, word in re.findall(r'(-?)(?:"(.*?)"|(\S+))', search)]
        items = [
            f"<item><title>{escape(title)} - {outlet.title()}</title><pubDate>{formatdate(at)}</pubDate>"
            f"<link>https://news.google.com/rss/articles/CBMi{number}?oc=5</link>"
            f'<guid isPermaLink="false">CBMi{number}</guid>'
            f'<source url="https://{outlet}.example">{outlet.title()}</source></item>'
            for at, number, title, text, outlet in sorted(self.articles)
            if at >= since and all((words in text) == is_wanted for is_wanted, words in terms)
        ]
        about = f'<title>"{escape(asked)}" - Google News</title><language>en-US</language>'
        return web.Response(text=f'<rss version="2.0"><channel>{about}{"".join(items[:100])}</channel></rss>')

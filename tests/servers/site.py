import asyncio

from aiohttp import web

from tests.servers.loopback import Server


def feed(title, *headlines):
    items = "".join(
        f"<item><title>{text}</title><guid>urn:{title}:{n}</guid></item>" for n, text in enumerate(headlines)
    )
    return f'<rss version="2.0"><channel><title>{title}</title><language>en</language>{items}</channel></rss>'


def page(*links, kind="application/rss+xml"):
    tags = "".join(f'<link rel="alternate" type="{kind}" href="{link}">' for link in links)
    return f"<!doctype html><html><head><title>Home</title>{tags}</head><body>Welcome</body></html>"


def opml(**feeds):
    outlines = "".join(f'<outline type="rss" text="{name}" xmlUrl="{url}"/>' for name, url in feeds.items())
    return f'<?xml version="1.0"?><opml version="2.0"><body><outline text="News">{outlines}</outline></body></opml>'


class Site(Server):
    """A web site. `pages` has each path's text, or the status that refuses it. Any path under /hang never answers."""

    def __init__(self):
        super().__init__()
        self.pages = {}

    def routes(self):
        return [web.get("/{path:.*}", self._page)]

    async def _page(self, request):
        if request.path.startswith("/hang"):
            await asyncio.sleep(3600)
        found = self.pages.get(request.path, 404)
        return web.Response(status=found) if isinstance(found, int) else web.Response(text=found)

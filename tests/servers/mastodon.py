import html
import re
import time
from itertools import count

from aiohttp import web

from tests.servers.loopback import Server, iso

_uris = count(1)


class MastodonServer(Server):
    TOKEN = "mastodon-secret"

    def __init__(self, first_id=95):
        super().__init__()
        self.statuses = {}
        self.hashtags_are_public = True
        self.accounts_are_public = True
        self.scopes = {"read:statuses", "read:search"}  # of the token
        self.pages_left = 300  # requests that have an id to page from
        self._ids = count(first_id)  # these soon gain a digit, and must not be ordered as plain strings

    def hold_back(self):
        """An id for a status that is made now and reaches this server later."""
        return next(self._ids)

    def post(self, text, by="ann@town.example", age=0, uri=None, number=None):
        number = number or next(self._ids)
        uri = uri or f"https://town.example/statuses/{next(_uris)}"
        self.statuses[number] = {
            "id": str(number), "uri": uri, "url": uri, "created_at": iso(time.time() - age), "edited_at": None,
            "language": "en", "sensitive": False, "spoiler_text": "", "visibility": "public", "in_reply_to_id": None,
            "reblog": None, "quote": None, "card": None, "media_attachments": [], "mentions": [],
            "replies_count": 0, "reblogs_count": 0, "favourites_count": 0,
            "account": {"id": by, "acct": by, "url": uri, "followers_count": 321, "statuses_count": 9},
        }  # fmt: skip
        self._write(number, text)
        return number

    def edit(self, number, text):
        self._write(number, text)
        self.statuses[number]["edited_at"] = iso(time.time())

    def _write(self, number, text):
        anchor = r'<a href="https://town.example/tags/\1" class="mention hashtag" rel="tag">#<span>\1</span></a>'
        self.statuses[number] |= {
            "content": "<p>" + re.sub(r"#(\w+)", anchor, html.escape(text, quote=False)) + "</p>",
            "tags": [{"name": tag.lower()} for tag in re.findall(r"#(\w+)", text)],
        }

    def routes(self):
        return [
            web.get("/api/v1/timelines/tag/{tag}", self._tag),
            web.get("/api/v2/search", self._search),
            web.get("/api/v1/accounts/lookup", self._lookup),
            web.get("/api/v1/accounts/{account}/statuses", self._account),
            web.get("/api/v1/statuses", self._refetch),
            web.get("/api/v2/instance", self._instance),
        ]

    def _page(self, request, wanted):
        query, limit = request.query, min(int(request.query.get("limit", 20)), 40)
        if query.keys() & {"min_id", "max_id", "since_id"}:
            if not self.pages_left:
                headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": iso(time.time() + 900)}
                raise web.HTTPTooManyRequests(text='{"error": "Too many requests"}', headers=headers)
            self.pages_left -= 1
        low, high = int(query.get("min_id", query.get("since_id", 0))), int(query.get("max_id", 10**20))
        found = [status for number, status in sorted(self.statuses.items()) if low < number < high and wanted(status)]
        return (found[:limit] if "min_id" in query else found[-limit:])[::-1]

    def _member(self, request, scope="read:statuses"):
        given = request.headers.get("Authorization")
        if given and given != f"Bearer {self.TOKEN}":
            raise web.HTTPUnauthorized(text=f'{{"error": "The access token {given} is invalid"}}')
        if given and scope not in self.scopes:
            raise web.HTTPForbidden(text='{"error": "This action is outside the authorized scopes"}')
        return bool(given)

    async def _tag(self, request):
        tag, allowed = {"name": request.match_info["tag"].lower()}, self._member(request) or self.hashtags_are_public
        return web.json_response(self._page(request, lambda status: allowed and tag in status["tags"]))

    async def _search(self, request):
        words, allowed = request.query["q"].lower().split(), self._member(request, "read:search")
        found = self._page(request, lambda status: allowed and all(word in status["content"].lower() for word in words))
        return web.json_response({"accounts": [], "statuses": found, "hashtags": []})

    async def _lookup(self, request):
        if not self._member(request, "read:accounts") and not self.accounts_are_public:
            return web.json_response({"error": "This API requires an authenticated user"}, status=401)
        for status in self.statuses.values():
            if status["account"]["acct"] == request.query["acct"]:
                return web.json_response(status["account"])
        return web.json_response({"error": "Record not found"}, status=404)

    async def _account(self, request):
        self._member(request)
        return web.json_response(self._page(request, lambda s: s["account"]["id"] == request.match_info["account"]))

    async def _refetch(self, request):
        if len(ids := request.query.getall("id[]")) > 20:
            return web.json_response({"error": "Too many ids"}, status=422)
        return web.json_response([self.statuses[int(number)] for number in ids if int(number) in self.statuses])

    async def _instance(self, request):
        access = dict.fromkeys(("local", "remote"), "public" if self.hashtags_are_public else "authenticated")
        return web.json_response({"configuration": {"timelines_access": {"hashtag_feeds": access}}})

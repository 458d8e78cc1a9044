import re
import time
from datetime import datetime

from aiohttp import web

from tests.servers.loopback import Server, iso

WEEK = 7 * 86400
FIELDS = "attachments created_at entities lang possibly_sensitive public_metrics"
ACCEPTED = {
    "tweet": {
        "tweet.fields": {*FIELDS.split(), "author_id", "note_tweet", "referenced_tweets"},
        "expansions": {"author_id", "attachments.media_keys", "referenced_tweets.id", "referenced_tweets.id.author_id"},
    },
    "post": {
        "post.fields": {*FIELDS.split(), "note_post"},
        "expansions": {"author_id", "attachments.media_keys", "referenced_posts"},
    },
}
EXPANDED = {
    "user.fields": {"username", "public_metrics", "description", "location", "created_at"},
    "media.fields": {"type", "url", "preview_image_url"},
}
PLAIN = {"query", "max_results", "since_id", "start_time", "next_token"}


def problem(status, kind, detail):
    body = {"title": kind, "detail": detail, "type": f"https://api.x.com/2/problems/{kind}"}
    return web.json_response(body, status=status)


class XServer(Server):
    TOKEN = "x-secret-token"

    def __init__(self, noun="tweet"):
        super().__init__()
        self.noun = noun  # which of the two vocabularies it speaks
        self.posts = {}
        self.empty_first_page = False
        self.ids_expire = False
        self.mills = 0  # what it has charged

    def post(self, text, by="ann", age=0, replaces=None):
        number = max(self.posts, default=10**18) + 1
        self.posts[number] = {
            "text": text,
            "by": by,
            "at": time.time() - age,
            "versions": [*filter(None, [replaces]), number],
        }
        self.posts.pop(replaces, None)
        return number

    def routes(self):
        return [web.get("/2/tweets/search/recent", self._search), web.get("/2/tweets", self._lookup)]

    def reply(self, numbers):
        data = [self._item(number, **self.posts[number]) for number in numbers]
        metrics = {"followers_count": 4321, "following_count": 1, f"{self.noun}_count": 77, "listed_count": 0}
        users = [
            {"id": number, "name": by, "username": by, "public_metrics": metrics}
            for number, by in {item["author_id"]: self.posts[int(item["id"])]["by"] for item in data}.items()
        ]
        self.mills += 5 * len(data) + 10 * len(users)
        return {"data": data, "includes": {"users": users}} if data else {}

    def _item(self, number, text, by, at, versions):
        counts = dict.fromkeys(("reply_count", "like_count", "quote_count", "impression_count", "bookmark_count"), 0)
        item = {
            "id": str(number), "text": text[:280], "author_id": str(sum(by.encode())), "created_at": iso(at),
            f"edit_history_{self.noun}_ids": list(map(str, versions)), "lang": "en",
            "public_metrics": counts | {f"re{self.noun}_count": 3},
        }  # fmt: skip
        return item | ({f"note_{self.noun}": {"text": text}} if len(text) > 280 else {})

    def _refusal(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.TOKEN}":
            return problem(401, "unauthorized", "Unauthorized")
        accepted = ACCEPTED[self.noun] | EXPANDED
        for name, value in request.query.items():
            if name not in PLAIN | {"ids"} and not set(value.split(",")) <= accepted.get(name, set()):
                return problem(400, "invalid-request", f"The query parameter [{name}] is not valid")
        return None

    async def _search(self, request):
        query = request.query
        size, start = int(query.get("max_results", 10)), query.get("start_time")
        since = datetime.fromisoformat(start).timestamp() if start else time.time() - WEEK + 1
        if (refusal := self._refusal(request)) is not None:
            return refusal
        if len(query["query"]) > 512 or not 10 <= size <= 100 or "*" in query["query"] or since < time.time() - WEEK:
            return problem(400, "invalid-request", "One or more parameters to your request was invalid.")
        if "since_id" in query and self.ids_expire:
            return problem(400, "invalid-request", "'since_id' must be a tweet id created within the last week")
        if self.empty_first_page and "next_token" not in query:
            return web.json_response({"meta": {"result_count": 0, "next_token": str(10**19)}})
        low, high = int(query.get("since_id", 0)), int(query.get("next_token", 10**19))
        found = [
            n
            for n, p in sorted(self.posts.items(), reverse=True)
            if low < n < high and p["at"] >= since and _matches(query["query"], p)
        ]
        page = found[:size]
        meta = {"result_count": len(page)} | ({"newest_id": str(page[0]), "oldest_id": str(page[-1])} if page else {})
        return web.json_response(
            self.reply(page) | {"meta": meta | ({"next_token": str(page[-1])} if found[size:] else {})}
        )

    async def _lookup(self, request):
        ids = list(map(int, request.query["ids"].split(",")))
        if (refusal := self._refusal(request)) is not None or len(ids) > 100:
            return refusal or problem(400, "invalid-request", "Too many ids")
        kind = "https://api.twitter.com/2/problems/resource-not-found"
        errors = [{"resource_id": str(n), "value": str(n), "type": kind} for n in ids if n not in self.posts]
        return web.json_response(
            {"data": self.reply([n for n in ids if n in self.posts]).get("data", []), "errors": errors}
        )


def _matches(query, post):
    def holds(term):
        if term.startswith("-"):
            return not holds(term[1:])
        return post["by"] == term[5:] if term.startswith("from:") else term.strip('"').lower() in post["text"].lower()

    return any(all(map(holds, re.findall(r'-?"[^"]*"|[^\s()]+', part))) for part in query.split(" OR "))

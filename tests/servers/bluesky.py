import asyncio
import time

from aiohttp import web

from tests.servers.loopback import Server, iso

POSTS, REPOSTS = "app.bsky.feed.post", "app.bsky.feed.repost"
V2 = "network.bsky.jetstream.subscribeEvents"
CID = "bafyreiaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"


def error(name, status=400):
    return web.json_response({"error": name, "message": name}, status=status)


class BlueskyServer(Server):
    """Jetstream in one version, the public API and a login server. `did:plc:ann` is `ann.bsky.social`."""

    PASSWORD = "app-pass-word"

    def __init__(self, version=2):
        super().__init__()
        self.version = version
        self.events = []  # (microseconds, did, kind, body); an event's seq is its place here plus one
        self.oldest_seq = 0
        self.listeners = 0
        self.connection = 0  # raise it to drop every listener
        self.access = "access-0"

    def post(self, text, by="ann", age=0):
        record = {"$type": POSTS, "text": text, "langs": ["en"], "createdAt": iso(time.time() - age)}
        return self._commit(by, POSTS, f"k{len(self.events)}", "create", record)

    def repost(self, uri, by):
        record = {"$type": REPOSTS, "subject": {"uri": uri, "cid": CID}, "createdAt": iso(time.time())}
        return self._commit(by, REPOSTS, f"k{len(self.events)}", "create", record)

    def delete(self, uri):
        did, collection, rkey = uri.split("/")[2:]
        self._commit(did.split(":")[-1], collection, rkey, "delete", None)

    def close_account(self, by, status):
        account = {"seq": 1, "did": f"did:plc:{by}", "time": iso(time.time()), "active": False, "status": status}
        self.events.append((time.time_ns() // 1000, account["did"], "account", account))

    def _commit(self, by, collection, rkey, operation, record):
        commit = {"rev": "3aaaaaaaaaaaa", "operation": operation, "collection": collection, "rkey": rkey}
        commit |= {"record": record, "cid": CID} if record else {}
        self.events.append((time.time_ns() // 1000, f"did:plc:{by}", "commit", commit))
        return f"at://did:plc:{by}/{collection}/{rkey}"

    def frame(self, place):
        micros, did, kind, body = self.events[place]
        if self.version == 1:
            return {"did": did, "time_us": micros, "kind": kind, kind: body}
        payload = {"$type": f"{V2}#{kind}", "seq": place + 1, "did": did, "time": iso(micros / 1e6)}
        return {"$type": "message", "payload": payload | (body if kind == "commit" else {kind: body})}

    def views(self, wanted):
        return [
            {"uri": f"at://{did}/{POSTS}/{body['rkey']}", "cid": CID, "indexedAt": iso(micros / 1e6),
             "record": body["record"], "author": {"did": did, "handle": self.profile(did)["handle"]}}
            for micros, did, _, body in reversed(self.events)
            if body.get("collection") == POSTS and "record" in body and wanted(did, body["record"]["text"])
        ]  # fmt: skip

    def profile(self, actor):
        name = actor.removeprefix("did:plc:").removesuffix(".bsky.social")
        return {"did": f"did:plc:{name}", "handle": f"{name}.bsky.social", "followersCount": 1234, "postsCount": 56}

    def routes(self):
        return [
            web.get("/subscribe" if self.version == 1 else f"/xrpc/{V2}", self._stream),
            web.get("/xrpc/app.bsky.actor.getProfiles", self._profiles),
            web.get("/xrpc/app.bsky.feed.getAuthorFeed", self._author_feed),
            web.get("/xrpc/app.bsky.feed.searchPosts", self._search),
            web.post("/xrpc/com.atproto.server.createSession", self._create_session),
            web.post("/xrpc/com.atproto.server.refreshSession", self._refresh_session),
        ]

    async def _stream(self, request):
        own, other = ("wantedCollections", "collections")[:: 1 if self.version == 1 else -1]
        cursor = int(request.query.get("cursor", len(self.events) + 1))
        if other in request.query or POSTS not in request.query.getall(own):
            return error("InvalidRequest")
        if cursor < self.oldest_seq:
            return error("CursorTooOld")
        place = cursor - 1 if cursor < 10**15 else sum(event[0] < cursor for event in self.events)
        socket, connection = web.WebSocketResponse(protocols=["xrpc.v1.json"], compress=False), self.connection
        await socket.prepare(request)
        reading = asyncio.ensure_future(socket.receive())  # answers pings and the closing handshake
        self.listeners += 1
        try:
            while connection == self.connection and not reading.done():
                while place < len(self.events):
                    await socket.send_json(self.frame(place))
                    place += 1
                await asyncio.sleep(0.01)
        except ConnectionError:
            pass
        finally:
            self.listeners -= 1
            reading.cancel()
        return socket

    async def _profiles(self, request):
        actors = request.query.getall("actors")
        return (
            error("InvalidRequest")
            if len(actors) > 25
            else web.json_response({"profiles": list(map(self.profile, actors))})
        )

    async def _author_feed(self, request):
        author = self.profile(request.query["actor"])["did"]
        return web.json_response({"feed": [{"post": view} for view in self.views(lambda did, _: did == author)]})

    async def _search(self, request):
        if "Authorization" not in request.headers:
            return web.Response(status=403, text="<html>Forbidden</html>")
        if request.headers["Authorization"] != f"Bearer {self.access}":
            return error("ExpiredToken")
        if "cursor" not in request.query:
            return web.json_response({"posts": [], "cursor": "more"})  # the real one's pages can be empty too
        return web.json_response({"posts": self.views(lambda _, text: request.query["q"].lower() in text.lower())})

    async def _create_session(self, request):
        return (
            self._session()
            if (await request.json())["password"] == self.PASSWORD
            else error("AuthenticationRequired", 401)
        )

    async def _refresh_session(self, request):
        return self._session() if request.headers["Authorization"] == "Bearer refresh" else error("ExpiredToken")

    def _session(self):
        return web.json_response(
            {"accessJwt": self.access, "refreshJwt": "refresh", "did": "did:plc:me", "handle": "me.example"}
        )

import asyncio
import json
import re
import sys
import time
from bisect import bisect_left
from functools import cache

from aiohttp import web

from tests.servers.loopback import Server, iso

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

POSTS, REPOSTS = "app.bsky.feed.post", "app.bsky.feed.repost"
V2 = "network.bsky.jetstream.subscribeEvents"
CID = "bafyreiaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"


ACTOR = re.compile(r"did:plc:\w+|([a-z\d]([a-z\d-]*[a-z\d])?\.)+[a-z]([a-z\d-]*[a-z\d])?", re.IGNORECASE)
SEQ_STEP = 5  # the numbers between go to likes and follows, which nobody here asks for


def error(name, status=400):
    return web.json_response({"error": name, "message": name}, status=status)


@cache
def dictionary(edition):
    server = BlueskyServer()
    for number in range(300):
        server.repost(server.post(f"Sample {number} of edition {edition}", f"user{number}"), "fan")
    return zstd.train_dict([json.dumps(server.frame(place)).encode() for place in range(600)], 4000)


class BlueskyServer(Server):
    """Jetstream in one version, the public API and a login server. `did:plc:ann` is `ann.bsky.social`."""

    PASSWORD = "app-pass-word"

    def __init__(self, version=2):
        super().__init__()
        self.version = version
        self.events = []  # (microseconds, did, kind, body)
        self.oldest_seq = 0
        self.sealed = 0  # events before the active segment, at whose start version 2 begins any later time cursor
        self.edition = 1  # of the dictionary; None for a server that has none
        self.clock_error = 0  # seconds that are added to the times of new events
        self.replay_until = None  # the place at which a connection with a cursor waits
        self.most_listeners = None
        self.listeners = 0
        self.connection = 0  # raise it to drop every listener
        self.sent = 0  # events
        self.labels = {}  # by did or by a post's uri
        self.missing = set()  # the dids of accounts that do not exist
        self.profile_seconds = 0
        self.asking = self.most_asking = 0  # for profiles, at once
        self.access = "access-0"
        self._posts = {}  # the places of those that are not deleted, by uri

    def post(self, text, by="ann", age=0, *, ago=0, picture=None, rkey=None):
        """`age` is what the post claims, and `ago` is when the stream saw it. With an `rkey` it is an edit."""
        record = {"$type": POSTS, "text": text, "langs": ["en"], "createdAt": iso(time.time() - age - ago)}
        if picture:
            image = {"$type": "blob", "ref": {"$link": picture}, "mimeType": "image/jpeg", "size": 1}
            record["embed"] = {"$type": "app.bsky.embed.images", "images": [{"alt": "", "image": image}]}
        return self._commit(by, POSTS, rkey or f"k{len(self.events)}", "update" if rkey else "create", record, ago)

    def repost(self, uri, by):
        record = {"$type": REPOSTS, "subject": {"uri": uri, "cid": CID}, "createdAt": iso(time.time())}
        return self._commit(by, REPOSTS, f"k{len(self.events)}", "create", record)

    def delete(self, uri):
        did, collection, rkey = uri.split("/")[2:]
        self._commit(did.split(":")[-1], collection, rkey, "delete", None)
        self._posts.pop(uri, None)

    def close_account(self, by, status):
        account = {"seq": 1, "did": f"did:plc:{by}", "time": iso(time.time()), "active": False, "status": status}
        self.events.append((time.time_ns() // 1000, account["did"], "account", account))

    def label(self, subject, value, *, on_profile=False, **more):
        """Label a post, given its uri, or an account, given its name. The stream never shows it."""
        subject = subject if subject.startswith("at://") else f"did:plc:{subject}"
        uri = f"at://{subject}/app.bsky.actor.profile/self" if on_profile else subject
        label = {"src": "did:plc:moderation", "uri": uri, "val": value, "cts": iso(time.time())} | more
        self.labels.setdefault(subject, []).append(label)

    def _commit(self, by, collection, rkey, operation, record, ago=0):
        commit = {"rev": "3aaaaaaaaaaaa", "operation": operation, "collection": collection, "rkey": rkey}
        commit |= {"record": record, "cid": CID} if record else {}
        self.events.append((int((time.time() + self.clock_error - ago) * 1e6), f"did:plc:{by}", "commit", commit))
        uri = f"at://did:plc:{by}/{collection}/{rkey}"
        if collection == POSTS and record:
            self._posts[uri] = len(self.events) - 1
        return uri

    def frame(self, place):
        micros, did, kind, body = self.events[place]
        if self.version == 1:
            return {"did": did, "time_us": micros, "kind": kind, kind: body}
        payload = {"$type": f"{V2}#{kind}", "seq": place * SEQ_STEP + 1, "did": did, "time": iso(micros / 1e6)}
        return {"$type": "message", "payload": payload | (body if kind == "commit" else {kind: body})}

    def view(self, uri):
        micros, did, _, body = self.events[self._posts[uri]]
        author = {name: self.profile(did)[name] for name in ("did", "handle", "labels")}
        view = {"uri": uri, "cid": CID, "indexedAt": iso(micros / 1e6), "record": body["record"], "author": author}
        return view | {"labels": self.labels.get(uri, [])}

    def views(self, wanted):
        views = map(self.view, reversed(list(self._posts)))
        return [view for view in views if wanted(view["author"]["did"], view["record"]["text"])]

    def profile(self, actor):
        name = actor.removeprefix("did:plc:").removesuffix(".bsky.social")
        profile = {"did": f"did:plc:{name}", "handle": f"{name}.bsky.social", "followersCount": 1234, "postsCount": 56}
        return profile | {"labels": self.labels.get(profile["did"], [])}

    def routes(self):
        return [
            web.get("/subscribe" if self.version == 1 else f"/xrpc/{V2}", self._stream),
            web.get("/xrpc/network.bsky.jetstream.getZstdDictionary", self._dictionary),
            web.get("/xrpc/app.bsky.actor.getProfiles", self._profiles),
            web.get("/xrpc/app.bsky.feed.getPosts", self._get_posts),
            web.get("/xrpc/app.bsky.feed.getAuthorFeed", self._author_feed),
            web.get("/xrpc/app.bsky.feed.searchPosts", self._search),
            web.post("/xrpc/com.atproto.server.createSession", self._create_session),
            web.post("/xrpc/com.atproto.server.refreshSession", self._refresh_session),
        ]

    async def _dictionary(self, request):
        if self.version == 1 or not self.edition:
            raise web.HTTPNotFound
        return web.Response(body=dictionary(self.edition).dict_content)

    def _start_of(self, cursor):
        if cursor < 10**15:
            return min(max(-((1 - cursor) // SEQ_STEP), 0), len(self.events))
        place = bisect_left(self.events, cursor, key=lambda event: event[0])
        return min(place, self.sealed) if self.version == 2 else place

    async def _stream(self, request):
        own, other = ("wantedCollections", "collections")[:: 1 if self.version == 1 else -1]
        query, cursor = request.query, request.query.get("cursor")
        dids, packing = query.getall("wantedDids" if self.version == 1 else "dids", ()), None
        if other in query or POSTS not in query.getall(own):
            return error("InvalidRequest")
        if cursor and int(cursor) < self.oldest_seq:
            return error("CursorTooOld")
        if self.listeners == self.most_listeners:
            return error("TooManyConnections", 503)
        if self.version == 2 and "zstdDictionary" in query:
            if not self.edition or int(query["zstdDictionary"]) != dictionary(self.edition).dict_id:
                return error("UnknownZstdDictionary")
            packing = zstd.ZstdCompressor(zstd_dict=dictionary(self.edition))
        place, connection = self._start_of(int(cursor)) if cursor else len(self.events), self.connection
        socket = web.WebSocketResponse(protocols=["xrpc.v1.json"], compress=self.version == 1)
        await socket.prepare(request)
        reading = asyncio.ensure_future(socket.receive())  # answers pings and the closing handshake
        self.listeners += 1
        try:
            while connection == self.connection and not reading.done():
                end = min(place + 200, len(self.events))
                end = min(end, max(self.replay_until, place)) if cursor and self.replay_until is not None else end
                for each in range(place, end):
                    if not dids or self.events[each][1] in dids:
                        self.sent += 1
                        await _send(socket, json.dumps(self.frame(each)), packing)
                await asyncio.sleep(0 if end > place else 0.01)
                place = end
        except ConnectionError:
            pass
        finally:
            self.listeners -= 1
            reading.cancel()
        return socket

    async def _profiles(self, request):
        actors = request.query.getall("actors")
        if len(actors) > 25 or not all(map(ACTOR.fullmatch, actors)):
            return error("InvalidRequest")
        self.asking += 1
        self.most_asking = max(self.most_asking, self.asking)
        try:
            await asyncio.sleep(self.profile_seconds)
        finally:
            self.asking -= 1
        profiles = map(self.profile, actors)
        return web.json_response({"profiles": [each for each in profiles if each["did"] not in self.missing]})

    async def _get_posts(self, request):
        if len(uris := request.query.getall("uris")) > 25:
            return error("InvalidRequest")
        return web.json_response({"posts": [self.view(uri) for uri in uris if uri in self._posts]})

    async def _author_feed(self, request):
        author = self.profile(request.query["actor"])["did"]
        if author in self.missing or not ACTOR.fullmatch(request.query["actor"]):
            return error("InvalidRequest")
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


async def _send(socket, text, packing):
    if packing:
        await socket.send_bytes(packing.compress(text.encode(), packing.FLUSH_FRAME))
    else:
        await socket.send_str(text)

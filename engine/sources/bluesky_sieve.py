"""Pick from Bluesky's stream what is wanted, and remember the latest posts in case they are wanted later."""

from collections import OrderedDict

from msgspec.structs import replace

from engine.formats import fields
from engine.formats.bluesky import POSTS, parse_record
from engine.formats.fields import inner
from engine.post import BLUESKY, Author, Post
from engine.sources.base import Batch
from engine.sources.jetstream import REPOSTS, Event
from engine.watchlist import Watchlist

REMEMBERED = 50_000  # posts
GONE = ("deleted", "takendown")  # a deactivated or suspended account may come back


class Sieve:
    def __init__(self, skipped: list[str]) -> None:
        self._skipped = skipped
        self.recent: OrderedDict[str, Post] = OrderedDict()
        self.followed: dict[str, Author] = {}  # by did
        self.ask_at: dict[str, float] = {}  # when each handle is next to be resolved

    def sift(self, events: list[Event], watchlist: Watchlist) -> Batch:
        batch = Batch()
        for event in events:
            with fields.skipping(self._skipped):
                self._sift(event, watchlist, batch)
        return batch

    def _sift(self, event: Event, watchlist: Watchlist, batch: Batch) -> None:
        did, commit, account = event
        if account.get("active") is False and account.get("status") in GONE:
            batch.deleted_prefixes.append(f"{BLUESKY}:at://{did}/")
            for uri in [uri for uri in self.recent if uri.startswith(f"at://{did}/")]:
                del self.recent[uri]
        collection, rkey, record = (
            commit.get("collection"),
            str(commit.get("rkey")),
            fields.record(commit.get("record")),
        )
        if collection not in (POSTS, REPOSTS):
            return
        uri, author = f"at://{did}/{collection}/{rkey}", self.followed.get(did)
        if commit.get("operation") == "delete":
            self.recent.pop(uri, None)
            batch.deleted.append(f"{BLUESKY}:{uri}")
        elif collection == REPOSTS:
            repost = Post(uri, "", BLUESKY, author or Author(did), fields.time(record.get("createdAt")))
            subject = str(inner(record, "subject", "uri"))
            if author and subject in self.recent and watchlist.matches(whole := repost.reposting(self.recent[subject])):
                batch.posts.append(whole)
            else:
                batch.reposts.append((repost, f"{BLUESKY}:{subject}"))
        else:
            post = parse_record(did, rkey, record)
            post = self.recent[uri] = replace(post, author=author) if author else post
            if len(self.recent) > REMEMBERED:
                self.recent.popitem(last=False)
            if commit.get("operation") == "update":
                batch.edits.append(post)
            if watchlist.matches(post):
                batch.posts.append(post)

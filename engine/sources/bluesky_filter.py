"""Pick what is wanted from Bluesky's stream."""

from collections import OrderedDict

from msgspec.structs import replace

from engine.formats import fields
from engine.formats.fields import inner
from engine.formats.networks.bluesky import POSTS, REPOSTS, Event, did_of, parse_record
from engine.post import BLUESKY, Author, Post
from engine.sources.base import Batch
from engine.watchlist import Watchlist

REMEMBERED = 50_000  # posts
GONE = ("deleted", "takendown")  # a deactivated or suspended account may come back


class StreamFilter:
    """Turns events into batches, and remembers the latest posts in case they are wanted later."""

    def __init__(self, skipped: list[str]) -> None:
        self._skipped = skipped
        self.recent: OrderedDict[str, Post] = OrderedDict()
        self.followed: dict[str, Author] = {}  # by did
        self.withdrawn: set[str] = set()  # the uris and dids whose deletion was read before its turn

    def sift(self, events: list[Event], watchlist: Watchlist, ahead: list[Event]) -> Batch:
        """Sift the next events, and some that are `ahead` of others still to come, whose posts they may delete."""
        batch = Batch()
        for is_ahead, some in ((True, ahead), (False, events)):
            for event in some:
                with fields.skipping(self._skipped):
                    if (withdrawn := self._sift(event, watchlist, batch)) and is_ahead:
                        self.withdrawn.add(withdrawn)
        if self.withdrawn:
            batch.posts = list(filter(self._stands, batch.posts))
        return batch

    def _stands(self, post: Post) -> bool:
        return self.withdrawn.isdisjoint((post.id, did_of(post), post.original.id, did_of(post.original)))

    def _sift(self, event: Event, watchlist: Watchlist, batch: Batch) -> str | None:
        """Add an event to a batch. Returns the uri or did that it deletes, if it does."""
        did, commit, account = event
        if account.get("active") is False and account.get("status") in GONE:
            batch.deleted_prefixes.append(f"{BLUESKY}:at://{did}/")
            for uri in [uri for uri in self.recent if uri.startswith(f"at://{did}/")]:
                del self.recent[uri]
            return did
        collection, rkey = commit.get("collection"), str(commit.get("rkey"))
        if collection not in (POSTS, REPOSTS):
            return None
        uri, author = f"at://{did}/{collection}/{rkey}", self.followed.get(did)
        if commit.get("operation") == "delete":
            self.recent.pop(uri, None)
            batch.deleted.append(f"{BLUESKY}:{uri}")
            return uri
        record = fields.record(commit.get("record"))
        if collection == REPOSTS:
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
        return None

"""Bluesky's post views and feed items, and the bare records that Jetstream carries."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from engine.errors import InputError
from engine.formats import authors, fields
from engine.formats.fields import Record, first, inner
from engine.formats.networks.bluesky_labels import SENSITIVE, post_labels, self_labels
from engine.post import BLUESKY, Author, Post

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"

_POST_URI = re.compile(rf"at://(?P<did>[^/\s]+)/{re.escape(POSTS)}/(?P<rkey>[^/\s]+)")
_UNVERIFIED_HANDLE = "handle.invalid"  # shared by every account whose domain no longer answers
_SDK_KEYS = {"py_type": "$type", "link": "$link"}


class Event(NamedTuple):
    """One event of Jetstream, in either version."""

    did: str
    commit: Record  # operation, collection, rkey and record; empty for an event of another kind
    account: Record


def parse_record(did: str, rkey: str, record: Record) -> Post:
    """A post as its author wrote it. It has no counts, and its author is known only by `did`."""
    embed = fields.record(record.get("embed"))
    features = [
        item for facet in fields.records(record.get("facets")) for item in fields.records(facet.get("features"))
    ]
    card = inner(_media(embed), "external", "uri")
    blobs = fields.names([inner(image, "image", "ref", "$link") for image in _images(embed)])
    return fields.post(
        f"at://{did}/{POSTS}/{rkey}",
        fields.text(record.get("text")),
        BLUESKY,
        author=Author(did),
        created_at=fields.time(record.get("createdAt")),
        lang=next(iter(fields.names(record.get("langs"))), None),
        url=_address(did, rkey),
        tags=fields.names(record.get("tags")),
        links=fields.addresses([*(feature.get("uri") for feature in features), card]),
        pictures=fields.addresses([f"https://cdn.bsky.app/img/feed_fullsize/plain/{did}/{cid}@jpeg" for cid in blobs]),
        sensitive=bool(self_labels(record) & SENSITIVE),
        quote_of=_quoted(embed),
        reply_to=fields.name(inner(record, "reply", "parent", "uri")),
    )


def parse_view(post_view: Record) -> Post:
    """A post as the API shows it, with its author's handle and its counts."""
    uri = _POST_URI.fullmatch(fields.post_id(post_view.get("uri")))
    if not uri:
        raise InputError("its uri is not that of a Bluesky post")
    post = parse_record(uri["did"], uri["rkey"], fields.record(post_view.get("record")))
    embed = fields.record(post_view.get("embed"))
    pictures = [*(first(image, "fullsize", "thumb") for image in _images(embed)), _media(embed).get("thumbnail")]
    return replace(
        post,
        author=author_of(fields.record(post_view.get("author")), uri["did"]),
        created_at=fields.no_later_than(post.created_at, post_view.get("indexedAt")),
        pictures=fields.addresses(pictures) or post.pictures,
        sensitive=bool(post_labels(post_view) & SENSITIVE),
        reposts=fields.count(post_view.get("repostCount")),
        likes=fields.count(post_view.get("likeCount")),
        replies=fields.count(post_view.get("replyCount")),
    )


def parse_feed_item(item: Record) -> Post:
    """An entry of an author's or list's feed: a post, or somebody's repost of it."""
    post = parse_view(fields.record(item.get("post")))
    reason = fields.record(item.get("reason"))
    if not str(reason.get("$type")).endswith("#reasonRepost"):
        return post
    by = fields.record(reason.get("by"))
    uri = fields.name(reason.get("uri")) or repost_id(post.id, fields.post_id(first(by, "did", "handle")))
    repost = Post(uri, "", BLUESKY, Author(handle_of(by)), fields.time(reason.get("indexedAt")), url=post.url)
    return repost.reposting(post)


def author_of(profile: Record, did: str | None = None) -> Author:
    """An account. Beside a post the API gives its age, and only a whole profile has its counts and its bio."""
    get = profile.get
    return authors.author(
        handle_of(profile) or did,
        get("followersCount"),
        get("postsCount"),
        bio=get("description"),
        joined=get("createdAt"),
    )


def repost_id(uri: str, did: str) -> str:
    """Make an id for a repost, for sources that do not give a repost's own uri.

    An account can repost a post only once.
    """
    return f"{uri}#repost-by-{did}"


def did_of(post: Post) -> str:
    """The account that made a post or a repost."""
    return post.id.partition("#repost-by-")[2] or post.id.removeprefix("at://").partition("/")[0]


def thread_views(thread: Record) -> Iterator[Record]:
    """The posts of a thread, with those above and below the one asked for. Deleted and blocked ones have none."""
    waiting = [thread]
    while waiting:
        node = waiting.pop()
        if "post" in node:
            yield fields.record(node["post"])
        waiting += fields.records([node.get("parent")]) + fields.records(node.get("replies"))[::-1]


def is_new_post(commit: Record) -> bool:
    return commit.get("collection") == POSTS and commit.get("operation") != "delete"


def parse_commit(commit: Record) -> Post:
    did, rkey = fields.post_id(commit.get("did")), fields.post_id(commit.get("rkey"))
    post = parse_record(did, rkey, fields.record(commit.get("record")))
    return replace(post, created_at=fields.no_later_than(post.created_at, first(commit, "time_us", "time")))


def locate(uri: str) -> tuple[str | None, str | None]:
    """The author's `did` and the web address that a post's uri stands for."""
    found = _POST_URI.fullmatch(uri)
    return (found["did"], _address(found["did"], found["rkey"])) if found else (None, None)


def respelled(value: Any) -> Any:
    """A reply as the API sent it, from what the Python SDK's `model_dump()` makes of it."""
    if type(value) is list:
        return list(map(respelled, value))
    if type(value) is not dict:
        return value
    return {_api_key(key): respelled(item) for key, item in value.items() if item is not None}


@lru_cache(maxsize=1024)
def _api_key(key: str) -> str:
    return _SDK_KEYS.get(key) or re.sub("_([a-z])", lambda letter: letter[1].upper(), key)


def _address(did: str, rkey: str) -> str | None:
    return fields.web_address(f"https://bsky.app/profile/{did}/post/{rkey}")


def handle_of(profile: Record) -> str | None:
    handle = fields.name(profile.get("handle"))
    return handle if handle and handle != _UNVERIFIED_HANDLE else fields.name(profile.get("did"))


def _media(embed: Record) -> Record:
    """A quote with pictures keeps them one level down."""
    return fields.record(embed.get("media")) or embed


def _images(embed: Record) -> list[Record]:
    return fields.records(first(_media(embed), "images", "items"))


def _quoted(embed: Record) -> str | None:
    """The uri of the post that this one quotes. Lists and feeds can be embedded too, and are no quotes."""
    uri = fields.name(inner(embed, "record", "uri") or inner(embed, "record", "record", "uri"))
    return uri if uri and _POST_URI.fullmatch(uri) else None

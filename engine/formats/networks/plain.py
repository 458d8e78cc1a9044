"""The plain post shape: `id`, `text` and whatever else is known. Wiredesk both reads and writes it."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from engine.errors import InputError
from engine.formats import authors, fields
from engine.formats.fields import Record
from engine.post import PLAIN, Post
from engine.text.tokens import marked

# Fields that a post keeps under the same name, and how each is read.
_READERS: dict[str, Callable[[Any], Any]] = {
    "created_at": fields.time,
    "observed_at": fields.time,
    "lang": fields.name,
    "tags": fields.names,
    "links": fields.addresses,
    "sensitive": lambda value: value is True,
    "quote_of": fields.name,
    "reply_to": fields.name,
    "reposts": fields.count,
    "likes": fields.count,
    "replies": fields.count,
}


def parse(record: Record) -> Post:
    """A record whose keys are exactly the shape's own. `generic` brings other records into this form."""
    get = record.get
    text, pictures = fields.text(get("text")), fields.addresses(get("media"))
    if not (text.strip() or pictures or get("network")):  # a network's post may be a video and no more
        raise InputError("it has no text")
    author = authors.author(
        fields.name(get("author")),
        get("followers"),
        get("author_posts"),
        bio=get("author_bio"),
        location=get("author_location"),
        joined=get("author_joined"),
    )
    given = {key: _READERS[key](value) for key, value in record.items() if key in _READERS and value is not None}
    post = fields.post(get("id"), text, fields.name(get("network")) or PLAIN, author=author, pictures=pictures, **given)
    if get("url") and get("url") != post.link:
        post = replace(post, url=fields.web_address(get("url")))
    return post.reposting(parse(fields.record(get("repost_of")) | {"repost_of": None})) if get("repost_of") else post


def to_plain(post: Post) -> Record:
    """A record that `parse` reads back as the same post. The shape's own fields are always there."""
    hashtags, _, links = marked(post.text)
    extras = {
        "network": None if post.source == PLAIN else post.source,
        "author_posts": post.author.posts,
        "author_bio": post.author.bio,
        "author_location": post.author.location,
        "author_joined": post.author.joined and post.author.joined.isoformat(),
        "observed_at": post.observed_at and post.observed_at.isoformat(),
        "tags": [tag for tag in post.hashtags if tag not in hashtags] or None,
        "links": list(post.links) if post.links or links else None,
        "sensitive": post.sensitive or None,
        "repost_of": post.repost_of and to_plain(post.repost_of),
        "quote_of": post.quote_of,
        "reply_to": post.reply_to,
        "reposts": post.reposts,
        "likes": post.likes,
        "replies": post.replies,
    }
    return {
        "id": post.id,
        "text": post.text,
        "created_at": post.created_at and post.created_at.isoformat(),
        "author": post.author.handle,
        "followers": post.author.followers,
        "lang": post.lang,
        "url": post.link,
        "media": list(post.pictures),
    } | {key: value for key, value in extras.items() if value is not None}

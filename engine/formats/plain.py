"""The plain post shape: `id`, `text` and whatever else is known. Wiredesk both reads and writes it."""

from msgspec.structs import replace

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record
from engine.post import PLAIN, Author, Post
from engine.text.tokens import marked


def parse(record: Record) -> Post:
    """A record whose keys are exactly the shape's own. `columns` brings looser ones into this form."""
    get = record.get
    text, pictures = fields.text(get("text")), fields.addresses(get("media"))
    if not (text.strip() or pictures or get("network")):  # a network's post may be a video and no more
        raise InputError("it has no text")
    post = fields.post(
        get("id"),
        text,
        fields.name(get("network")) or PLAIN,
        author=Author(fields.name(get("author")), fields.count(get("followers")), fields.count(get("author_posts"))),
        created_at=fields.time(get("created_at")),
        observed_at=fields.time(get("observed_at")),
        lang=get("lang"),
        tags=fields.names(get("tags")),
        links=None if get("links") is None else fields.addresses(get("links")),
        pictures=pictures,
        sensitive=get("sensitive") is True,
        quote_of=fields.name(get("quote_of")),
        reply_to=fields.name(get("reply_to")),
        reposts=fields.count(get("reposts")),
        likes=fields.count(get("likes")),
        replies=fields.count(get("replies")),
    )
    if (url := fields.address(get("url"))) and url != post.link:
        post = replace(post, url=url)
    original = fields.record(get("repost_of"))
    return post.reposting(parse(original | {"repost_of": None})) if original else post


def to_plain(post: Post) -> Record:
    """A record that `parse` reads back as the same post. The shape's own fields are always there."""
    hashtags, _, links = marked(post.text)
    extras = {
        "network": None if post.source == PLAIN else post.source,
        "author_posts": post.author.posts,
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

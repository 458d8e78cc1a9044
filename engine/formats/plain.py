"""The plain post shape: `id`, `text` and whatever else is known. Wiredesk both reads and writes it."""

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record
from engine.post import PLAIN, Author, Post
from engine.text.language import language_of
from engine.text.tokens import marked


def parse(record: Record) -> Post:
    get = {key.strip().lower(): value for key, value in record.items()}.get
    post_id, text = fields.post_id(get("id")), fields.text(get("text"))
    pictures = fields.addresses(get("media"))
    if not text.strip() and not pictures:
        raise InputError("it has no text")
    hashtags, mentions, links = marked(text)
    original = fields.record(get("repost_of"))
    post = Post(
        id=post_id,
        text=text,
        source=fields.name(get("network")) or PLAIN,
        author=Author(
            handle=(fields.name(get("author")) or "").removeprefix("@") or None,
            followers=fields.count(get("followers")),
            posts=fields.count(get("author_posts")),
        ),
        created_at=fields.time(get("created_at")),
        observed_at=fields.time(get("observed_at")),
        lang=language_of(text, fields.name(get("lang"))),
        url=fields.address(get("url")),
        hashtags=hashtags,
        mentions=mentions,
        links=fields.addresses(get("links")) or links,
        pictures=pictures,
        sensitive=get("sensitive") is True,
        quote_of=fields.name(get("quote_of")),
        reply_to=fields.name(get("reply_to")),
        reposts=fields.count(get("reposts")),
        likes=fields.count(get("likes")),
        replies=fields.count(get("replies")),
    )
    return post.reposting(parse(original | {"repost_of": None})) if original else post


def to_plain(post: Post) -> Record:
    """A record that `parse` reads back as the same post. The shape's own fields are always there."""
    extras = {
        "network": None if post.source == PLAIN else post.source,
        "author_posts": post.author.posts,
        "observed_at": post.observed_at and post.observed_at.isoformat(),
        "links": list(post.links) or None,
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

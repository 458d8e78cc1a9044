"""Replies of the X API v2, and the posts that twarc flattens out of them.

The API has two vocabularies, one of tweets and retweets and one of posts and reposts. Both are read.
"""

from engine.formats import authors, fields
from engine.formats.fields import Record, first
from engine.post import Author, Post, X
from engine.text.tokens import unescape

_OWN_FIELDS = {
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "referenced_tweets",
    "referenced_posts",
    "public_metrics",
}


def recognises(record: Record) -> bool:
    if "author_id" in record and "text" in record and fields.is_x_id(record.get("id")):
        return type(record.get("author", {})) is dict
    return "id" in record and not _OWN_FIELDS.isdisjoint(record)


def items(page: Record) -> list[Record]:
    data = page.get("data")
    return [data] if type(data) is dict else fields.records(data)


def parse_flat(record: Record) -> Post:
    """A post that carries its author, media and originals inside itself."""
    return ReplyParser({}).parse(record)


class ReplyParser:
    """What a reply includes beside its posts."""

    def __init__(self, page: Record) -> None:
        includes = fields.record(page.get("includes"))
        self._users = _by("id", includes.get("users"))
        self._media = _by("media_key", includes.get("media"))
        self._posts = _by("id", items(page)) | _by("id", first(includes, "tweets", "posts"))

    def parse(self, record: Record) -> Post:
        """A repost whose original was not included keeps its `RT @name:` text, as far as that goes."""
        post = self._post(record)
        reference = _reference(record, "retweeted") or _reference(record, "reposted")
        original = self._posts.get(fields.name(reference.get("id")), reference)
        return post.reposting(self._post(original)) if "text" in original else post

    def _post(self, record: Record) -> Post:
        whole = record | fields.record(first(record, "note_tweet", "note_post"))
        metrics = fields.record(record.get("public_metrics"))
        return fields.post(
            record.get("id"),
            unescape(fields.text(whole.get("text"))),
            X,
            author=self._author(record),
            created_at=fields.time(record.get("created_at")),
            lang=record.get("lang"),
            links=_links(fields.record(whole["entities"])) if "entities" in whole else None,
            pictures=self._pictures(fields.record(record.get("attachments"))),
            sensitive=record.get("possibly_sensitive") is True,
            quote_of=fields.name(_reference(record, "quoted").get("id")),
            reply_to=fields.name(_reference(record, "replied_to").get("id")),
            reposts=fields.count(first(metrics, "retweet_count", "repost_count")),
            likes=fields.count(metrics.get("like_count")),
            replies=fields.count(metrics.get("reply_count")),
        )

    def _author(self, record: Record) -> Author:
        author_id = fields.name(record.get("author_id"))
        user = fields.record(record.get("author")) or self._users.get(author_id, {})
        metrics = fields.record(user.get("public_metrics"))
        return authors.author(
            fields.name(user.get("username") or record.get("username")) or author_id,
            metrics.get("followers_count"),
            first(metrics, "tweet_count", "post_count"),
            bio=user.get("description"),
            location=user.get("location"),
            joined=user.get("created_at"),
        )

    def _pictures(self, attachments: Record) -> tuple[str, ...]:
        keys = fields.names(attachments.get("media_keys"))
        media = fields.records(attachments.get("media")) or [self._media.get(key, {}) for key in keys]
        return fields.addresses([first(item, "url", "preview_image_url") for item in media])


def _by(key: str, records: object) -> dict[str | None, Record]:
    return {name: record for record in fields.records(records) if (name := fields.name(record.get(key)))}


def _reference(record: Record, kind: str) -> Record:
    references = fields.records(first(record, "referenced_tweets", "referenced_posts"))
    return next((reference for reference in references if reference.get("type") == kind), {})


def _links(entities: Record) -> tuple[str, ...]:
    """A post's links. X lists a post's own pictures among its links."""
    links = [
        link
        for link in fields.records(entities.get("urls"))
        if "media_key" not in link and not str(link.get("display_url")).startswith("pic.")
    ]
    return fields.addresses([first(link, "unwound_url", "expanded_url", "url") for link in links])

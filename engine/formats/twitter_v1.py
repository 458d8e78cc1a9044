"""Status objects of the Twitter API v1.1, in their classic, extended and streaming forms."""

from engine.formats import fields
from engine.formats.fields import Record
from engine.post import Author, Post, X
from engine.text.tokens import unescape

_REMEMBERED_ORIGINALS = 20_000


def recognises(record: Record) -> bool:
    """twscrape and TAGS borrow `id_str` for shapes of their own."""
    if "id_str" in record:
        return "rawContent" not in record and "from_user" not in record
    return "retweeted_status" in record or fields.inner(record, "user", "screen_name") is not None


def is_notice(record: Record) -> bool:
    """Whether this is one of the messages that a stream sends between its posts."""
    return len(record) == 1 and not record.keys().isdisjoint(
        ("delete", "limit", "scrub_geo", "status_withheld", "warning")
    )


class Parser:
    """Remembers recent originals, so that a thousand reposts share one."""

    def __init__(self) -> None:
        self._originals: dict[str, Post] = {}

    def __call__(self, record: Record) -> Post:
        embedded = fields.record(record.get("retweeted_status"))
        if not embedded:
            return _status(record)
        post_id = _id(record)
        repost = Post(post_id, "", fields.network(post_id, X), _author(record), fields.time(record.get("created_at")))
        return repost.reposting(self._original(embedded))

    def _original(self, record: Record) -> Post:
        original = self._originals.get(_id(record))
        if original is None:
            if len(self._originals) >= _REMEMBERED_ORIGINALS:
                self._originals.clear()
            original = self._originals[_id(record)] = _status(record)
        return original


def _id(record: Record) -> str:
    return fields.post_id(record.get("id_str") or record.get("id"))  # JavaScript tools round the numeric one


def _reference(record: Record, field: str) -> str | None:
    return fields.name(record.get(f"{field}_str") or record.get(field))


def _author(record: Record) -> Author:
    user = fields.record(record.get("user"))
    return Author(
        handle=fields.name(user.get("screen_name")) or _reference(user, "id"),
        followers=fields.count(user.get("followers_count")),
        posts=fields.count(user.get("statuses_count")),
    )


def _status(record: Record) -> Post:
    whole = record | fields.record(record.get("extended_tweet"))
    text = unescape(fields.text(whole.get("full_text") or whole.get("text")))
    entities = fields.record(whole.get("entities"))
    media = fields.records((fields.record(whole.get("extended_entities")) or entities).get("media"))
    links = [link.get("expanded_url") or link.get("url") for link in fields.records(entities.get("urls"))]
    return fields.post(
        _id(record),
        text,
        X,
        author=_author(record),
        created_at=fields.time(record.get("created_at")),
        lang=record.get("lang"),
        links=fields.addresses(links) if entities else None,
        pictures=fields.addresses([item.get("media_url_https") or item.get("media_url") for item in media]),
        sensitive=record.get("possibly_sensitive") is True,
        quote_of=_reference(record, "quoted_status_id"),
        reply_to=_reference(record, "in_reply_to_status_id"),
        reposts=fields.count(record.get("retweet_count")),
        likes=fields.count(record.get("favorite_count")),
        replies=fields.count(record.get("reply_count")),
    )

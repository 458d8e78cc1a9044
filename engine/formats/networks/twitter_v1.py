"""Status objects of the Twitter API v1.1, in their classic, extended and streaming forms."""

from engine.formats import authors, fields
from engine.formats.fields import Record
from engine.post import Author, Post, X
from engine.text.tokens import unescape

_REMEMBERED_ORIGINALS = 20_000


def recognises(record: Record) -> bool:
    """Whether a record is a v1.1 status. twscrape and TAGS borrow `id_str` for shapes of their own."""
    if "id_str" in record:
        has_words = "text" in record or "full_text" in record or "retweeted_status" in record
        return has_words and "from_user" not in record
    return "retweeted_status" in record or ("user" in record and "screen_name" in fields.record(record["user"]))


def is_notice(record: Record) -> bool:
    """Whether this is one of the messages that a stream sends between its posts."""
    return len(record) == 1 and not record.keys().isdisjoint(
        ("delete", "limit", "scrub_geo", "status_withheld", "warning")
    )


class Parser:
    """Parses statuses. It remembers recent originals, so that a post and its reposts share one object."""

    def __init__(self) -> None:
        self._originals: dict[tuple[str, str], Post] = {}

    def __call__(self, record: Record) -> Post:
        embedded = record.get("retweeted_status")
        if not embedded or type(embedded) is not dict:
            return self._original(record)
        post_id = _id(record)
        repost = Post(post_id, "", fields.network(post_id, X), _author(record), fields.time(record.get("created_at")))
        return repost.reposting(self._original(embedded))

    def _original(self, record: Record) -> Post:
        # The same post may come cut short in one place and whole in another.
        key = _id(record), str(_text(record))
        original = self._originals.get(key)
        if original is None:
            if len(self._originals) >= _REMEMBERED_ORIGINALS:
                self._originals.clear()
            original = self._originals[key] = _status(record)
        return original


def _id(record: Record) -> str:
    return fields.post_id(record.get("id_str") or record.get("id"))  # JavaScript tools round the numeric one


def _text(record: Record) -> object:
    return fields.record(record.get("extended_tweet")).get("full_text") or record.get("full_text") or record.get("text")


def _addresses(items: object, key: str, fallback: str) -> tuple[str, ...]:
    return fields.addresses([item.get(key) or item.get(fallback) for item in fields.records(items)]) if items else ()


def _author(record: Record) -> Author:
    get = fields.record(record.get("user")).get
    handle = fields.name(get("screen_name") or get("id_str") or get("id"))
    if record.get("retweeted_status"):  # a repost keeps no more, so the time to read it is saved
        return authors.author(handle, get("followers_count"), get("statuses_count"))
    return authors.author(
        handle,
        get("followers_count"),
        get("statuses_count"),
        bio=get("description"),
        location=get("location"),
        joined=get("created_at"),
    )


def _status(record: Record) -> Post:
    whole = record | fields.record(record["extended_tweet"]) if "extended_tweet" in record else record
    text = unescape(fields.text(_text(record)))
    entities = fields.record(whole.get("entities"))
    attached = fields.record(whole.get("extended_entities")) or entities
    return fields.post(
        _id(record),
        text,
        X,
        author=_author(record),
        created_at=fields.time(record.get("created_at")),
        lang=record.get("lang"),
        links=_addresses(entities.get("urls"), "expanded_url", "url") if entities else None,
        pictures=_addresses(attached.get("media"), "media_url_https", "media_url"),
        sensitive=record.get("possibly_sensitive") is True,
        quote_of=fields.name(record.get("quoted_status_id_str") or record.get("quoted_status_id")),
        reply_to=fields.name(record.get("in_reply_to_status_id_str") or record.get("in_reply_to_status_id")),
        reposts=fields.count(record.get("retweet_count")),
        likes=fields.count(record.get("favorite_count")),
        replies=fields.count(record.get("reply_count")),
    )

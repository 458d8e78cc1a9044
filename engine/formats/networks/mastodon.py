"""Mastodon's statuses, and the activities in the `outbox.json` of an account's archive."""

import re
from functools import lru_cache

from engine.errors import InputError
from engine.formats import authors, fields, html
from engine.formats.fields import PassedOverError, Record, first, inner
from engine.post import Author, Post

MASTODON = "mastodon"

_EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
# A profile has no location, but people often give one among its free fields.
_LOCATION_LABELS = ("location", "based in", "ort", "standort", "wohnort", "lieu", "localisation", "ubicación", "📍")
_ACCOUNT_ADDRESS = re.compile(r"https?://[^/]+/(?:@|users/)([^/]+)")


def is_public(status: Record) -> bool:
    """Other servers with Mastodon's API have more ways to limit a post, such as Pleroma's `local` and `list`."""
    return (status.get("visibility") or "public") in ("public", "unlisted")


def parse_public_status(status: Record) -> Post:
    if not is_public(status):
        raise PassedOverError(fields.PRIVATE_POSTS)
    return parse_status(status)


def is_activity(record: Record) -> bool:
    return "actor" in record and "object" in record and "type" in record


def parse_activity(activity: Record) -> Post:
    """A post of an outbox, under the same id as its status. One that is not addressed to everyone is private."""
    note = fields.record(activity["object"])
    if activity["type"] == "Announce" or not note:
        raise PassedOverError("boosts without their text")
    audience = [name for key in ("to", "cc") for name in fields.names(_listed(note.get(key, activity.get(key))))]
    if _EVERYONE.isdisjoint(audience):
        raise PassedOverError(fields.PRIVATE_POSTS)
    # Newer accounts have a number in their own address, and their name only in a post's.
    addresses = fields.names([note.get("url"), note.get("attributedTo"), activity["actor"]])
    named = next(filter(None, map(_ACCOUNT_ADDRESS.match, addresses)), None)
    media = [item for item in fields.records(note.get("attachment")) if str(item.get("mediaType")).startswith("image")]
    return _status(
        {
            "uri": note.get("id"),
            "url": note.get("url"),
            "account": {"acct": named[1], "url": named[0]} if named else {"acct": activity["actor"]},
            "content": note.get("content"),
            "spoiler_text": note.get("summary"),
            "created_at": first(note, "published") or activity.get("published"),
            "language": next(iter(fields.record(note.get("contentMap"))), None),
            "media_attachments": [{"type": "image", "url": item.get("url")} for item in media],
            "sensitive": note.get("sensitive"),
            "quote": (quoted := first(note, "quote", "quoteUri")) and {"uri": quoted},
            "in_reply_to_id": note.get("inReplyTo"),
            "reblogs_count": inner(note, "shares", "totalItems"),
            "favourites_count": inner(note, "likes", "totalItems"),
        }
    )


def _listed(value: object) -> object:
    return value if type(value) is list else [value]


def parse_status(status: Record) -> Post:
    """A status or a boost. Its id is its `uri`, which is the same on every server.

    `reply_to` is the parent's number on the server that was asked: the API does not give the parent's `uri`.
    """
    boosted = fields.record(status.get("reblog"))
    if not boosted:
        return _status(status)
    original = _status(boosted)
    uri, when = fields.post_id(status.get("uri")), fields.time(status.get("created_at"))
    return Post(uri, "", MASTODON, _author(status), when, url=original.url).reposting(original)


def _status(status: Record) -> Post:
    quote = fields.record(status.get("quote"))
    content = html.render(fields.text(status.get("content")), "quote-inline" if quote else None)
    warning = fields.name(status.get("spoiler_text"))
    pictures = [
        first(media, "url", "remote_url") if media.get("type") == "image" else media.get("preview_url")
        for media in fields.records(status.get("media_attachments"))
    ]
    return fields.post(
        status.get("uri"),
        "\n\n".join(filter(None, (warning, content.text))),
        MASTODON,
        author=_author(status),
        created_at=fields.time(status.get("created_at")),
        lang=status.get("language"),
        url=fields.web_address(status.get("url")) or fields.web_address(status.get("uri")),
        tags=fields.names([tag.get("name") for tag in fields.records(status.get("tags"))]),
        links=fields.addresses([*content.links, inner(status, "card", "url")]),
        pictures=fields.addresses(pictures),
        sensitive=status.get("sensitive") is True or bool(warning),
        quote_of=fields.name(inner(quote, "quoted_status", "uri") or quote.get("uri")),
        reply_to=fields.name(status.get("in_reply_to_id")),
        reposts=fields.count(status.get("reblogs_count")),
        likes=fields.count(status.get("favourites_count")),
        replies=fields.count(status.get("replies_count")),
    )


def _author(status: Record) -> Author:
    account = fields.record(status.get("account"))
    handle = fields.name(first(account, "acct", "username"))
    host = fields.host(account.get("url")) or fields.host(status.get("uri"))
    if handle and host and "@" not in handle:  # a server leaves its own name off its own accounts
        handle = f"{handle}@{host}"
    labelled = {str(each.get("name")).strip(" :").casefold(): each for each in fields.records(account.get("fields"))}
    return authors.author(
        handle,
        account.get("followers_count"),
        account.get("statuses_count"),
        bio=_profile_text(fields.name(account.get("note"))),
        location=_profile_text(fields.name(inner(first(labelled, *_LOCATION_LABELS), "value"))),
        joined=account.get("created_at"),
    )


@lru_cache(maxsize=1024)
def _profile_text(markup: str | None) -> str | None:
    try:
        return markup and html.render(markup).text
    except InputError:
        return None

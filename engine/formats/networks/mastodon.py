"""Mastodon statuses."""

from engine.formats import fields, html
from engine.formats.fields import Record, first, inner
from engine.post import Author, Post

MASTODON = "mastodon"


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
    return Author(handle, fields.count(account.get("followers_count")), fields.count(account.get("statuses_count")))

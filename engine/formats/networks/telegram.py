"""The `result.json` that Telegram Desktop exports, of one chat or of a whole account."""

from datetime import UTC, tzinfo

from engine.formats import fields
from engine.formats.fields import Record, first, inner
from engine.post import Author, Post

TELEGRAM = "telegram"


def recognises(chat: Record) -> bool:
    return (
        type(chat.get("messages")) is list
        and "id" in chat
        and all(map(_is_message, fields.records(chat["messages"])[:1]))
    )


def public_chats(account: Record) -> list[Record]:
    """An export of a whole account holds private conversations too, which are nobody's posts."""
    chats = fields.records(inner(account, "chats", "list")) + fields.records(inner(account, "left_chats", "list"))
    return [chat for chat in chats if str(chat.get("type")).startswith("public_")]


def messages(chat: Record) -> list[Record]:
    """A chat's messages, without the service notices, and the pictures and files that have no caption."""
    return [
        item for item in fields.records(chat["messages"]) if item.get("type") != "service" and item.get("text") != ""
    ]


def parse_message(chat: Record, message: Record, zone: tzinfo = UTC) -> Post:
    """Parse one message of an export.

    Messages are numbered within their chat. Older exports give only the exporter's local time, taken as `zone`.
    """
    chat_id, parent = fields.post_id(chat.get("id")), fields.name(message.get("reply_to_message_id"))
    post_id = f"{chat_id}/{fields.post_id(message.get('id'))}"
    parts = message["text"] if type(message.get("text")) is list else [message.get("text")]
    text = "".join(fields.text(part.get("text") if type(part) is dict else part) for part in parts)
    links = [first(part, "href", "text") for part in fields.records(parts) if part.get("type") in ("link", "text_link")]
    has_address = str(chat.get("type")).endswith(("channel", "supergroup"))
    post = fields.post(
        post_id,
        text,
        TELEGRAM,
        author=Author(fields.name(first(message, "from", "from_id") or chat.get("name"))),
        created_at=fields.time(first(message, "date_unixtime", "date"), zone),
        url=fields.web_address(f"https://t.me/c/{post_id}") if has_address else None,
        links=fields.addresses(links) or None,
        reply_to=parent and f"{chat_id}/{parent}",
        likes=_reactions(message),
    )
    if "forwarded_from" not in message:
        return post
    # The export does not say which message was forwarded, so its writer and words stand for it.
    writer = fields.name(message["forwarded_from"])
    original = fields.post(
        fields.digest(writer, text), text, TELEGRAM, author=Author(writer), url=post.url, links=post.links
    )
    return post.reposting(original)


def _is_message(record: Record) -> bool:
    return record.get("type") in ("message", "service")


def _reactions(message: Record) -> int | None:
    reactions = fields.records(message.get("reactions"))
    return fields.count(sum(fields.count(reaction.get("count")) or 0 for reaction in reactions)) if reactions else None

"""The `result.json` that Telegram Desktop exports, of one chat or of a whole account, and Telethon's messages."""

from datetime import UTC, tzinfo

from engine.formats import fields
from engine.formats.fields import PassedOverError, Record, first, inner
from engine.post import Author, Post
from engine.text.tokens import marked

TELEGRAM = "telegram"


def recognises(chat: Record) -> bool:
    return (
        type(chat.get("messages")) is list
        and "id" in chat
        and all(map(_is_message, fields.records(chat["messages"])[:1]))
    )


def chats(account: Record) -> list[Record]:
    return fields.records(inner(account, "chats", "list")) + fields.records(inner(account, "left_chats", "list"))


def is_public(chat: Record) -> bool:
    """An export of a whole account holds private conversations too, which are nobody's posts."""
    return str(chat.get("type")).startswith("public_")


def messages(chat: Record) -> list[Record]:
    """A chat's messages, without the service notices, and the pictures and files that have no caption."""
    items = fields.records(chat.get("messages"))
    return [item for item in items if item.get("type") != "service" and item.get("text") != ""]


def parse_message(chat: Record, message: Record, zone: tzinfo = UTC, network: str = TELEGRAM) -> Post:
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
        network,
        author=Author(fields.name(first(message, "from", "from_id") or chat.get("name"))),
        created_at=fields.time(first(message, "date_unixtime", "date"), zone),
        url=fields.web_address(f"https://t.me/c/{post_id}") if has_address else None,
        links=fields.addresses([*links, *marked(text)[2]]) if links else None,
        reply_to=parent and f"{chat_id}/{parent}",
        reposts=fields.count(message.get("forwards")),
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


def is_telethon(record: Record) -> bool:
    """Whether this is a message as Telegram's own API gives it, which Telethon's `to_dict` and `to_json` keep."""
    return type(first(record, "peer_id", "to_id")) is dict and "id" in record


def peer_names(reply: Record) -> dict[str, str]:
    """The names of the channels and users that a reply of the API lists beside its messages."""
    listed = (("channel", reply.get("chats")), ("user", reply.get("users")))
    return {
        f"{kind}{peer.get('id')}": name
        for kind, peers in listed
        for peer in fields.records(peers)
        if (name := _name(peer))
    }


def parse_telethon(names: dict[str, str], message: Record) -> Post:
    """Parse a message of the API into the post that an export of its chat would give."""
    peer = fields.record(first(message, "peer_id", "to_id"))
    if "user_id" in peer:
        raise PassedOverError(fields.PRIVATE_MESSAGES)
    sender = _peer(message.get("from_id"))
    known = _name(fields.record(message.get("_sender" if sender else "_chat")))  # 4CAT adds these
    sender = sender or _peer(peer) or ""
    entities = fields.records(message.get("entities"))
    exported = {
        "id": message["id"],
        "date": message.get("date"),
        "from": known or names.get(sender, sender),
        "text": [
            message.get("message"),
            *({"type": "text_link", "text": "", "href": each["url"]} for each in entities if "url" in each),
        ],
        "reply_to_message_id": inner(message, "reply_to", "reply_to_msg_id") or message.get("reply_to_msg_id"),
        "reactions": inner(message, "reactions", "results"),
        "forwards": message.get("forwards"),
    }
    if origin := fields.record(message.get("fwd_from")):
        writer = _peer(origin.get("from_id")) or _peer(origin)
        exported["forwarded_from"] = origin.get("from_name") or names.get(writer or "", writer)
    chat = {"id": first(peer, "channel_id", "chat_id"), "type": "channel" if peer.get("channel_id") else "group"}
    return parse_message(chat, exported)


def _peer(peer: object) -> str | None:
    """A channel or user, written as in an export's `from_id`. Old dumps give a user as a bare number."""
    if type(peer) is int:
        return f"user{peer}"
    numbers = ((kind, fields.name(inner(peer, f"{kind}_id"))) for kind in ("channel", "user", "chat"))
    return next((kind + number for kind, number in numbers if number), None)


def _name(peer: Record) -> str | None:
    whole = " ".join(fields.names([peer.get("first_name"), peer.get("last_name")]))
    return fields.name(first(peer, "username", "title")) or whole or None


def _is_message(record: Record) -> bool:
    return record.get("type") in ("message", "service")


def _reactions(message: Record) -> int | None:
    reactions = fields.records(message.get("reactions"))
    return fields.count(sum(fields.count(reaction.get("count")) or 0 for reaction in reactions)) if reactions else None

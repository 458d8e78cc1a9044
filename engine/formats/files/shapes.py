"""Find the records inside a JSON value, and tell by its fields which parser each one needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import PassedOverError, Record, first, inner
from engine.formats.files.generic import GenericParser
from engine.formats.networks import bluesky, mastodon, telegram, twitter_v1, x_v2, x_web
from engine.formats.networks.x_archive import Archive
from engine.post import Post

Parse = Callable[[Any], Post]

# The keys under which replies and exports keep their posts.
LISTS = (
    *("statuses", "tweets", "posts", "feed", "messages", "data", "results", "items", "chats", "left_chats", "list"),
    *("orderedItems", "children", "result", "records", "articles", "itemList", "edges", "node"),
)
_ENVELOPES = ("data", "result", "node")  # these may hold one object
_JETSTREAM_KINDS = ("commit", "identity", "account")
_REDDIT_KINDS = ("t1", "t3", "more")
_X_WEB_KEYS = ("globalObjects", "instructions", "entries", "entryId")


class Shapes:
    """The shapes of one file. `other` parses the records that are no service's own."""

    def __init__(self, other: GenericParser, archive: Archive) -> None:
        self.unreadable: Counter[str] = Counter()  # for each field, the records that lost it
        self._other = other
        self._status = twitter_v1.Parser()
        self._archive = archive

    def records(self, value: Any) -> Iterable[tuple[Parse, Any]]:
        """Each record that claims to be a post, with its parser. Notices, likes and the like are passed over."""
        if type(value) is list:
            return (found for item in value for found in self.records(item))
        if type(value) is not dict:
            return [(refuse, value)]
        if twitter_v1.recognises(value):
            return [(self._status, value)]
        if "text" in value and "account" not in value and "peer_id" not in value:
            return [(self._flat_post if x_v2.recognises(value) else self._other.parse_object, value)]
        return [(parse, value)] if (parse := _parser(value)) else self._contents(value)

    def _flat_post(self, record: Record) -> Post:
        """The posts of a reply that is too large or broken to take whole come here too, without its `includes`."""
        post = x_v2.parse_flat(record)
        if post.author.handle and post.author.handle == fields.name(record.get("author_id")):
            self.unreadable["username"] += 1
        return post

    def _contents(self, value: Record) -> Iterator[tuple[Parse, Any]]:
        if type(value.get("tweet")) is dict and twitter_v1.recognises(value["tweet"]):  # an X archive
            yield self._status, self._archive.status(value["tweet"])
        elif "source_platform" in value and "data" in value:  # Zeeschuimer
            yield from self.records(value["data"])
        elif _is_x_reply(value):
            parse = x_v2.ReplyParser(value).parse
            yield from ((parse, item) for item in x_v2.items(value))
        elif type(value.get("thread")) is dict:
            yield from ((_bluesky_view, view) for view in bluesky.thread_views(value["thread"]))
        elif event := _jetstream_event(value):
            if bluesky.is_new_post(event):
                yield bluesky.parse_commit, event
        elif telegram.recognises(value):
            yield from self._chat(value)
        elif type(first(value, "chats", "left_chats")) is dict:
            for chat in telegram.chats(value):
                yield from (
                    self._chat(chat) if telegram.is_public(chat) else ((_private, m) for m in telegram.messages(chat))
                )
        elif messages := _telethon_messages(value):
            parse = partial(telegram.parse_telethon, telegram.peer_names(value))
            yield from ((parse, message) for message in messages if message.get("message"))
        elif value.get("kind") in _REDDIT_KINDS and type(value.get("data")) is dict:
            if value["kind"] != "more":  # which lists the ids of comments that were not fetched
                yield self._other.parse_object, value["data"]
                yield from self.records(fields.records([value["data"].get("replies")]))
        elif not _is_notice(value):
            yield from self._wrapped(value)

    def _chat(self, chat: Record) -> Iterator[tuple[Parse, Any]]:
        parse = partial(telegram.parse_message, chat, zone=self._other.options.zone)
        return ((parse, message) for message in telegram.messages(chat))

    def _wrapped(self, value: Record) -> Iterable[tuple[Parse, Any]]:
        """The records inside an object that is no service's post. If it has none, it is taken for a post itself."""
        lists = [value[key] for key in LISTS if _holds_records(value.get(key), key)]
        may_be_of_x = type(value.get("data")) is dict or not value.keys().isdisjoint(_X_WEB_KEYS)
        if may_be_of_x and (results := x_web.results(value)) is not None:
            return ((x_web.parse_result, result) for result in results)
        is_list = lists and not self._other.is_post(value) and ("title" not in value or any(map(_has_objects, lists)))
        return self.records(lists) if is_list else [(self._other.parse_object, value)]


def _parser(record: Record) -> Parse | None:
    if x_web.is_result(record):
        return x_web.parse_result
    if "uri" in record and "record" in record:
        return _bluesky_view
    if inner(record, "post", "record"):
        return _bluesky_item
    if "uri" in record and type(record.get("account")) is dict:
        return mastodon.parse_public_status
    return mastodon.parse_activity if mastodon.is_activity(record) else None


def _bluesky_view(view: Record) -> Post:
    return bluesky.parse_view(bluesky.respelled(view) if _is_from_sdk(view) else view)


def _bluesky_item(item: Record) -> Post:
    return bluesky.parse_feed_item(bluesky.respelled(item) if _is_from_sdk(item["post"]) else item)


def _is_from_sdk(view: Record) -> bool:
    return "indexed_at" in view or inner(view, "record", "created_at") is not None


def _telethon_messages(value: Record) -> list[Record]:
    """The value itself, or the messages of a reply, if they are Telethon's."""
    if telegram.is_telethon(value):
        return [value]
    messages = fields.records(value.get("messages"))
    return messages if any(map(telegram.is_telethon, messages)) else []


def _jetstream_event(value: Record) -> Record | None:
    """The Jetstream event in a value, if it is one.

    Version 1 keeps a commit's fields one level down, and version 2 wraps the whole event.
    """
    if "did" in value and value.get("kind") in _JETSTREAM_KINDS:
        return value | fields.record(value.get("commit"))
    return fields.record(value.get("payload")) if value.get("$type") == "message" else None


def _is_x_reply(value: Record) -> bool:
    """Whether a value is a reply of the X API. Other services' replies have `data` and `meta` too."""
    has_marks = inner(value, "meta", "result_count") is not None or "includes" in value or "matching_rules" in value
    return has_marks and bool(x_v2.items(value))


def _is_notice(value: Record) -> bool:
    """What X sends in place of posts: a stream's messages, or a page without results."""
    return twitter_v1.is_notice(value) or (value.keys() <= {"meta", "errors", "__twarc"} and "meta" in value)


def _holds_records(value: object, key: str) -> bool:
    return type(value) is list or (key in _ENVELOPES and type(value) is dict)


def _has_objects(held: object) -> bool:
    return type(held) is dict or bool(fields.records(held))


def _private(_: object) -> Post:
    raise PassedOverError(fields.PRIVATE_MESSAGES)


def refuse(value: object) -> Post:
    raise InputError(fields.ONLY_AN_ID if fields.are_bare_ids(fields.names([value])) else "it is not a JSON object")

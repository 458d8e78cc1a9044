"""Posts as x.com sends them to a browser, in a whole reply or as Zeeschuimer records them. Each wraps a v1.1 status."""

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.networks import twitter_v1
from engine.post import Post

_RESULT_KEYS = ("tweet_results", "tweetResult", "tweet_result")


def is_result(record: Record) -> bool:
    return type(record.get("legacy")) is dict or str(record.get("__typename")).startswith("Tweet")


def results(reply: Record) -> list[Record] | None:
    """The posts of a reply without its advertisements, or None if it is no reply of x.com.

    Each kind of page keeps them at another depth, and X moves them often, so they are looked for everywhere.
    """
    if known := fields.record(reply.get("globalObjects")):  # as it was until 2023
        users = fields.record(known.get("users"))
        statuses = fields.records(list(fields.record(known.get("tweets")).values()))
        return [{"legacy": each, "user": users.get(str(each.get("user_id_str")))} for each in statuses]
    found: list[Record] = []
    is_timeline = False
    waiting: list[object] = [reply]
    while waiting:
        value = waiting.pop()
        if type(value) is list:
            waiting += reversed(value)
        elif type(value) is dict and "promotedMetadata" not in value:
            is_timeline |= any("entries" in step for step in fields.records(value.get("instructions")))
            if held := fields.first(value, *_RESULT_KEYS):
                found += fields.records([inner(each, "result") for each in (held if type(held) is list else [held])])
            else:
                waiting += reversed(value.values())
    return found if found or is_timeline else None


def parse_result(result: Record) -> Post:
    status = _status(result)
    if not status:
        raise InputError("X showed a notice in place of this post")
    original = _status(fields.record(inner(status, "retweeted_status_result", "result")))
    return twitter_v1.Parser()(status | {"retweeted_status": original} if original else status)


def _status(result: Record) -> Record:
    result = fields.record(result.get("tweet")) or result  # a post with limited replies is wrapped once more
    if not (legacy := fields.record(result.get("legacy"))):
        return {}
    status = {"id_str": result.get("rest_id"), **legacy, "user": _user(result)}
    if note := fields.record(inner(result, "note_tweet", "note_tweet_results", "result")):
        status["extended_tweet"] = {"full_text": note.get("text"), "entities": note.get("entity_set")}
    return status


def _user(result: Record) -> Record:
    """A result's author. X has moved the handle, the counts and the profile out of `legacy`."""
    user = fields.record(inner(result, "core", "user_results", "result") or result.get("user"))
    moved = {
        "id_str": user.get("rest_id"),
        "followers_count": inner(user, "relationship_counts", "followers"),
        "statuses_count": inner(user, "tweet_counts", "tweets"),
    }
    profile = {
        "description": inner(user, "profile_bio", "description"),
        "location": inner(user, "location", "location"),
    }
    given = {key: value for key, value in profile.items() if value}
    return moved | user | fields.record(user.get("legacy")) | fields.record(user.get("core")) | given

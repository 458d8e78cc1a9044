"""Posts as x.com sends them to a browser, which is what Zeeschuimer records. Each wraps a v1.1 status."""

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record, inner
from engine.formats.networks import twitter_v1
from engine.post import Post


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
    """A result's author. X has moved the handle from `legacy` to `core`."""
    user = fields.record(inner(result, "core", "user_results", "result") or result.get("user"))
    return {"id_str": user.get("rest_id")} | user | fields.record(user.get("legacy")) | fields.record(user.get("core"))

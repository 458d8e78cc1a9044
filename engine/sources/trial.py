"""Try one source once, and say what it gave or what to do about it. No post is stored."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from engine.checked import Checked, Verdict
from engine.errors import InputError
from engine.formats.networks.feeds import parse_feed
from engine.formats.options import Rejections
from engine.formats.read import read_posts
from engine.post import Post
from engine.query import Query
from engine.sources.base import Source, SourceError, in_thread
from engine.sources.bluesky import BlueskySettings
from engine.sources.feeds import PLACEHOLDER, FeedSettings
from engine.sources.http import MAX_REPLY_BYTES
from engine.sources.replay import ReplaySettings
from engine.sources.x import XApi, XSettings
from engine.status import State
from engine.text.display import counted
from engine.text.language import not_guessing
from engine.times import DAY, HOUR
from engine.watchlist import Watchlist

WORD = "news"  # what a search is asked for, so that no query of the user's is sent
SMALLEST_X_PAGE = 10
PAGES = 2  # asked of a source that gives only empty ones

_REMEDIES = {
    State.UNREACHABLE: "check the address and your connection, or try again later",
    State.BLOCKED: "it does not let this client in, so use another source",
    State.BROKEN: "check the address, which may have changed",
    State.RATE_LIMITED: "try again later",
    State.OUT_OF_CREDIT: "add credit to the account",
}


async def try_source(source: Source[Any], most_bytes: int) -> str:
    """What a source gives, in a clause. Of a long feed only `most_bytes` are parsed. Raises `SourceError`."""
    match source.settings:
        case FeedSettings():
            reply = await source.client.get(trial_address(source.settings.url))
            return describe_feed(reply.body, most_bytes)  # here and now, so that no deadline cuts off one that answered
        case BlueskySettings():
            without_login = replace(source.settings, app_password="")
            await _look_up(without_login.open(source.client, source.storage))
            if not source.settings.app_password:
                return "its stream is open"
            await _look_up(source)
            return "its stream is open, and the login is accepted"
        case XSettings():
            await XApi(source.settings, source.client, source.storage).search({"query": WORD}, SMALLEST_X_PAGE)
            return "its search answers"
        case ReplaySettings():
            return await in_thread(_describe_file, Path(source.settings.path))
        case _:
            return f"it gave {counted(len(await _look_up(source)), 'post')} for #{WORD}"


def failure(name: str, error: SourceError) -> Checked:
    """An error as a line that ends in a remedy. Many have their own, after a semicolon."""
    detail = str(error) if ";" in str(error) else f"{error}; {_REMEDIES[error.state]}"
    return Checked(name, Verdict.FAILED, detail, may_pass=error.state in (State.UNREACHABLE, State.RATE_LIMITED))


def trial_address(url: str) -> str:
    return url.replace(PLACEHOLDER, WORD)


def describe_feed(body: bytes, most_bytes: int = MAX_REPLY_BYTES) -> str:
    """How many entries a feed has and how fresh they are, since one that was abandoned still answers."""
    if len(body) > most_bytes:
        start = body[: body.rfind(b">", 0, most_bytes) + 1]  # half a date would be misread
        try:
            return "it is a feed" + _freshness(_entries(start), "the newest of its first entries")
        except SourceError:  # some feeds cannot be read in part, as those in JSON cannot
            if b"<html" in start.lower():
                raise
    entries = _entries(body)
    return f"it is a feed with {counted(len(entries), 'entry', 'entries')}" + _freshness(entries, "the newest")


def _entries(body: bytes) -> list[Post]:
    try:
        with not_guessing():
            return parse_feed(body)
    except InputError as error:
        raise SourceError(State.BROKEN, str(error)) from None


def _freshness(entries: list[Post], subject: str) -> str:
    if not (times := [entry.created_at for entry in entries if entry.created_at]):
        return ""
    age = (datetime.now(UTC) - max(times)).total_seconds()
    if age < HOUR:
        return f", {subject} under an hour old"
    return f", {subject} {counted(int(age // DAY), 'day') if age >= DAY else counted(int(age // HOUR), 'hour')} old"


async def _look_up(source: Source[Any]) -> list[Post]:
    """The first posts that a source gives for a common hashtag."""
    pages = cast(AsyncGenerator[list[Post], None], source.look_up(Watchlist([Query.parse(f"#{WORD}")])))
    async with aclosing(pages):
        for _ in range(PAGES):
            if posts := await anext(pages, None):
                return posts
    return []


def _describe_file(path: Path) -> str:
    try:
        next(read_posts(path, Rejections()))
    except InputError as error:
        raise SourceError(State.BROKEN, f"{str(error).rstrip('.')}; correct its path in the settings") from None
    return "its file has posts"

"""Small invented posts, and files of them."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from engine import Author, Desk, Post, Settings
from engine.collection import InMemory
from engine.formats.networks.plain import to_plain
from engine.formats.options import Rejections
from engine.progress import no_progress
from engine.text.tokens import marked

NOON = datetime(2026, 3, 9, 12, tzinfo=UTC)

_ids = count(1000)


def at(minute):
    return NOON + timedelta(minutes=minute)


def post(text, minute=0, by=None, *, followers=None, posts=None, lang="en", **fields):
    """A post some minutes after noon, by an author of its own unless one is named."""
    number = next(_ids)
    hashtags, mentions, links = marked(text)
    given = {"id": str(number), "created_at": at(minute), "hashtags": hashtags, "mentions": mentions, "links": links}
    return Post(text=text, author=Author(by or f"reader{number}", followers, posts), lang=lang, **(given | fields))


def reposts(original, number, minute=None):
    when = {"created_at": original.created_at + timedelta(seconds=1) if minute is None else at(minute)}
    return [post("", **when).reposting(original) for _ in range(number)]


def desk_of(posts, **settings):
    return Desk(InMemory(posts, no_progress), Settings(**settings), no_progress, Rejections())


def write_lines(path, records):
    """A JSON lines file of posts, records or raw lines."""
    records = [to_plain(record) if isinstance(record, Post) else record for record in records]
    path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records), "utf-8")
    return path

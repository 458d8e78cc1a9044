"""Invented stories, and ways to put them into a database."""

import time
from contextlib import closing

from msgspec.structs import replace

from engine.collect import backlog
from engine.collect.intake import Intake
from engine.placements import ARCHIVE
from engine.sources.base import Batch
from engine.store import changes
from engine.store.database import transaction
from engine.store.store import Store
from engine.trusted import Trusted
from tests.builders import post, reposts

FIRE = (
    "Firefighters are tackling a large blaze at the Orsk paper mill, the fire service says",
    "Police say the blaze at the Orsk paper mill has closed the river road",
    "Officials confirm 40 workers were evacuated from the Orsk paper mill blaze",
)
STRIKE = (
    "Tolven Rail drivers will strike for 48 hours from Friday after pay talks broke down",
    "Union says Tolven Rail drivers voted to strike on Friday over pay",
)
QUAKE = (
    "A magnitude 6.1 earthquake has struck Dunmere island, the geological survey says",
    "Officials report collapsed buildings after a magnitude 6.1 earthquake struck Dunmere island",
)


def story(texts, minute=0, shares=4, **fields):
    """Each text from an author of its own, and reposts of the first."""
    posts = [post(text, minute + n / 10, **fields) for n, text in enumerate(texts)]
    return posts + [replace(repost, source=posts[0].source) for repost in reposts(posts[0], shares)]


def store(path, posts):
    """As an import does."""
    with closing(Store(path)) as stored:
        backlog.import_posts(stored.db, path, path, posts)
        backlog.catch_up(stored.db, path, ARCHIVE)


def arrive(path, posts):
    """As a collector does."""
    with closing(Store(path)) as stored:
        Intake(stored.db, 900, Trusted(None)).take(stored.db, "test", Batch(list(posts)), "{}")


def withdraw(path, gone):
    with closing(Store(path)) as stored, transaction(stored.db):
        changes.erase(stored.db, [gone.key], time.time())

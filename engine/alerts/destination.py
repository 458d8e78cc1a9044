"""A place that alerts go to, with all that it has asked for."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine.alerts.preferences import Preferences
from engine.errors import InputError
from engine.store import destinations, news, timeline
from engine.stories import ids

STORY, AUTHOR = "story", "author"  # the kinds of mute


class Place(NamedTuple):
    chat: int
    topic: int = 0  # of a forum


class Subscription(NamedTuple):
    id: int
    query: str
    since: float


class Taste(NamedTuple):
    """Whose posts a destination wants to read."""

    languages: tuple[str, ...]
    muted_authors: frozenset[str]

    def admits(self, lang: str, author: str | None) -> bool:
        return (not self.languages or lang in self.languages) and (author or "").lower() not in self.muted_authors


@dataclass(frozen=True, slots=True)
class Destination:
    id: int
    place: Place
    preferences: Preferences
    subscriptions: tuple[Subscription, ...]  # the oldest first
    muted_stories: frozenset[str]  # by the ids that they have now
    muted_authors: frozenset[str]
    muted_until: float
    told_until: float
    checked_until: float

    @classmethod
    def of(cls, db: Database, row: destinations.Row) -> "Destination":
        mutes = json.loads(row.mutes)
        return cls(
            row.id,
            Place(row.chat, row.topic),
            msgspec.json.decode(row.preferences, type=Preferences),
            tuple(sorted(Subscription(*fields) for fields in json.loads(row.subscriptions))),
            frozenset(current_story(db, value) for kind, value in mutes if kind == STORY),
            frozenset(value for kind, value in mutes if kind == AUTHOR),
            row.muted_until,
            row.told_until,
            row.checked_until,
        )

    @property
    def taste(self) -> Taste:
        return Taste(self.preferences.languages, self.muted_authors)

    def is_listening(self, now: float, *, breaking: bool = False) -> bool:
        overridden = breaking and self.preferences.breaking_overrides_quiet
        return now >= self.muted_until and (overridden or not self.preferences.is_quiet(now))


def active_destinations(db: Database) -> list[Destination]:
    return [Destination.of(db, row) for row in destinations.active(db)]


def current_story(db: Database, story: str) -> str:
    return ids.spell(timeline.current_id(db, ids.read(story)))


def known_story(db: Database, typed: str) -> str:
    """The id that a story has now, from any that it has had."""
    with suppress(InputError):
        if news.is_story(db, ids.read(story := current_story(db, typed))):
            return story
    raise InputError(
        f"There is no story '{typed[:40]}'. A story's id is under its headline, and an author begins with @."
    )

"""A place that alerts go to, with all that it has asked for."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from engine.alerts.preferences import Preferences
from engine.errors import InputError
from engine.store import destinations, marks, problems, timeline
from engine.store.marks import Mark
from engine.stories import ids
from engine.stories.filters import PostFilter

_decode_preferences = msgspec.json.Decoder(Preferences).decode


class Place(NamedTuple):
    chat: int
    topic: int = 0  # of a forum


class Subscription(NamedTuple):
    id: int
    query: str
    since: float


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
    revision: int  # see `destinations.revision`

    @classmethod
    def of(cls, db: Database, row: destinations.Row) -> "Destination":
        subject = f"record of chat {row.chat}'s settings"
        return cls(
            row.id,
            Place(row.chat, row.topic),
            problems.decoded(db, _decode_preferences, row.preferences, subject, "the defaults apply") or Preferences(),
            tuple(sorted(Subscription(*fields) for fields in json.loads(row.subscriptions))),
            frozenset(map(ids.spell, marks.stories(db, row.id, Mark.MUTE))),
            frozenset(marks.muted_authors(db, row.id)),
            row.muted_until,
            row.told_until,
            row.checked_until,
            row.revision,
        )

    @property
    def post_filter(self) -> PostFilter:
        return PostFilter(self.muted_authors, self.preferences.languages)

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
        if timeline.has_posts(db, ids.read(story := current_story(db, typed))):
            return story
    raise InputError(
        f"There is no story '{typed[:40]}'. A story's id is under its headline, and an author begins with @."
    )

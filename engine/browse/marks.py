"""What a reader of the terminal has read, starred and muted, and when they last looked."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b
from pathlib import Path

import msgspec
from sqlite_utils import Database

from engine.briefing.models import Edits
from engine.browse.pages import ListedStory
from engine.errors import InputError
from engine.outputs import saving
from engine.paths import database_path
from engine.post import Post
from engine.store import briefing, marks, problems
from engine.store.marks import TERMINAL, Mark
from engine.store.stories import current_id
from engine.stories.filters import PostFilter
from engine.times import to_datetime

IDLE_SECONDS = 600  # seconds without a key or click, after which the reader is taken to have been elsewhere


class SavedMarks(msgspec.Struct):
    """Stars and mutes apart from any database. The same files give the same ids, so these fit them again."""

    stories: dict[Mark, list[int]] = {}
    authors: list[str] = []
    edits: Edits = msgspec.field(default_factory=Edits)  # of the briefing


class UiState(msgspec.Struct):
    """What a front end keeps from one run to the next."""

    theme: str | None = None
    bell: bool = False
    welcomed: bool = False
    last_looked: float | None = None


class Marks:
    """The terminal's stars, mutes and read lines."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def stories(self, mark: Mark) -> list[int]:
        """The stories with a mark, under their ids now, in the order in which they were marked."""
        return marks.marked_stories(self._db, TERMINAL, mark)

    def set_story(self, mark: Mark, story: int, on: bool) -> None:
        if on:
            marks.add(self._db, TERMINAL, mark, story)
        else:
            marks.remove(self._db, TERMINAL, mark, story)

    def set_read(self, entries: Iterable[ListedStory], read: bool) -> None:
        marks.set_read(self._db, [line for entry in entries for line in entry.lines], read)

    def muted_authors(self) -> list[str]:
        """The muted accounts, each as `network:handle`."""
        return marks.muted_authors(self._db, TERMINAL)

    def post_filter(self) -> PostFilter:
        return PostFilter(frozenset(self.muted_authors()))

    def mute_author(self, post: Post) -> None:
        """Mute whoever wrote a post's words."""
        if not post.writer:
            raise InputError("This post names no author, so there is nobody to mute.")
        marks.set_author_muted(self._db, TERMINAL, f"{post.source}:{post.writer.lower()}", True)

    def unmute_author(self, account: str) -> None:
        marks.set_author_muted(self._db, TERMINAL, account, False)

    def save_for(self, files: Sequence[Path]) -> None:
        """Keep the stars and mutes of a temporary database, until the same files are next opened."""
        marked = {mark: found for mark in Mark if (found := self.stories(mark))}
        kept = SavedMarks(marked, self.muted_authors(), briefing.edits(self._db))
        if (path := _kept_path(files)).exists() or kept != SavedMarks():
            with suppress(OSError):  # `saving` then says what is wrong
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with saving(path, overwrite=True, private=True) as draft:
                draft.write_bytes(msgspec.json.encode(kept))

    def load_for(self, files: Sequence[Path]) -> None:
        try:
            kept = msgspec.json.decode(_kept_path(files).read_bytes(), type=SavedMarks)
        except (OSError, msgspec.DecodeError):
            return
        for mark, stories in kept.stories.items():
            for story in stories:
                self.set_story(mark, story, True)
        briefing.restore(self._db, kept.edits)
        for account in kept.authors:
            marks.set_author_muted(self._db, TERMINAL, account, True)

    def apply(self, entries: Sequence[ListedStory], *, with_muted: bool = False) -> list[ListedStory]:
        """The entries as this reader has left them."""
        starred = set(self.stories(Mark.STAR))
        hidden = set() if with_muted else set(self.stories(Mark.MUTE))
        read = marks.read_among(self._db, [line for entry in entries for line in entry.lines])
        distinct: dict[str, ListedStory] = {}  # of stories that have since merged, the better ranked stands for both
        for entry in entries:
            if (number := current_id(self._db, entry.number)) not in hidden:
                current = replace(entry, number=number, starred=number in starred, unread=not entry.lines <= read)
                distinct.setdefault(current.key, current)
        return list(distinct.values())

    def ui_state(self) -> UiState:
        decode = msgspec.json.Decoder(UiState).decode
        stored = marks.preferences(self._db).encode()
        return problems.decoded(self._db, decode, stored, "record of the theme and bell", "starts afresh") or UiState()

    def remember(self, ui_state: UiState) -> None:
        marks.save_preferences(self._db, msgspec.json.encode(ui_state).decode())


def _kept_path(files: Sequence[Path]) -> Path:
    name = blake2b(b"\0".join(sorted(os.fsencode(file.resolve()) for file in files)), digest_size=12).hexdigest()
    return database_path().parent / "archive-marks" / f"{name}.json"


class IdleTracker:
    """Knows whether the reader is away, and when they last left."""

    def __init__(self, last_active: float | None, now: float) -> None:
        """Start from the last key or click of the run before, if there was one."""
        self._before_absence = last_active
        self.last_active = now

    def touch(self, now: float) -> None:
        if self.is_away(now):
            self._before_absence = self.last_active
        self.last_active = now

    def is_away(self, now: float) -> bool:
        return now - self.last_active > IDLE_SECONDS

    @property
    def last_looked(self) -> datetime | None:
        """When the reader last left: by quitting, or by doing nothing for a while."""
        return None if self._before_absence is None else to_datetime(self._before_absence)

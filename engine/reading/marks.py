"""Read, star and mute state. A mark on a story passes to whichever story it merges into."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum

import msgspec
from sqlite_utils import Database

from engine.errors import InputError
from engine.post import Post
from engine.reading.entries import Entry
from engine.reading.unmuted import writer_account
from engine.store import marks
from engine.store.timeline import current_id


class Mark(StrEnum):
    STAR = marks.STAR
    MUTE = "mute"


class Remembered(msgspec.Struct):
    """What a front end keeps from one run to the next."""

    theme: str | None = None
    bell: bool = False
    welcomed: bool = False
    last_looked: float | None = None


class Marks:
    def __init__(self, db: Database) -> None:
        self._db = db

    def stories(self, mark: Mark) -> list[int]:
        """Under their ids now, in the order in which they were marked."""
        return list(dict.fromkeys(current_id(self._db, story) for story in marks.marked(self._db, mark)))

    def set_story(self, mark: Mark, story: int, on: bool) -> None:
        if on:
            marks.add(self._db, mark, story)
            return
        story = current_id(self._db, story)
        marks.remove(self._db, mark, [s for s in marks.marked(self._db, mark) if current_id(self._db, s) == story])

    def set_read(self, entries: Iterable[Entry], read: bool) -> None:
        marks.set_read(self._db, [line for entry in entries for line in entry.lines], read)

    def muted_authors(self) -> list[str]:
        """Each as `network:handle`."""
        return marks.muted_authors(self._db)

    def mute_author(self, post: Post) -> None:
        """Mute whoever wrote a post's words."""
        if not (account := writer_account(post)):
            raise InputError("This post names no author, so there is nobody to mute.")
        marks.set_author_muted(self._db, account, True)

    def unmute_author(self, account: str) -> None:
        marks.set_author_muted(self._db, account, False)

    def apply(self, entries: Sequence[Entry], *, with_muted: bool = False) -> list[Entry]:
        """The entries as this reader has left them."""
        starred = set(self.stories(Mark.STAR))
        hidden = set() if with_muted else set(self.stories(Mark.MUTE))
        read = marks.read_among(self._db, [line for entry in entries for line in entry.lines])
        distinct: dict[str, Entry] = {}  # of stories that have since merged, the better ranked stands for both
        for entry in entries:
            if (number := current_id(self._db, entry.number)) not in hidden:
                current = replace(entry, number=number, starred=number in starred, unread=not entry.lines <= read)
                distinct.setdefault(current.key, current)
        return list(distinct.values())

    def remembered(self) -> Remembered:
        return msgspec.json.decode(marks.preferences(self._db), type=Remembered)

    def remember(self, remembered: Remembered) -> None:
        marks.save_preferences(self._db, msgspec.json.encode(remembered).decode())

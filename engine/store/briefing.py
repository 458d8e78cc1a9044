"""A reporter's edits to the briefing. A line is named by its post's key, so no post's words are kept here."""

from sqlite_utils import Database

from engine.briefing.models import Edits
from engine.store import marks
from engine.store.database import transaction


def edits(db: Database) -> Edits:
    """The edits, with each note under the id that its story has now. Stories that have merged keep both notes."""
    notes: dict[int, list[str]] = {}
    for _, story, text in _notes(db):
        notes.setdefault(story, []).append(text)
    lines = {key: bool(is_shown) for key, is_shown in db.execute("SELECT line, is_shown FROM briefing_lines")}
    return Edits(lines, {story: " ".join(texts) for story, texts in notes.items()})


def set_line(db: Database, key: str, is_shown: bool) -> None:
    with transaction(db):
        db.execute("INSERT OR REPLACE INTO briefing_lines VALUES (?, ?)", (key, is_shown))


def set_note(db: Database, story: int, text: str) -> None:
    """Replace the note of a story, named by any id that it has had. An empty text removes it."""
    with transaction(db):
        current = marks.current_id(db, story)
        replaced = [(row,) for row, noted, _ in _notes(db) if noted == current]
        db.conn.executemany("DELETE FROM briefing_notes WHERE id = ?", replaced)
        if text:
            db.execute("INSERT INTO briefing_notes (story, text) VALUES (?, ?)", (story, text))
            marks.pin_waiting(db)


def restore(db: Database, saved: Edits) -> None:
    for key, is_shown in saved.lines.items():
        set_line(db, key, is_shown)
    for story, text in saved.notes.items():
        set_note(db, story, text)


def _notes(db: Database) -> list[tuple[int, int, str]]:
    """Each note's row, the id that its story has now, and its text, the oldest first."""
    rows = db.execute("SELECT id, story, text FROM briefing_notes ORDER BY id").fetchall()
    return [(row, marks.current_id(db, story), text) for row, story, text in rows]

"""What has been starred, muted, followed and read. Each mark belongs to one owner: a destination, or the terminal.

A mark names a story by its id, and merges lead on from there. Finding a period's stories again can change ids
in ways that no merge records, so for that time each marked story is pinned to its posts.
"""

import json
from collections.abc import Iterable
from enum import StrEnum

from sqlite_utils import Database

from engine.placements import Merge, main_story
from engine.store import stories
from engine.store.database import get_meta, set_meta, transaction

TERMINAL = 0  # an owner that is no destination's id


class Mark(StrEnum):
    """What can be put on a story."""

    STAR = "star"
    MUTE = "mute"
    FOLLOW = "follow"


def marked_stories(db: Database, owner: int, mark: Mark) -> list[int]:
    """An owner's marked stories under the ids that they have now, the oldest mark first."""
    return list(dict.fromkeys(_current_ids(db, owner, mark).values()))


def add(db: Database, owner: int, mark: Mark, story: int) -> None:
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO marks (owner, mark, story) VALUES (?, ?, ?)", (owner, mark, story))
        pin_waiting(db)


def remove(db: Database, owner: int, mark: Mark, story: int) -> bool:
    """Take a mark off a story, named by any id that it has had, and return whether there was one."""
    with transaction(db):
        marked, names = _current_ids(db, owner, mark), (story, stories.current_id(db, story))
        found = [stored for stored, current in marked.items() if stored in names or current in names]
        sql = "DELETE FROM marks WHERE owner = ? AND mark = ? AND story = ?"
        db.conn.executemany(sql, [(owner, mark, stored) for stored in found])
    return bool(found)


def pin_waiting(db: Database) -> None:
    """Pin what was marked while stories are being found again. The caller holds a transaction."""
    for (waiting,) in db.execute("SELECT DISTINCT timeline FROM backlog").fetchall():
        pin(db, waiting)


def pin(db: Database, timeline_name: str) -> None:
    """Note the posts of a timeline's marked stories, before their ids can change. The caller holds a transaction."""
    unpinned = """SELECT story FROM marks UNION SELECT story FROM briefing_notes
        EXCEPT SELECT story FROM pinned_posts WHERE timeline = ?"""
    for (story,) in db.execute(unpinned, [timeline_name]).fetchall():
        sql, parameters = stories.in_story(stories.current_id(db, story))
        db.execute(
            f"INSERT INTO pinned_posts SELECT ?, id, timeline FROM posts WHERE {sql} AND timeline = ?",
            [story, *parameters, timeline_name],
        )


def follow_pins(db: Database, timeline_name: str) -> None:
    """Give each pinned story's marks the id that most of its posts now have. The caller holds a transaction."""
    sql = """SELECT story, min(at) FROM pinned_posts JOIN posts ON posts.id = post
        WHERE pinned_posts.timeline = ? GROUP BY story"""
    first_posts = dict(db.execute(sql, [timeline_name]))
    new_ids = {story: current_id(db, story) for story in first_posts}
    db.execute("DELETE FROM pinned_posts WHERE timeline = ?", [timeline_name])
    if all(old == new for old, new in new_ids.items()):
        return
    rows = db.execute("SELECT owner, mark, story FROM marks ORDER BY rowid").fetchall()
    db.execute("DELETE FROM marks")  # and written again, since two stories may have swapped ids
    db.conn.executemany(
        "INSERT OR IGNORE INTO marks (owner, mark, story) VALUES (?, ?, ?)",
        [(owner, mark, new_ids.get(story, story)) for owner, mark, story in rows],
    )
    for row, story in db.execute("SELECT id, story FROM briefing_notes").fetchall():
        db.execute("UPDATE briefing_notes SET story = ? WHERE id = ?", (new_ids.get(story, story), row))
    for old, new in new_ids.items():
        stories.forward_if_empty(db, timeline_name, Merge(int(first_posts[old]), old, new))


def _current_ids(db: Database, owner: int, mark: Mark) -> dict[int, int]:
    """The id that each marked story has now, by the id that it was marked under."""
    sql = "SELECT story FROM marks WHERE owner = ? AND mark = ? ORDER BY rowid"
    return {story: current_id(db, story) for (story,) in db.execute(sql, (owner, mark)).fetchall()}


def current_id(db: Database, story: int) -> int:
    """The id that a marked story has now, by its pinned posts if it has any."""
    pinned = [row for (row,) in db.execute("SELECT post FROM pinned_posts WHERE story = ?", [story])]
    return (pinned and main_story(stories.stories_of(db, pinned).values())) or stories.current_id(db, story)


def read_among(db: Database, lines: Iterable[int]) -> set[int]:
    sql = "SELECT line FROM read_lines WHERE line IN (SELECT value FROM json_each(?))"
    return {line for (line,) in db.execute(sql, [json.dumps(list(lines))])}


def set_read(db: Database, lines: Iterable[int], read: bool) -> None:
    sql = "INSERT OR IGNORE INTO read_lines VALUES (?)" if read else "DELETE FROM read_lines WHERE line = ?"
    with transaction(db):
        db.conn.executemany(sql, [(line,) for line in lines])


def muted_authors(db: Database, owner: int) -> list[str]:
    sql = "SELECT account FROM muted_authors WHERE owner = ? ORDER BY account"
    return [account for (account,) in db.execute(sql, [owner])]


def set_author_muted(db: Database, owner: int, account: str, muted: bool) -> None:
    with transaction(db):
        if muted:
            db.table("muted_authors").insert({"owner": owner, "account": account}, ignore=True)
        else:
            db.table("muted_authors").delete_where("owner = ? AND account = ?", [owner, account])


def delete_owner(db: Database, owner: int) -> None:
    with transaction(db):
        for table in ("marks", "muted_authors"):
            db.table(table).delete_where("owner = ?", [owner])


def preferences(db: Database) -> str:
    return get_meta(db, "preferences") or "{}"


def save_preferences(db: Database, encoded: str) -> None:
    set_meta(db, "preferences", encoded)

"""The tables of a reader's own state, and of pages that are kept so as not to be ranked again."""

from sqlite_utils import Database


def create_reading_tables(db: Database) -> None:
    db.table("marks").create({"mark": str, "story": int}, pk=("mark", "story"))
    db.table("muted_authors").create({"account": str}, pk="account")
    db.table("read_lines").create({"line": int}, pk="line")
    # A page was ranked from the posts between `since` and `until`. Its body is null while that is being done.
    db.table("pages").create({"id": int, "key": str, "since": float, "until": float, "body": bytes}, pk="id")
    db.table("pages").create_index(["key"], unique=True)
    db.execute("INSERT INTO meta VALUES ('revision', 0)")
    db.table("pages").create_index(["since"])
    # Pages quote posts, so whichever process withdraws, prunes or edits a post must take them with it.
    _drop_pages(
        db,
        "post_unlisted AFTER UPDATE OF timeline ON posts WHEN old.timeline IS NOT NULL",
        "since <= old.at AND old.at < until",
    )
    _drop_pages(
        db,
        "post_edited AFTER UPDATE OF body ON posts WHEN old.timeline IS new.timeline",
        """(since <= old.at AND old.at < until)
        OR EXISTS (SELECT 1 FROM posts WHERE original = old.id AND +at >= since AND +at < until)""",
    )
    _drop_pages(db, "backlog_tracked AFTER DELETE ON backlog", "until > old.since")


def _drop_pages(db: Database, trigger: str, stale: str) -> None:
    db.execute(
        f"""CREATE TRIGGER {trigger} BEGIN
            DELETE FROM pages WHERE {stale};
            UPDATE meta SET value = value + 1 WHERE name = 'revision';
        END"""
    )

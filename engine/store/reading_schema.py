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
    # Pages quote posts, so whichever process withdraws or edits a post must take them with it.
    db.execute(
        """CREATE TRIGGER post_changed AFTER UPDATE OF body ON posts BEGIN
            DELETE FROM pages WHERE (since <= old.at AND old.at < until)
                OR EXISTS (SELECT 1 FROM posts WHERE original = old.id AND +at >= since AND +at < until);
            UPDATE meta SET value = value + 1 WHERE name = 'revision';
        END"""
    )
    db.execute(
        """CREATE TRIGGER backlog_tracked AFTER DELETE ON backlog BEGIN
            DELETE FROM pages WHERE until > old.since;
            UPDATE meta SET value = value + 1 WHERE name = 'revision';
        END"""
    )

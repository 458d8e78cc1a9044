"""The schema, as numbered steps. Once released, a step never changes: add another."""

from sqlite_utils import Database, Migrations

from engine.store import alert_tables
from engine.store.reading_tables import create_reading_tables

FORMAT_VERSION = 5  # the number of the last step

migrations = Migrations("wiredesk")


@migrations()
def m001_posts(db: Database) -> None:
    db.table("posts").create(
        {
            "id": int,
            "key": str,  # Post.key
            "at": float,  # Post.at
            "timeline": str,  # null while the post is known only from inside a repost
            "original": int,  # for a repost, which keeps no text of its own
            "body": str,  # the Post as JSON
        },
        pk="id",
        not_null={"key", "at", "body"},
    )
    db.table("posts").create_index(["key"], unique=True)
    db.table("posts").create_index(["at", "timeline"])
    db.execute("CREATE INDEX idx_posts_original ON posts (original) WHERE original IS NOT NULL")
    db.table("meta").create({"name": str, "value": str}, pk="name")
    # It is given our own tokens, so all that its tokenizer may do is split them at spaces.
    db.execute(
        """CREATE VIRTUAL TABLE post_index USING fts5(
            words, keys, content='', columnsize=0, tokenize="ascii tokenchars '!#$%&''()*+,-./:;<=>?@[\\]^_`{|}~'"
        )"""
    )


@migrations()
def m002_stories(db: Database) -> None:
    db.table("placements").create(
        {
            "post": int,
            "story": int,
            "first_seen": float,
            "development": int,
            "earlier": int,
            "echo": int,
            "news": float,
        },
        pk="post",
    )
    db.table("placements").create_index(["story"])
    db.table("merges").create({"story": int, "slot": int, "successor": int, "timeline": str}, pk="story")
    db.table("merges").create_index(["slot"])
    db.table("merges").create_index(["successor"])
    # The tracker's state before it saw any post from `at` on.
    db.table("checkpoints").create({"timeline": str, "at": int, "state": bytes}, pk=("timeline", "at"))
    # Stretches of time in which posts were stored whose stories are still to be found.
    db.table("backlog").create({"id": int, "timeline": str, "since": float, "until": float}, pk="id")


@migrations()
def m003_collecting(db: Database) -> None:
    db.table("posts").add_column("deleted", int)  # when its source withdrew it; it then has no timeline and no text
    db.table("posts").add_column("checked", int)  # when its source last said that it is still there
    db.table("watches").create({"owner": str, "query": str}, pk=("owner", "query"))
    db.table("sources").create(
        {"id": str, "cursor": str, "session": str, "state": str, "detail": str, "last_success": float,
         "retry_at": float, "posts": int},
        pk="id",
        defaults={"posts": 0},
    )  # fmt: skip
    db.table("gaps").create({"id": int, "source": str, "since": float, "until": float, "reason": str}, pk="id")
    db.table("spending").create({"day": int, "mills": int}, pk="day")  # thousandths of a dollar, by UTC day


@migrations()
def m004_alerts(db: Database) -> None:
    for statement in alert_tables.TABLES:
        db.execute(statement)


@migrations()
def m005_reading(db: Database) -> None:
    create_reading_tables(db)

"""The schema, as numbered steps. Once released, a step never changes: add another."""

import re
import time

from sqlite_utils import Database, Migrations

from engine import ids
from engine.errors import QueryError
from engine.query import Query

_ALERT_TABLES = (
    "CREATE TABLE admitted (id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_owner INTEGER NOT NULL)",
    "CREATE TABLE invitations (digest TEXT PRIMARY KEY, for_owner INTEGER NOT NULL, expires REAL NOT NULL)",
    # Ids are never used again, since buttons and work in progress may still hold an old one.
    """CREATE TABLE destinations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        chat INTEGER NOT NULL,
        topic INTEGER NOT NULL,  -- 0 outside a forum's topics
        preferences TEXT NOT NULL,
        told_until REAL NOT NULL,  -- it has had the stories of the slots before this time...
        checked_until REAL NOT NULL,  -- ...and the corrections of those before this
        muted_until REAL NOT NULL DEFAULT 0,
        paused INTEGER NOT NULL DEFAULT 0,  -- nothing can or may be delivered there
        UNIQUE (chat, topic)
    )""",
    """CREATE TABLE subscriptions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, destination INTEGER NOT NULL, query TEXT NOT NULL, since REAL NOT NULL,
        UNIQUE (destination, query)
    )""",
    "CREATE TABLE mutes (destination INTEGER, kind TEXT, value TEXT, PRIMARY KEY (destination, kind, value))",
    "CREATE TABLE claims (id INTEGER PRIMARY KEY, post TEXT NOT NULL, body TEXT NOT NULL)",
    "CREATE TABLE told (claim INTEGER, destination INTEGER, at REAL, PRIMARY KEY (claim, destination)) WITHOUT ROWID",
    "CREATE INDEX idx_told_at ON told (at)",
    "CREATE TABLE surges (destination INTEGER, query TEXT, story INTEGER, at REAL)",
    "CREATE INDEX idx_surges_destination ON surges (destination)",
    "CREATE TABLE outages (destination INTEGER, source TEXT, PRIMARY KEY (destination, source))",
    """CREATE TABLE outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        destination INTEGER NOT NULL,
        part INTEGER NOT NULL DEFAULT 0,  -- how many of its messages have been sent
        doubts INTEGER NOT NULL DEFAULT 0,  -- sends of the next whose outcome is unknown
        failures INTEGER NOT NULL DEFAULT 0,
        not_before REAL NOT NULL DEFAULT 0,
        body TEXT NOT NULL
    )""",
    "CREATE INDEX idx_outbox_destination ON outbox (destination)",
)

FORMAT_VERSION = 7  # the number of the last step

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
    for statement in _ALERT_TABLES:
        db.execute(statement)


@migrations()
def m005_reading(db: Database) -> None:
    _create_reading_tables(db)


@migrations()
def m006_trust(db: Database) -> None:
    _give_marks_owners(db)
    # The posts of each marked story, for as long as its timeline's stories are being found again.
    db.table("pinned_posts").create({"story": int, "post": int, "timeline": str}, pk=("story", "post"))
    db.table("problems").create(
        {"kind": str, "source": str, "key": str, "subject": str, "detail": str, "since": float, "last_seen": float},
        pk=("kind", "source", "key"),
    )
    db.table("destinations").add_column("revision", int, not_null_default=0)
    # Each row stands for deleted words that may still be in the file, with the time of the oldest of their posts.
    db.table("erasures").create({"id": int, "at": float}, pk="id")
    db.execute("INSERT INTO erasures (at) SELECT (SELECT max(at) FROM posts) FROM meta WHERE name = 'index_version'")
    db.execute("UPDATE posts SET original = NULL WHERE deleted IS NOT NULL AND original IS NOT NULL")
    db.execute("DELETE FROM checkpoints")  # they have no checksum, and may hold deleted words
    _quote_refused_terms(db)


@migrations()
def m007_facts_and_feeds(db: Database) -> None:
    db.execute("DELETE FROM checkpoints")  # the tracker's state has another shape
    db.table("placements").add_column("verdict", str)  # as JSON; null for a post that revises nothing and stands
    _create_stream_tables(db)
    _list_early_imports(db)
    _create_source_changes(db)
    _create_trusted(db)
    _create_briefing_edits(db)
    _give_subscriptions_paces(db)
    _create_channels(db)
    _drop_pages_of_collected_originals(db)


def _drop_pages_of_collected_originals(db: Database) -> None:
    """A post that was known from inside its reposts may be collected itself, and they then show it as it is now."""
    _drop_pages(
        db,
        "original_collected AFTER UPDATE OF timeline ON posts WHEN new.timeline = 'live'",
        "EXISTS (SELECT 1 FROM posts WHERE original = old.id AND +at >= since AND +at < until)",
    )


def _create_briefing_edits(db: Database) -> None:
    db.table("briefing_lines").create({"line": str, "is_shown": int}, pk="line")
    db.table("briefing_notes").create({"id": int, "story": int, "text": str}, pk="id")


def _give_subscriptions_paces(db: Database) -> None:
    """Each subscription goes on from where its destination was, whose own `told_until` is now for followed stories."""
    subscriptions = db.table("subscriptions")
    subscriptions.add_column("told_until", float, not_null_default=0)
    subscriptions.add_column("pace", str)  # as `/settings pace` takes it; null for the destination's
    subscriptions.add_column("every_match", int, not_null_default=0)
    db.execute(
        """UPDATE subscriptions SET told_until = destinations.told_until
        FROM destinations WHERE destinations.id = destination"""
    )


def _create_channels(db: Database) -> None:
    """Add which destination each channel of the settings is. Its address is never stored."""
    db.table("channels").create({"chat": int, "key": str, "last_success": float, "removed_at": float}, pk="chat")


def _create_trusted(db: Database) -> None:
    """Add the accounts trusted by command. A stored line's credit now gives its standing in a word."""
    db.table("trusted").create({"handle": str, "is_trusted": int}, pk="handle")
    for table in ("claims", "outbox"):
        db.execute(f"""UPDATE {table} SET body = replace(body, '"trusted":true', '"standing":"trusted"')""")


def _create_stream_tables(db: Database) -> None:
    """Add each stream's lag and bytes, and the posts to ask about again: at first, those whose author has no name."""
    db.table("streams").create(
        {"source": str, "lag": float, "catching_up": int, "compressed": int, "day": int, "bytes": int}, pk="source"
    )
    db.table("reviews").create({"key": str, "due": float, "since": float}, pk="key")
    db.table("reviews").create_index(["due"])
    db.execute(
        """INSERT INTO reviews SELECT key, 0, ? FROM posts WHERE key > 'bluesky:' AND key < 'bluesky;'
        AND timeline IN ('live', 'history') AND instr(body, '"handle":"did:')""",
        [time.time()],
    )


def _list_early_imports(db: Database) -> None:
    """List the plain posts of earlier imports, whose rows may now be read differently. An import fills in the signs."""
    db.table("early_imports").create({"post": int, "words": int, "name": int}, pk="post")
    db.table("early_imports").create_index(["words"])
    db.table("early_imports").create_index(["name"])
    db.execute(
        """INSERT INTO early_imports (post) SELECT id FROM posts WHERE key GLOB 'plain:*' AND timeline = 'archive'
        AND NOT EXISTS (SELECT 1 FROM posts AS repost WHERE repost.original = posts.id)"""
    )
    db.execute(
        """CREATE TRIGGER early_import_unlisted AFTER UPDATE OF timeline ON posts WHEN old.timeline = 'archive' BEGIN
            DELETE FROM early_imports WHERE post = old.id;
        END"""
    )


def _create_source_changes(db: Database) -> None:
    db.table("added_sources").create({"id": str, "origin": str, "settings": str}, pk="id")
    db.table("removed_defaults").create({"id": str}, pk="id")


def _give_marks_owners(db: Database) -> None:
    """Join the bot's mutes to the terminal's marks. Owner 0 is the terminal, and any other a destination."""
    marks = db.execute("SELECT 0, mark, story FROM marks ORDER BY rowid").fetchall()
    stories = db.execute("SELECT destination, value FROM mutes WHERE kind = 'story'").fetchall()
    marks += [(destination, "mute", ids.parse_id(story)) for destination, story in stories]
    authors = db.execute("SELECT 0, account FROM muted_authors").fetchall()
    authors += db.execute("SELECT destination, value FROM mutes WHERE kind = 'author'").fetchall()
    for table in ("marks", "muted_authors", "mutes"):
        db.table(table).drop()
    db.table("marks").create({"owner": int, "mark": str, "story": int}, pk=("owner", "mark", "story"))
    db.table("muted_authors").create({"owner": int, "account": str}, pk=("owner", "account"))
    db.conn.executemany("INSERT INTO marks VALUES (?, ?, ?)", marks)
    db.conn.executemany("INSERT INTO muted_authors VALUES (?, ?)", authors)


def _quote_refused_terms(db: Database) -> None:
    """A stored `near:kesh` was the phrase "near kesh", and is now refused as an operator. Quoted, it finds the same."""

    def quoted(term: re.Match[str]) -> str:
        return term[0] if _parses(term[0]) else f'"{term[0].lower()}"'

    for table in ("watches", "subscriptions"):
        for (text,) in db.execute(f"SELECT DISTINCT query FROM {table}").fetchall():
            if not _parses(text):
                mended = re.sub(r'"[^"]*"|[^\s,"-][^\s"]*?(?=,? |$)', quoted, text)
                db.execute(f"UPDATE OR REPLACE {table} SET query = ? WHERE query = ?", (mended, text))


def _parses(text: str) -> bool:
    try:
        Query.parse(text)
    except QueryError:
        return False
    return True


def _create_reading_tables(db: Database) -> None:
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

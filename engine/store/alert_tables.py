"""The tables that migration 4 adds for alerts. Once released they never change here: add another migration."""

TABLES = (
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

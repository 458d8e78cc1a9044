"""Open the database, bring it up to date, and write to it without starving other processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from engine.errors import StoreError
from engine.store.migrations import FORMAT_VERSION, migrations

if TYPE_CHECKING:
    from filelock import BaseFileLock

APPLICATION_ID = int.from_bytes(b"WIRE")
BUSY_TIMEOUT_SECONDS = 60  # seconds to wait for another process's write
OLDEST_SQLITE = (3, 35)  # for RETURNING

_REMEDIES = {
    "SQLITE_BUSY": "Another program is holding it; close that program and try again.",
    "SQLITE_CANTOPEN": "Check the path and its permissions, or name another file in WIREDESK_DB.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
    "SQLITE_FULL": "Free some disk space and run the command again; nothing stored is lost.",
    "SQLITE_IOERR": "Check the disk and its free space, and run the command again.",
    "SQLITE_NOTADB": "Name another file in WIREDESK_DB.",
    "SQLITE_READONLY": "Check its permissions, or name another file in WIREDESK_DB.",
}


@contextmanager
def translate_db_errors(path: Path) -> Iterator[None]:
    """Turn the database errors that are not our bugs into a sentence."""
    try:
        yield
    except sqlite3.Error as error:
        if (family := error_family(error)) not in _REMEDIES:
            raise
        raise StoreError(f"Cannot use the database {path}: {error}. {_REMEDIES[family]}") from error


def error_family(error: sqlite3.Error) -> str:
    """The name of an error's primary code, such as `SQLITE_IOERR` for `SQLITE_IOERR_WRITE`."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def open_database(path: Path) -> Database:
    """Open the database at `path`, creating it or bringing it up to this version's format if need be."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Wiredesk needs {'.'.join(map(str, OLDEST_SQLITE))} "
            "or later; install Wiredesk with a newer Python, such as one from python.org, uv or conda-forge."
        )
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode
    except OSError as error:
        raise StoreError(
            f"Cannot create the database {path}: {error.strerror}. {_REMEDIES['SQLITE_CANTOPEN']}"
        ) from None
    with translate_db_errors(path):
        db = Database(sqlite3.connect(path, timeout=BUSY_TIMEOUT_SECONDS), execute_plugins=False)
        try:
            _prepare(db, path)
        except BaseException:
            db.close()
            raise
    return db


def _prepare(db: Database, path: Path) -> None:
    if db.table_names() and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError(f"{path} is not a Wiredesk database. {_REMEDIES['SQLITE_NOTADB']}")
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise StoreError(f"{path} was written by a newer Wiredesk. Upgrade Wiredesk to open it.")
    db.execute("PRAGMA secure_delete = ON")  # a withdrawn post must not linger in the file's free space
    if db.journal_mode != "wal" or migrations.pending(db):
        with lock_for(path, "setup"):  # changing the journal mode does not wait for other processes
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that pruning can give space back
            db.enable_wal()
            with transaction(db):
                migrations.apply(db)
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA cache_size = -65536")  # KiB


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Take the write lock at once, so that waiting for it can never fail halfway. Keep the block short.

    Inside another transaction, the block is simply a part of that one.
    """
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db.conn:
        yield


@contextmanager
def unless_busy(db: Database) -> Iterator[None]:
    """Make a write that only saves work. It is given up if it would have to wait, or the file cannot take it."""
    db.execute("PRAGMA busy_timeout = 0")
    try:
        yield
    except sqlite3.Error as error:
        if error_family(error) not in ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR"):
            raise
    finally:
        db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_SECONDS * 1000}")


def lock_for(path: Path, job: str) -> "BaseFileLock":
    """The lock of a job that one process at a time may do on a database.

    The system releases it when its holder dies.
    """
    from filelock import FileLock

    path = path.resolve()
    return FileLock(path.with_name(f"{path.name}-{job}.lock"), mode=0o600)


def get_meta(db: Database, name: str) -> str | None:
    """Read one of the single values that the `meta` table keeps by name."""
    row = db.execute("SELECT value FROM meta WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def set_meta(db: Database, name: str, value: object) -> None:
    with transaction(db):
        db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, str(value)))

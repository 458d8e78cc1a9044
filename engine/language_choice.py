"""Which language and country a desk has: those of the settings file, or else those stored in its database."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.settings import Settings
from engine.sources.edition import Edition

if TYPE_CHECKING:  # a command that reads only files opens no database
    from sqlite_utils import Database

_STORED_AS = "edition"


def desk_language(settings: Settings, db: "Database | None") -> str | None:
    """The language that stories are headed in, as a code like those of posts. None if nobody has chosen one."""
    return edition.language if (edition := desk_edition(settings, db)) else None


def with_desk_language(settings: Settings, db: "Database") -> Settings:
    """The settings as if their file named the language that was chosen for this database."""
    return settings if settings.language else replace(settings, language=desk_language(settings, db))


def desk_edition(settings: Settings, db: "Database | None") -> Edition | None:
    """The edition that the settings file names, or else the one that was chosen for this database."""
    if settings.edition or db is None:
        return settings.edition
    from engine.store.database import get_meta

    return Edition.parse(stored) if (stored := get_meta(db, _STORED_AS)) else None


def store_edition(db: "Database", edition: Edition | None) -> None:
    """Keep a choice. None says that the user was asked and chose nothing."""
    from engine.store.database import set_meta

    set_meta(db, _STORED_AS, edition or "")


def was_asked(db: "Database") -> bool:
    from engine.store.database import get_meta

    return get_meta(db, _STORED_AS) is not None

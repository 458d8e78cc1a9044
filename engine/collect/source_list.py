"""The user's way to the sources: listing, adding, removing and checking them, and the first run's choice."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from engine.checked import Checked
from engine.collect.in_use import put_in_use, sources_in_use, take_out_of_use
from engine.errors import InputError
from engine.language_choice import desk_edition, store_edition, was_asked
from engine.paths import database_path
from engine.settings import Settings
from engine.sources.edition import Edition
from engine.sources.presets import preset_for, preset_sources
from engine.sources.registry import LISTED, NamedSource, name_sources, preset_origin
from engine.store import source_changes
from engine.store.database import open_database, transaction, translate_db_errors
from engine.text.display import one_line
from engine.text.normalize import fold

if TYPE_CHECKING:  # listing needs no network
    from engine.collect.adding import Addition

NAMES_SUGGESTED = 5


class SourceList:
    """The sources of one database. A running collector takes up any change within a second.

    Any thread may call it. `add` and `check` wait for the network, so an event loop must not.
    """

    def __init__(self, path: Path | None = None, settings: Settings | None = None) -> None:
        self._path = path or database_path()
        self._settings = settings or Settings()

    def in_use(self) -> list[NamedSource]:
        with self._database() as db:
            return sources_in_use(self._settings, db)

    def add(self, what: str, *, files: bool = False) -> "Addition":
        """Add a feed, a site's feed, a Mastodon server, an OPML list or a preset, after trying it.

        Only with `files` may `what` be the path of a list. One address that cannot be used is an `InputError`.
        """
        from engine.collect.adding import add
        from engine.collect.check import run_promptly

        return run_promptly(add(self._path, self._settings, what, files=files))

    def remove(self, name: str) -> list[NamedSource]:
        """Remove a source by its name, id, host or address, or all of one preset or list. Their posts stay."""
        with self._database() as db, transaction(db):
            found = _named(name, sources_in_use(self._settings, db))
            if found[0].origin == LISTED:
                raise InputError(f"'{found[0].name}' is listed in the settings file; remove it there.")
            take_out_of_use(db, found)
            return found

    def check(self, *, send: bool = False) -> list[Checked]:
        """Try each source and the bot's token once. Without `send`, nothing is spent."""
        from engine.collect.check import check, run_promptly

        return run_promptly(check(self._path, self._settings, send=send))

    def edition(self) -> Edition | None:
        with self._database() as db:
            return desk_edition(self._settings, db)

    def set_edition(self, edition: Edition) -> None:
        """Change the desk's language and country, and no source."""
        if self._settings.edition:
            raise InputError("The language is set in the settings file; change `language` there.")
        with self._database() as db:
            store_edition(db, edition)

    def is_first_run(self) -> bool:
        """Whether nobody has yet chosen a language or a source, in the settings or otherwise, or been asked to."""
        if self._settings.edition or self._settings.lists_sources:
            return False
        with self._database() as db:
            return not (was_asked(db) or source_changes.has_had_sources(db))

    def begin(self, edition: Edition | None) -> list[NamedSource]:
        """Keep the first run's answer, and return the sources of its preset, which are added without a trial.

        The preset's news search takes the place of the default one.
        """
        with self._database() as db, transaction(db):
            store_edition(db, edition)
            if not (preset := edition and preset_for(edition)):
                return []
            search, *_ = chosen = name_sources(preset_sources(preset), preset_origin(preset))
            in_use = sources_in_use(self._settings, db)
            take_out_of_use(db, [s for s in in_use if s.settings.place == search.settings.place and s.id != search.id])
            put_in_use(db, self._settings, chosen)
            return chosen

    @contextmanager
    def _database(self) -> Iterator[Database]:
        with translate_db_errors(self._path), closing(open_database(self._path)) as db:
            yield db


def _named(typed: str, in_use: list[NamedSource]) -> list[NamedSource]:
    """The one source that is meant, or all of one preset or list. A mistake is told without repeating an address."""
    typed = one_line(typed)
    name = fold(typed)
    for is_meant in (
        lambda source: typed in (source.id, source.name) or typed.rstrip("/") == source.settings.address.rstrip("/"),
        lambda source: name == fold(source.name),
        lambda source: name in (source.settings.place, source.settings.place.removeprefix("www.")),
        lambda source: name == source.settings.kind,
    ):
        if len(found := list(filter(is_meant, in_use))) > 1:
            names = ", ".join(f"'{source.name}'" for source in found[:NAMES_SUGGESTED])
            raise InputError(f"That could be any of {len(found)} sources; name one, such as {names}.")
        if found:
            return found
    if found := [source for source in in_use if _names_group(name, source.origin)]:
        return found
    nearest = get_close_matches(typed, [source.name for source in in_use], n=1)
    remedy = f"try '{nearest[0]}'" if nearest else "take a name from the list of sources"
    raise InputError(f"No source in use has that name; {remedy}.")


def _names_group(name: str, origin: str) -> bool:
    """Whether a name is that of a preset, as `preset fr-ca`, `fr-ca` or `fr`, or of a list, perhaps with its folder."""
    kind, _, group = fold(origin).partition(" ")
    short = group.partition("-")[0] == name if kind == "preset" else group == name.rpartition("/")[2]
    return bool(group) and (short or name in (fold(origin), group))

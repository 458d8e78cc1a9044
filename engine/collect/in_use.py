"""The sources in use: those of the settings, with what the user has added and removed."""

from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from engine.errors import InputError
from engine.settings import Settings
from engine.sources.base import SourceSettings
from engine.sources.registry import DEFAULT, LISTED, AnySourceSettings, NamedSource, name_sources, unused_name
from engine.store import problems, source_changes
from engine.store.database import transaction

_DECODER: msgspec.json.Decoder[SourceSettings] = msgspec.json.Decoder(AnySourceSettings)


def sources_in_use(settings: Settings, db: Database) -> list[NamedSource]:
    """The sources of the settings, or the defaults that have not been removed, and then those that were added."""
    removed = {source.id for source in removed_defaults(settings, db)}
    listed = name_sources(settings.sources, LISTED if settings.lists_sources else DEFAULT)
    in_use = {source.id: source for source in listed if source.id not in removed}
    names = {source.name for source in listed}
    for key, origin, stored in source_changes.added(db):
        if key not in in_use and (source := problems.decoded(db, _decode, stored, f"source {key}", "is left out")):
            names.add(name := unused_name(str(source.name), names))
            in_use[key] = NamedSource(key, name, source, origin)
    return list(in_use.values())


def removed_defaults(settings: Settings, db: Database) -> list[NamedSource]:
    removed = set() if settings.lists_sources else source_changes.removed_defaults(db)
    return [source for source in name_sources(settings.sources, DEFAULT) if source.id in removed] if removed else []


def put_in_use(db: Database, settings: Settings, sources: Iterable[NamedSource]) -> None:
    """Store those that are not in use yet. Each keeps its name from then on, whatever else is added or removed."""
    with transaction(db):
        in_use, removed = sources_in_use(settings, db), {source.id for source in removed_defaults(settings, db)}
        ids, names = {source.id for source in in_use}, {source.name for source in in_use}
        for source in sources:
            if source.id in removed:
                source_changes.set_default_removed(db, source.id, False)
            elif source.id not in ids:
                names.add(name := unused_name(source.name, names))
                stored = msgspec.json.encode(replace(source.settings, name=name))
                source_changes.add(db, source_changes.AddedSource(source.id, source.origin, stored))


def take_out_of_use(db: Database, sources: Iterable[NamedSource]) -> None:
    with transaction(db):
        for source in sources:
            source_changes.remove(db, source.id)
            if source.origin == DEFAULT:
                source_changes.set_default_removed(db, source.id, True)


@lru_cache(maxsize=10_000)  # a collector asks every second
def _decode(stored: bytes) -> SourceSettings:
    try:
        return _DECODER.decode(stored)
    except InputError as error:
        raise ValueError from error

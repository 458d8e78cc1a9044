"""What each source is called, in the database and to people."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from engine.source_settings import ReplaySettings, SourceSettings
from engine.stories.ids import digest, spell


class Identity(NamedTuple):
    id: str
    name: str


def identify(sources: Sequence[SourceSettings]) -> list[tuple[SourceSettings, Identity]]:
    """Neither the id nor the name shows more of an address than its host: a private feed's path is a secret."""
    found: dict[str, tuple[SourceSettings, Identity]] = {}
    seen: Counter[str] = Counter()
    for source in sources:
        address = source.path if isinstance(source, ReplaySettings) else source.url
        place = Path(address).name if isinstance(source, ReplaySettings) else urlsplit(address).hostname
        key = f"{source.kind}:{spell(digest(address.rstrip('/')))}"
        if key not in found:
            seen[name := source.name or f"{source.kind} {place}"] += 1
            found[key] = source, Identity(key, name if seen[name] == 1 else f"{name} ({seen[name]})")
    return list(found.values())

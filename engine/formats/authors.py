"""Make an author from what a record says of an account. A detail that cannot be read is left out."""

from datetime import date
from functools import lru_cache

from engine.errors import InputError
from engine.formats import fields
from engine.post import Author

# Characters. Both are stored with every post. X's bios and Bluesky's fit whole.
MAX_BIO_LENGTH = 256
MAX_LOCATION_LENGTH = 60
_PROFILES_REMEMBERED = 20_000  # an account's posts then share one copy in memory


def author(
    handle: str | None,
    followers: object = None,
    posts: object = None,
    *,
    bio: object = None,
    location: object = None,
    joined: object = None,
) -> Author:
    if not (bio or location or joined):
        return Author(handle, fields.count(followers), fields.count(posts))
    profile = _profile(_words(bio), _words(location), str(joined or ""))
    return Author(handle, fields.count(followers), fields.count(posts), False, *profile)


def _words(value: object) -> str:
    return value if type(value) is str else ""


@lru_cache(_PROFILES_REMEMBERED)
def _profile(bio: str, location: str, joined: str) -> tuple[str | None, str | None, date | None]:
    return _shortened(bio, MAX_BIO_LENGTH), _shortened(location, MAX_LOCATION_LENGTH), _day(joined)


def _shortened(text: str, length: int) -> str | None:
    line = " ".join(text.split())
    if line == text and len(line) <= length:
        return text or None  # the same object as the cache's key
    return (line if len(line) <= length else f"{line[: length - 1].rstrip()}…") or None


def _day(written: str) -> date | None:
    try:
        moment = fields.time(written) if written else None
    except InputError:
        return None
    return moment.date() if moment and moment.year > 1970 else None  # tools write the epoch for "unknown"

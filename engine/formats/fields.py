"""Read one field of a record. A wrong optional field loses that field; a wrong id, text or time, the record."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import blake2b
from typing import Any
from unicodedata import normalize

from engine.dates import parse_time
from engine.errors import InputError
from engine.post import PLAIN, Author, Post
from engine.text.language import language_of
from engine.text.tokens import marked

Record = dict[str, Any]

MAX_TEXT_LENGTH = 100_000  # characters; four times the longest post that X allows
ONLY_AN_ID = "it holds only an id"
PRIVATE_POSTS = "direct or followers-only posts"
PRIVATE_MESSAGES = "messages of private chats"
_NOBODY = Author()
_MAX_COUNT = 2**53
_SMALL_COUNTS = list(range(30_000))  # posts share these, where each would hold a number of its own
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+|\d{1,15}")
_DECIMAL_NUMBER = re.compile(r"(\d{1,15}(?:[.,]\d{1,17})?(?:[eE]\+?\d\d?)?) ?([kKmM]?)")
_SCALES = {"": 1, "k": 1000, "m": 1_000_000}
_NO_TIME = re.compile(r"0?|-\d+|(?:000[01]|9999)-.*")  # programs write zero or the calendar's ends for "unknown"
_X_ID = re.compile(r"[0-9]{15,19}")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")
_BARE_ID = re.compile(rf"[\"']?(?:\d+|{_ROUNDED.pattern}|at://\S+|https?://\S+)[\"']?,?")
_WEB_ADDRESS = re.compile(r"https?://[^\s\0-\x1f\x7f-\x9f]+", re.IGNORECASE)
_HOST = re.compile(r"\w+://(?:[^/?#@]*@)?(?:www\.)?([\w.-]+)")


class PassedOverError(InputError):
    """A sound record that is not to be read. The message names such records in the plural, for they are counted."""


def parse_each(
    parse: Callable[[Record], Post], records: Iterable[Record | InputError], skipped: list[str]
) -> list[Post]:
    """Parse what a service sent. A broken record costs only itself, and the reason is added to `skipped`."""
    posts = []
    for each in records:
        with skipping(skipped):
            if isinstance(each, InputError):
                raise each
            posts.append(parse(each))
    return posts


@contextmanager
def skipping(skipped: list[str]) -> Iterator[None]:
    """Note why a record could not be read, and go on. Of an unforeseen error only the type is told."""
    try:
        yield
    except InputError as error:
        skipped.append(str(error).rstrip("."))
    except Exception as error:
        skipped.append(f"it could not be understood ({type(error).__name__})")


def name(value: object) -> str | None:
    """An id, handle or code, which files write as a string or a whole number."""
    if type(value) is str:
        return value.strip() or None
    if value is None:
        return None
    if type(value) is int:
        return str(value)
    if type(value) is float and value.is_integer():
        return f"{value:.15g}"  # a longer one keeps its exponent, and so shows that it was rounded
    return None


def names(value: object) -> list[str]:
    return list(filter(None, map(name, value))) if type(value) is list else []


def post_id(value: object) -> str:
    if (found := name(value)) is None:
        raise InputError("it has no id")
    return found


def digest(*parts: object) -> str:
    """An id for a record that has none, made from what tells it from others."""
    return blake2b(normalize("NFKC", "\0".join(map(str, parts))).encode(errors="replace"), digest_size=12).hexdigest()


def is_x_id(value: object) -> bool:
    """Whether this can be the id of a post on X since 2010, and so no row number."""
    return _X_ID.fullmatch(name(value) or "") is not None


def are_bare_ids(lines: Iterable[str]) -> bool:
    """Whether these are only ids or addresses, perhaps under a heading."""
    filled = list(filter(None, map(str.strip, lines)))
    below = filled[1:] if len(filled) > 1 and len(filled[0].split()) <= 2 else filled
    return bool(below) and all(map(_BARE_ID.fullmatch, below))


def is_rounded(post_id: str) -> bool:
    return "+" in post_id and _ROUNDED.fullmatch(post_id) is not None


def network(post_id: str, claimed: str) -> str:
    """A rounded id names no one post of its network. Plain posts are told apart by their content too."""
    return PLAIN if is_rounded(post_id) else claimed


def text(value: object) -> str:
    if type(value) is not str:
        raise InputError("it has no text")
    return value


def titled(title: str, body: str) -> str:
    """A title, a blank line and a body. Where one of them is only the start of the other, the longer stands alone."""
    title, body = title.strip(), body.strip()
    if body.startswith(title.rstrip(".… ")):
        return body
    return title if title.startswith(body.rstrip(".… ")) else f"{title}\n\n{body}"


def time(value: object, *conventions: Any) -> datetime | None:
    """Read a time. `conventions` are the zone and date order of `parse_time`, whose cache is quickest without them."""
    if value is None or isinstance(value, datetime):
        return value
    try:
        return parse_time(str(value), *conventions)
    except InputError:
        if _NO_TIME.fullmatch(str(value)):
            return None
        raise


def no_later_than(claimed: datetime | None, seen: object) -> datetime | None:
    """A post cannot be newer than a service's first sight of it, whatever its author's software claims."""
    try:
        sighted = time(seen)
    except InputError:
        return claimed
    return min(claimed, sighted) if claimed and sighted else claimed or sighted


def count(value: object) -> int | None:
    if type(value) is int:
        if 0 <= value < len(_SMALL_COUNTS):
            return _SMALL_COUNTS[value]
        return value if 0 <= value < _MAX_COUNT else None
    if value is None:
        return None
    if type(value) is str:
        value = _number(value.strip())
    return int(value) if type(value) is float and 0 <= value < _MAX_COUNT else None


def _number(written: str) -> float | None:
    """Read a written count. A count is whole, so `1.234` is over a thousand. Sites shorten it to `1.2K`."""
    if _GROUPED_NUMBER.fullmatch(written):
        return float(re.sub(r"\D", "", written))
    if found := _DECIMAL_NUMBER.fullmatch(written):
        return round(float(found[1].replace(",", ".")) * _SCALES[found[2].lower()], 0)
    return None


def web_address(value: object) -> str | None:
    """A web address. Anything else, such as `javascript:`, must never become a link."""
    return value.strip() if type(value) is str and _WEB_ADDRESS.fullmatch(value.strip()) else None


def addresses(value: object) -> tuple[str, ...]:
    """Web addresses, from a list or a string of them."""
    if not value:
        return ()
    found = value.split() if type(value) is str else value if type(value) is list else ()
    return tuple(dict.fromkeys(filter(None, map(web_address, found))))


def host(value: object) -> str | None:
    """The site that a web address belongs to."""
    found = _HOST.match(web_address(value) or "")
    return found[1].lower() if found else None


def record(value: object) -> Record:
    return value if type(value) is dict else {}


def records(value: object) -> list[Record]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def inner(value: object, *keys: str) -> Any:
    """What lies at the end of a path of keys, or None if the path breaks off."""
    for key in keys:
        value = value.get(key) if type(value) is dict else None
    return value


def first(record: Record, *keys: str) -> Any:
    """The value of a field that goes by several names."""
    for key in keys:
        if (value := record.get(key)) is not None:
            return value
    return None


def post(
    id: object,
    words: str,
    source: str,
    *,
    lang: object = None,
    tags: Iterable[str] = (),
    links: tuple[str, ...] | None = None,
    author: Author = _NOBODY,
    created_at: datetime | None = None,
    observed_at: datetime | None = None,
    url: str | None = None,
    pictures: tuple[str, ...] = (),
    sensitive: bool = False,
    quote_of: str | None = None,
    reply_to: str | None = None,
    reposts: int | None = None,
    likes: int | None = None,
    replies: int | None = None,
) -> Post:
    """A post, with its language, hashtags, mentions and links read from its words where the source is silent."""
    if len(words) > MAX_TEXT_LENGTH:
        raise InputError(f"its text is longer than {MAX_TEXT_LENGTH:,} characters")
    hashtags, mentions, written_links = marked(words)
    if tags:
        written = {tag.casefold() for tag in hashtags}
        hashtags += tuple(dict.fromkeys(tag for tag in tags if tag.casefold() not in written))
    id = post_id(id)
    return Post(
        id,
        words,
        network(id, source),
        author,
        created_at,
        observed_at,
        language_of(words, name(lang)),
        url,
        hashtags,
        mentions,
        links=written_links if links is None else links,
        pictures=pictures,
        sensitive=sensitive,
        quote_of=quote_of,
        reply_to=reply_to,
        reposts=reposts,
        likes=likes,
        replies=replies,
    )

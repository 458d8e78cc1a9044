"""RSS, Atom and JSON Feed. An entry is a post by its publisher: its title, and then the start of its summary."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from engine.dates import AmbiguousDateError, AmbiguousZoneError, DateClues, DateOrder
from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record
from engine.formats.networks.feed_boilerplate import Article, without_boilerplate
from engine.formats.networks.feed_documents import split_feed
from engine.formats.networks.feed_ids import given_id, latest_versions
from engine.formats.networks.feed_links import link_of, publisher_of, resolved, site_of
from engine.formats.networks.feed_text import Words, article_text, believed_language, shortened, words_of
from engine.outlets import outlet_of
from engine.post import RSS, Author, Post
from engine.text.language import language_code

T = TypeVar("T")


class Entry(NamedTuple):
    """An entry as it reads by itself, before it is set beside the feed's others."""

    draft: Post
    words: Words
    time_fault: str | None  # why its time could not be read


class Feed:
    """One feed. `address` is where it was fetched, and `zone` and `order` are for times that do not state theirs."""

    def __init__(
        self, data: bytes, address: str | None = None, zone: tzinfo = UTC, order: DateOrder | None = None
    ) -> None:
        self.about, self._records, self.is_damaged = split_feed(data)
        self.time_faults: list[str] = []  # one for each post given so far whose time could not be read
        self._site = site_of(self.about, address)
        self._zone = zone
        self._order = order or _order_of(self._records)

    def posts(self) -> Iterator[Post | InputError]:
        """Each article in its latest version, or why an entry was left out, in the feed's order."""
        read = [each if isinstance(each, InputError) else _tried(self._entry, each) for each in self._records]
        entries = {number: entry for number, entry in enumerate(read) if isinstance(entry, Entry)}
        numbers = list(entries)
        ids = {numbers[at]: id for at, id in latest_versions([entry.draft for entry in entries.values()]).items()}
        articles = dict(zip(ids, without_boilerplate([_article(entries[number]) for number in ids]), strict=True))
        for number, entry in enumerate(read):
            if isinstance(entry, InputError):
                yield entry
            elif number in ids:
                self.time_faults += filter(None, [entry.time_fault])
                yield _tried(_post, ids[number], entry.draft, articles[number])

    def _entry(self, record: Record) -> Entry:
        words, link = words_of(self.about, record), link_of(record, self._site)
        lang = fields.name(record.get("title_detail", {}).get("language") or self.about.get("language")) or ""
        created_at, time_fault = self._time(_times(record), language_code(lang))
        updated_at, _ = self._time(fields.names([dict.get(record, "updated")]), language_code(lang))
        draft = Post(
            given_id(self.about, record, shortened(words.summary)),
            article_text(words.title, words.summary),
            RSS,
            Author(publisher_of(self.about, record, link)),
            created_at,
            lang=language_code(lang),
            url=link,
            pictures=_pictures(record, link or self._site) or words.pictures[:1],
            sensitive=record.get("rating") == "adult" or record.get("media_rating", {}).get("content") == "adult",
            revised_at=updated_at if updated_at and created_at and updated_at > created_at else None,
        )
        return Entry(draft, words, time_fault)

    def _time(self, times: list[str], lang: str) -> tuple[datetime | None, str | None]:
        fault = None
        for written in times:
            try:
                if moment := fields.time(written, self._zone, self._order, lang):
                    return moment, None
            except (AmbiguousDateError, AmbiguousZoneError) as error:
                fault = fault or str(error).rpartition(";")[0]
            except InputError:
                fault = fault or f"'{written[:40]}' is not a date and time"
        return None, fault


def parse_feed(
    data: bytes, skipped: list[str] | None = None, address: str | None = None, zone: tzinfo = UTC
) -> list[Post]:
    """The articles of a feed, in its order. The reason for each entry or time that is lost is added to `skipped`."""
    feed = Feed(data, address, zone)
    read = list(feed.posts())
    if skipped is not None:
        skipped += [str(each) for each in read if isinstance(each, InputError)]
        remedy = "the source's timezone setting settles a zone"
        skipped += [f"{fault}, so it was kept without its time; {remedy}" for fault in feed.time_faults]
    return [each for each in read if isinstance(each, Post)]


def _tried(step: Callable[..., T], *arguments: object) -> T | InputError:
    """A broken entry costs only itself."""
    reasons: list[str] = []
    with fields.skipping(reasons):
        return step(*arguments)
    return InputError(reasons[0])


def _article(entry: Entry) -> Article:
    return Article(outlet_of(entry.draft.author.handle or "", entry.draft.url), entry.words.title, entry.words.summary)


def _post(post_id: str, draft: Post, article: Article) -> Post:
    text = article_text(article.title, article.summary)
    post = fields.post(
        post_id,
        text,
        RSS,
        author=draft.author,
        created_at=draft.created_at,
        lang=believed_language(draft.lang, text),
        url=draft.url,
        links=(draft.url,) if draft.url else (),
        pictures=draft.pictures,
        sensitive=draft.sensitive,
    )
    return replace(post, revised_at=draft.revised_at)


def _times(record: Record) -> list[str]:
    """An entry's times as written, the best first. Asked for a missing `updated`, feedparser would warn."""
    return fields.names([dict.get(record, key) for key in ("published", "updated", "created")])


def _order_of(records: list[Record | InputError]) -> DateOrder | None:
    """The order of day and month, if a feed's dates settle it."""
    clues = DateClues()
    for record in records:
        for time in () if isinstance(record, InputError) else _times(record):
            clues.note(time)
    return next(iter(clues.orders)) if len(clues.orders) == 1 else None


def _pictures(record: Record, base: str | None) -> tuple[str, ...]:
    attached = [*record.get("media_content", ()), *record.get("enclosures", ())]
    images = [item for item in attached if (item.get("medium") or item.get("type") or "image").startswith("image")]
    found = (fields.first(item, "url", "href") for item in images or record.get("media_thumbnail", ()))
    return fields.addresses([resolved(address, base) for address in found])

"""What is at an address: a feed, a page that names one, a Mastodon server, or an OPML list of feeds."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import httpx

from engine.checked import Checked, Verdict
from engine.errors import InputError
from engine.formats import fields
from engine.formats.feed_lists import ListedFeed, linked_feeds, listed_feeds
from engine.formats.networks.feed_documents import split_feed
from engine.sources.base import SourceError, SourceSettings, in_thread, is_address
from engine.sources.feeds import PLACEHOLDER, FeedSettings
from engine.sources.http import Client, Reply
from engine.sources.mastodon import MastodonSettings
from engine.sources.trial import describe_feed, trial_address
from engine.status import State
from engine.text.display import counted, one_line

MAX_LINKS_TRIED = 5  # of those that one page names
MAX_LISTED = 2000  # feeds in one list
MAX_NAME_LENGTH = 40

_USUAL_PATHS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml")
_THIS_COMPUTER = re.compile(r"localhost|127(\.[0-9]+){3}|::1")
_POSSIBLE_KEY = re.compile(r"(?=[\w-]*[0-9])[\w-]{8,}")


class Found(NamedTuple):
    """A source that could be added."""

    settings: SourceSettings
    seen: str | None = None  # what it gave, if finding it was also a trial


class FeedList(NamedTuple):
    """Sources that are added together, and the lines of their list that name no web address."""

    sources: list[SourceSettings]
    unusable: list[Checked]


async def discover(pool: httpx.AsyncClient, address: str) -> Found | FeedList:
    """What is at an address that the user typed. Raises `SourceError` if that is no source.

    An address that a public host names is never a private one, now or when it is polled.
    """
    is_home = not urlsplit(address).path.strip("/")
    try:
        page = await Client(pool).get(trial_address(address))
    except SourceError as error:
        # Many a site turns programs away from its home page, and not from its feed.
        if is_home and error.status and (found := await _on_site(pool, address, is_home, public_only=False)):
            return found
        raise
    if (listed := await in_thread(listed_feeds, page.body)) is not None:
        return feed_list(listed, from_public_host=page.from_public_host)
    with suppress(SourceError):
        return await in_thread(_feed, page, address, public_only=False)
    error_of_link = None
    for link in list(filter(is_web_address, await in_thread(linked_feeds, page.body, page.url)))[:MAX_LINKS_TRIED]:
        try:
            return await _fetch_feed(pool, link, page.from_public_host)
        except SourceError as error:
            error_of_link = error_of_link or error
    if found := await _on_site(pool, page.url, is_home, public_only=page.from_public_host):
        return found
    if error_of_link:
        raise SourceError(error_of_link.state, f"its page names a feed, but {error_of_link}")
    raise SourceError(State.BROKEN, "it is no feed and names none; look on the site for 'RSS', and add that address")


def feed_list(listed: list[ListedFeed], *, from_public_host: bool | None) -> FeedList:
    """The sources of an OPML list. `from_public_host` is None for a file.

    A file may have been written by anyone, so of private addresses it may name only this computer, and that outright.
    """
    if not 0 < len(listed) <= MAX_LISTED:
        raise InputError(f"The list has {counted(len(listed), 'feed')}; give one with 1 to {MAX_LISTED:,}.")
    found = FeedList([], [])
    for number, (title, written) in enumerate(listed, 1):
        if not is_web_address(url := with_web_scheme(written)):
            detail = "its xmlUrl is no web address; correct it in the list"
            found.unusable.append(Checked(_name(title, written) or f"Feed {number}", Verdict.FAILED, detail))
            continue
        is_elsewhere = not _THIS_COMPUTER.fullmatch(urlsplit(url).hostname or "")
        public_only = is_elsewhere if from_public_host is None else from_public_host
        found.sources.append(FeedSettings(name=_name(title, url), url=url, public_only=public_only))
    return found


def with_web_scheme(address: str) -> str:
    """Browsers and feed readers write `feed://host` and `feed:https://host`."""
    return re.sub(r"(?i)^feed:(?=https?:)", "", re.sub(r"(?i)^feed://", "https://", address))


async def _on_site(pool: httpx.AsyncClient, page: str, is_home: bool, *, public_only: bool) -> Found | None:
    """The Mastodon server that a page belongs to, or else a home page's feed at one of the usual paths."""
    site = urljoin(page, "/").rstrip("/")
    for version in ("v2", "v1"):
        with suppress(SourceError):
            reply = await Client(pool, public_only=public_only).get(f"{site}/api/{version}/instance")
            if reply.json(dict).keys() & {"configuration", "domain", "uri"}:
                return Found(MastodonSettings(url=site, public_only=public_only))
    for path in _USUAL_PATHS if is_home else ():
        with suppress(SourceError):
            return await _fetch_feed(pool, site + path, public_only)
    return None


async def _fetch_feed(pool: httpx.AsyncClient, url: str, public_only: bool) -> Found:
    return await in_thread(_feed, await Client(pool, public_only=public_only).get(url), url, public_only=public_only)


def _feed(reply: Reply, url: str, *, public_only: bool) -> Found:
    seen = describe_feed(reply.body)
    title = "" if PLACEHOLDER in url else fields.name(split_feed(reply.body).about.get("title")) or ""
    return Found(FeedSettings(name=_name(title, url), url=url, public_only=public_only), seen)


def _name(title: str, url: str) -> str | None:
    """A feed's title as its name, unless that repeats the address or a key in it, which may be a secret."""
    if "://" in title or any(key in title for key in _POSSIBLE_KEY.findall(url)):
        return None
    name = one_line(title)
    return (
        name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH + 1].rsplit(" ", 1)[0].rstrip(" -–|:,")
    ) or None


def is_web_address(text: str) -> bool:
    return is_address(text) and text.lower().startswith("http")

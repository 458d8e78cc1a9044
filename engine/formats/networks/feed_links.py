"""Where an entry leads, and who published it."""

import re
from urllib.parse import unquote, urljoin

from engine.formats import fields
from engine.formats.fields import Record

# A service that counts a feed's readers, or the host that an outlet has given to one.
_PROXY = re.compile(
    r"https?://(?:(?:feeds?\d?|feedproxy|rss)\.[^/]+\.|[^/]*\b(?:feedblitz|feedpress|feedsportal)\.|[^/]+/~r/)", re.I
)
_REDIRECT = re.compile(r"[?&]url=(https?(?::|%3A)[^&#]+)", re.IGNORECASE)  # as in Google Alerts and Bing News
_PRIVATE_PARTS = re.compile(r"(?<=//)[^/?#]*@|[?#].*")  # a login or a key in a feed's address must reach no post


def site_of(feed: Record, address: str | None) -> str | None:
    """The address that a feed's relative links start from: its home page, or else the root of its site.

    Any part of the feed's own path may be a key, and some feeds give their own address as their home page.
    """
    links = feed.get("links", ())
    selves = [link.get("href") for link in links if link.get("rel") == "self"]
    own = [_root_and_path(each) for each in fields.addresses([address, *selves])]
    own_root = own[0][0] if own else None
    if not (home := resolved(feed.get("link"), own_root)):
        return own_root
    root, path = _root_and_path(home)
    # Where an Atom feed has no home page, feedparser gives its id, which is often its address.
    is_an_id = feed["link"] == feed.get("id") and all(link.get("rel") != "alternate" for link in links)
    is_own = any(path.rstrip("/") == own_path.rstrip("/") for _, own_path in own)
    return root if is_an_id or is_own else root + path


def _root_and_path(address: str) -> tuple[str, str]:
    scheme, _, rest = _PRIVATE_PARTS.sub("", address).partition("://")
    host, _, path = rest.partition("/")
    return f"{scheme}://{host}/", path


def resolved(link: object, base: str | None) -> str | None:
    if not (written := fields.name(link)):
        return None
    if whole := fields.web_address(f"https://{written}" if written.startswith("www.") else written):
        return whole
    try:
        return fields.web_address(urljoin(base or "", written))
    except ValueError:
        return None


def link_of(entry: Record, site: str | None) -> str | None:
    """The article's own address, where the feed gives it beside or inside that of a redirect."""
    written = entry.get("feedburner_origlink") or entry.get("link")
    is_a_guid = written == entry.get("id") and "/" not in (written or "")  # feedparser takes any guid for a link
    link = None if is_a_guid else resolved(written, site)
    redirect = _REDIRECT.search(link or "")
    return fields.web_address(unquote(redirect[1])) or link if redirect else link


def publisher_of(feed: Record, entry: Record, link: str | None) -> str | None:
    """A site's name, which unlike a feed's title is the same in all its sections and fits in `from:`."""
    source = entry.get("source", {})
    guid = entry.get("id") if link and _PROXY.match(link) else None
    addresses = fields.addresses([source.get("href"), link, guid, feed.get("link")])
    sites = filter(None, map(fields.host, sorted(addresses, key=lambda each: bool(_PROXY.match(each)))))
    return next(sites, None) or fields.name(source.get("title") or feed.get("title"))

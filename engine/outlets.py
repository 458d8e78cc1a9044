"""Which outlet a site belongs to, so that it counts once whatever its hosts."""

from functools import cache, lru_cache
from typing import Any

# Each subdomain of these is another publisher. The Public Suffix List has the rest, such as blogspot.com and github.io.
_SHARED_DOMAINS = frozenset(
    """beehiiv.com blog.jp blogspot.co.uk canalblog.com dreamwidth.org ghost.io go.com libsyn.com livejournal.com
    medium.com micro.blog neocities.org noblogs.org over-blog.com podbean.com squarespace.com substack.com tistory.com
    tumblr.com typepad.com weebly.com wordpress.com""".split()  # noqa: SIM905
)
# On these a publisher is the first part of the path.
_SHARED_HOSTS = frozenset(("dev.to", "github.com", "medium.com", "note.com", "t.me", "twitter.com", "x.com"))
# Names that unrelated outlets bear in different countries, as abc.es and abc.net.au do.
_NAMESAKES = frozenset(
    """abc elcomercio elmundo elpais eltiempo eluniversal express focus globe guardian herald independent index lanacion
    lapresse laprensa metro mirror nation news observer standard telegraph thestar thesun times tribune""".split()  # noqa: SIM905
)
_OTHER_NAMES = {"bbci.co.uk": "bbc", "guardian.co.uk": "theguardian"}


def outlet_of(site: str, link: str | None = None) -> str:
    """One name for all of an outlet's sites: `bbc` for bbc.com and m.bbc.co.uk. `link` is that of an article there."""
    if link and site in _SHARED_HOSTS:
        return f"{site}/{link.lower().partition(f'{site}/')[2].partition('/')[0]}"
    return _name(site)


@lru_cache(maxsize=4096)
def _name(site: str) -> str:
    labels = site.lower().split(".")
    if len(labels) == 1 or " " in site or labels[-1].isdecimal():  # a feed's title, or a numeric address
        return site.lower()
    domain: str = _suffixes().privatesuffix(site, keep_case=False) or site.lower()
    name, _, suffix = domain.partition(".")
    if domain in _SHARED_DOMAINS:
        return ".".join(labels[-domain.count(".") - 2 :])
    is_hosted = "." in suffix and suffix != _suffixes(only_icann=True).publicsuffix(site)
    return _OTHER_NAMES.get(domain) or (domain if is_hosted or name in _NAMESAKES else name)


@cache
def _suffixes(*, only_icann: bool = False) -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=only_icann)

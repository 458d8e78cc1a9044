"""Which of a post's addresses a message may link to, and which parts of one only track its readers."""

import html
import re
from urllib.parse import urlsplit

MAX_LINK_LENGTH = 1000

# Patterns for the names of parameters. Articles' stored keys are made without the first group, so it must not change.
TRACKING_LEFT_OUT_OF_KEYS = (r"utm_\w+", r"at_\w+", r"ns_\w+", "ref", "source")
TRACKING = (*TRACKING_LEFT_OUT_OF_KEYS, "fbclid", "gclid")

_UNSAFE_IN_LINK = re.compile(r"[\s\x00-\x1f\x7f]")


def is_safe_link(url: str) -> bool:
    """Whether an address is one for a browser, and short enough for any message."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    usable = len(html.escape(url)) <= MAX_LINK_LENGTH and not _UNSAFE_IN_LINK.search(url)
    return usable and parts.scheme in ("http", "https") and bool(parts.hostname)

"""Bluesky's moderation labels, and what they mean at the default settings of its own app."""

import time
from contextlib import suppress

from engine.errors import InputError
from engine.formats import fields
from engine.formats.fields import Record, inner

Labels = frozenset[str]

MEMBERS_ONLY = "!no-unauthenticated"  # its author has asked not to be shown to readers who are logged out
HIDING = frozenset({
    "!hide", "!suspend", "!takedown", "engagement-farming", "extremist", "illicit", "impersonation", "inauthentic",
    "rude", "scam", "security", "spam", "threat", "unsafe-link",
})  # fmt: skip
# Bluesky covers these posts, or their pictures, with a warning.
SENSITIVE = HIDING | {
    "!warn", "gore", "graphic-media", "intolerant", "misinformation", "misleading", "nudity", "porn", "self-harm",
    "sensitive", "sexual", "sexual-figurative",
}  # fmt: skip

_PROFILE_RECORD = "/app.bsky.actor.profile/self"


def self_labels(record: Record) -> Labels:
    """Those that a post's author gave it. They are the only ones that the stream carries."""
    return _in_force(fields.records(inner(record, "labels", "values")))


def account_labels(profile: Record) -> Labels:
    """Those of an account. One that hides only its profile's name and avatar does not hide its posts."""
    return _in_force(
        [
            label
            for label in fields.records(profile.get("labels"))
            if not (str(label.get("uri")).endswith(_PROFILE_RECORD) and fields.name(label.get("val")) in HIDING)
        ]
    )


def post_labels(post_view: Record) -> Labels:
    """Those that bear on a post as the API shows it: the moderators' and its author's, on it and on the account."""
    own = _in_force(fields.records(post_view.get("labels"))) | self_labels(fields.record(post_view.get("record")))
    return own | account_labels(fields.record(post_view.get("author")))


def _in_force(labels: list[Record]) -> Labels:
    """The values that have not expired, and that their labeller has not taken back."""
    latest = {
        (str(label.get("src")), fields.name(label.get("val"))): label
        for label in sorted(labels, key=lambda label: str(label.get("cts")))
    }
    return frozenset(
        value for (_, value), label in latest.items() if value and not label.get("neg") and not _has_expired(label)
    )


def _has_expired(label: Record) -> bool:
    with suppress(InputError):
        if end := fields.time(label.get("exp")):
            return end.timestamp() < time.time()
    return False

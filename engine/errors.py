"""Mistakes a user can put right. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class WiredeskError(Exception):
    """Base of every error that a front end shows as a sentence and not as a traceback."""


class InputError(WiredeskError):
    """A file cannot be read, or a time, duration or option makes no sense."""


class QueryError(WiredeskError):
    """A query cannot be understood."""


class SettingsError(WiredeskError):
    """The settings file is missing or wrong."""


class StoreError(WiredeskError):
    """The database cannot be used."""


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """The remedy for a mistyped name: the nearest valid one, or else all of them."""
    names = sorted(valid)
    nearest = get_close_matches(wrong.lower(), names, n=1)
    return f"try '{nearest[0]}'" if nearest else f"use one of {', '.join(names)}"

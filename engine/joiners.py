"""The word joiner, which has no width. Our messages have it wherever a service would see a mention or a link."""

JOINER = "\u2060"


def without_joiners(typed: str) -> str:
    """What a user typed, without the word joiners that come along with anything copied from our messages."""
    return typed.replace(JOINER, "")

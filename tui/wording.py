"""How posts, times and counts are put into words anywhere in the terminal."""

from datetime import datetime

from engine import readable


def one_line(text: str) -> str:
    """Text from a post or file, with nothing left in it that a terminal would obey."""
    return " ".join(readable(text).split())


def byline(handle: str | None) -> str:
    return f"@{one_line(handle)}" if handle else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def clock(moment: datetime, beside: datetime | None = None) -> str:
    """The local time, with the date too unless it is the same day as `beside`."""
    local = moment.astimezone()
    same_day = beside is not None and beside.astimezone().date() == local.date()
    return f"{local:%H:%M}" if same_day else f"{local:%a} {local.day} {local:%b %Y %H:%M}"

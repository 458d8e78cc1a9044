"""Text as people are shown it."""

from engine.text.tokens import readable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def one_line(text: str) -> str:
    """The text made readable, and with every run of spaces and line ends made one space."""
    return " ".join(readable(text).split())

"""Text as people are shown it."""

from engine.text.tokens import readable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def one_line(text: str) -> str:
    """The text made readable, and with every run of spaces and line ends made one space."""
    return " ".join(readable(text).split())


def shortened(text: str, longest: int) -> str:
    """Shorten a text to one line. Its length is counted in UTF-16, as Telegram and most other services count it."""
    units = one_line(text).encode("utf-16-le", errors="replace")
    return units[: 2 * longest].decode("utf-16-le", errors="ignore") + ("…" if len(units) > 2 * longest else "")

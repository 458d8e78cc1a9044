"""How long work tells a front end where it is."""

from collections.abc import Callable

# What is being done, how much of it is done, and how much there is (None when that is unknown).
Progress = Callable[[str, int, int | None], None]


def no_progress(task: str, done: int, total: int | None) -> None:
    """Ignore progress, for callers that show none."""

"""A cache for the innermost loops, where even `lru_cache` costs too much."""

from collections.abc import Callable, Iterable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`, at the price of a dict look-up. When full, it forgets the older half."""

    def __init__(self, compute: Callable[[K], V], limit: int = 150_000) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: K) -> V:
        self._make_room()
        value = self[key] = self._compute(key)
        return value

    def learn(self, computed: Iterable[tuple[K, V]]) -> None:
        """Take values that were worked out elsewhere."""
        self._make_room()
        self.update(computed)

    def _make_room(self) -> None:
        if len(self) >= self._limit:
            for key in list(self)[: len(self) // 2]:
                self.pop(key, None)  # another thread may be doing the same

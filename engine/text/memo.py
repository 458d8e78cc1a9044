"""A cache for the innermost loops, where even `lru_cache` costs too much."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`, at the price of a dict look-up. It starts afresh when full."""

    def __init__(self, compute: Callable[[K], V], limit: int = 150_000) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value

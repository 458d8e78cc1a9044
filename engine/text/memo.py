"""A cache for the innermost loops, where even `lru_cache` costs too much."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

LIMIT = 150_000  # entries
CHECKED_EVERY = 16  # new entries


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`, at the price of a dict look-up. When full, it forgets the older half."""

    def __init__(self, compute: Callable[[K], V], limit: int = LIMIT, family: "list[Memo[K, V]] | None" = None) -> None:
        """The memos of a `family` share the limit."""
        self._compute = compute
        self._limit = limit
        self._family = [] if family is None else family
        self._family.append(self)

    def __missing__(self, key: K) -> V:
        if not len(self) % CHECKED_EVERY:
            self._make_room()
        value = self[key] = self._compute(key)
        return value

    def learn(self, computed: Iterable[tuple[K, V]]) -> None:
        """Take values that were worked out elsewhere."""
        self._make_room()
        self.update(computed)

    def _make_room(self) -> None:
        if sum(map(len, self._family)) >= self._limit:
            for memo in self._family:
                for key in list(memo)[: len(memo) // 2]:
                    memo.pop(key, None)  # another thread may be doing the same


def by_language(compute: Callable[[str, K], V], limit: int = LIMIT) -> Callable[[str], Memo[K, V]]:
    """A memo of `compute(lang, key)` for each language. A stream in forty languages takes no more room than one."""
    family: list[Memo[K, V]] = []
    return cache(lambda lang: Memo(partial(compute, lang), limit, family))

"""Greedy cover: choose, again and again, the text that says most of what has not been said yet."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from engine.text.words import words

Concept = str | tuple[str, str]  # a stem, or two stems side by side

ONE_VOICE = 0.9  # about what one newsworthy post gives a concept; only the support beyond that counts
MIN_VALUE = 0.01  # for a concept that no one else mentions, so that a handful of posts still have an order
SAID_BEFORE = 0.3  # what is left of a concept's value each time that it is used


def concepts(text: str, lang: str) -> list[Concept]:
    """The distinct stems that carry a text's subject, and its pairs of neighbouring words."""
    row = [word for word in words(text, lang) if word]
    found: list[Concept] = [word.stem for word in row if not word.is_stop]
    found += pairwise([word.stem for word in row])
    return list(dict.fromkeys(found))


def concept_values(texts: Iterable[tuple[Sequence[Concept], float]]) -> dict[Concept, float]:
    """The root of each concept's support, from some texts and their weights."""
    support: dict[Concept, float] = defaultdict(float)
    for found, weight in texts:
        for concept in found:
            support[concept] += weight
    return {concept: math.sqrt(total - ONE_VOICE) for concept, total in support.items() if total > ONE_VOICE}


class Cover:
    """Offers texts best first, given those taken so far. Of equals, the earlier comes first."""

    def __init__(self, values: Mapping[Concept, float]) -> None:
        self._values = dict(values)

    def gain(self, found: Iterable[Concept]) -> float:
        return sum([self._values.get(concept, MIN_VALUE) for concept in found])

    def take(self, found: Iterable[Concept]) -> None:
        for concept in found:
            self._values[concept] = self._values.get(concept, MIN_VALUE) * SAID_BEFORE

    def offers(self, texts: Sequence[Sequence[Concept]], priors: Sequence[float]) -> Iterator[int]:
        """The index of each text in turn. Gains only fall, so only the leader's needs working out again."""

        def entry(index: int) -> tuple[float, int]:
            return -priors[index] * self.gain(texts[index]), index

        queue = sorted(map(entry, range(len(texts))))
        while queue:
            leader = entry(heapq.heappop(queue)[1])
            if queue and leader > queue[0]:
                heapq.heappush(queue, leader)
            else:
                yield leader[1]

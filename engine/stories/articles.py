"""Weigh an article's terms by how few of the recent articles have them.

A day's feeds are on every subject at once, and share such words as a president's name and the year, which the
language at large seldom uses.
"""

import math

from msgspec import Struct

from engine.text.terms import Vector

PRIOR_ARTICLES = 200  # the first articles are weighed as if these had gone before, with none of their terms
KEPT_EACH_HOUR = 0.97  # of every count, so that it halves in a day
MIN_COUNT = 0.5


class ArticleTerms(Struct):
    """How many recent articles there have been, and how many had each term."""

    articles: float = 0.0
    counts: dict[str, float] = {}

    def weigh(self, terms: Vector) -> Vector:
        """Count an article, and return its terms at unit length."""
        counts, total = self.counts, self.articles + PRIOR_ARTICLES
        weights = {term: weight * math.log(total / (counts.get(term, 0) + 1)) for term, weight in terms.items()}
        for term in terms:
            counts[term] = counts.get(term, 0) + 1
        self.articles += 1
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def age(self, hours: float) -> None:
        kept = KEPT_EACH_HOUR ** max(hours, 0)
        self.articles *= kept
        self.counts = {term: count * kept for term, count in self.counts.items() if count * kept >= MIN_COUNT}

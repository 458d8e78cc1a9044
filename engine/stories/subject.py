"""What a story's posts in one slot have in common: their central terms, their language and their spellings."""

import math
from collections import Counter, defaultdict

from engine.stories.wordings import Wording
from engine.text.gist import Gist, Vector, dot, gist, is_keyword, terms
from engine.text.usage import Usage

KEYWORDS = 6
SAMPLE = 60  # wordings that stand for a story
KEYWORD_SAMPLE = 15


class Subject:
    def __init__(self, wordings: list[Wording]) -> None:
        """From wordings that come fittest first."""
        self._posts = [wording.post for wording in wordings[:SAMPLE]]
        self.usage = Usage([post.text for post in self._posts])
        self.lang = Counter(post.lang for post in self._posts).most_common(1)[0][0]
        centre: Vector = defaultdict(float)
        for post, fitness, _ in wordings[:SAMPLE]:
            for key, weight in gist(post.words, post.lang).vector.items():
                centre[key] += weight * fitness
        length = math.hypot(*centre.values())
        self._centre = {key: weight / length for key, weight in centre.items() if weight}

    def centrality(self, said: Gist) -> float:
        return dot(said.vector, self._centre)

    def keywords(self) -> tuple[str, ...]:
        """The most central terms, each in its commonest spelling."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for post in self._posts[:KEYWORD_SAMPLE]:
            for term in terms(post.words, post.lang):
                if is_keyword(term.word, post.lang):
                    spellings[term.key][term.word] += 1
        strongest = sorted(spellings, key=lambda key: -self._centre.get(key, 0))
        return tuple(spellings[key].most_common(1)[0][0] for key in strongest[:KEYWORDS])

"""A line as something that can be told, repeated in other words, and later denied or withdrawn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import chain, pairwise
from string import punctuation
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from engine.notices import Credit, Line
from engine.stories import facts
from engine.stories.ids import digest
from engine.stories.story import Headline
from engine.summaries.counts import counts, is_unit, toll
from engine.text.cues import Cue, word_cues
from engine.text.gist import Gist, dot, gist, terms

T = TypeVar("T")

# All the lines of a long story together hold nearly every word, so a new line is held against only some of them.
LATEST = 10
NEAREST = 2
UNSAID = 0.4  # the share of its weight that must be in none of those...
UNSAID_OLD_FIGURE = 0.6  # ...or this, if it gives a figure that has been told


class Claim(Struct, frozen=True, dict=True):
    line: Line
    lang: str
    post: str  # its key
    story: str  # its id when the claim was made
    development: int = 0
    corrects: int = 0  # the id of an earlier claim

    @classmethod
    def of(cls, headline: Headline, story: str) -> "Claim":
        post = headline.lead
        return cls(Line(headline.text, Credit.of(post)), post.lang, post.key, story, headline.development)

    @cached_property
    def id(self) -> int:
        return claim_id(self.post, self.line.text, self.corrects)

    @cached_property
    def body(self) -> str:
        return msgspec.json.encode(self).decode()

    @cached_property
    def gist(self) -> Gist:
        return gist(self.line.text, self.lang)

    @cached_property
    def fact(self) -> facts.Claim:
        return facts.Claim.of(self.gist)

    @cached_property
    def counts(self) -> dict[str, int]:
        """What it counts, as in `{"dead": 12}`."""
        return {count.measure: count.value for count in counts(self.line.text, self.lang)}

    @cached_property
    def subject(self) -> frozenset[str]:
        return frozenset(subject_terms(self.line.text, self.lang))

    @cached_property
    def labelled_figures(self) -> dict[str, set[str]]:
        """Its figures by the term on either side, for those that count nothing: `magnitude 5.8`, `4% rise`."""
        found: dict[str, set[str]] = defaultdict(set)
        chunks = [  # without "14th hour", which only says that time has passed
            "" if is_unit(after.strip(punctuation), self.lang) else chunk
            for chunk, after in pairwise([*self.line.text.split(), ""])
        ]
        for first, second in pairwise(gist(chunk, self.lang) for chunk in chunks):
            for figure, label in ((first, second), (second, first)):
                if figure.figures and not label.figures:
                    for term in label.vector.keys() & self.subject:
                        found[term] |= figure.figures
        return found

    @property
    def posted_at(self) -> float:
        return moment.timestamp() if (moment := self.line.credit.posted_at) else 0.0

    def repeats(self, earlier: "Claim") -> bool:
        if self.post == earlier.post or (self.development and self.development == earlier.development):
            return True
        return facts.repeated(self.gist, [earlier.fact]) is not None


def claim_id(post: str, text: str, corrects: int = 0) -> int:
    return digest(f"{post} {corrects} {text}")


def subject_terms(text: str, lang: str) -> list[str]:
    """In order, without figures or words such as `say` and `deny`, and with one term for `killed` and `deaths`."""
    found = (term for term in terms(text, lang) if not term.word[0].isdigit())
    return [
        toll(word, lang) or key for key, _, word in found if not word_cues(word, lang) & (Cue.QUALIFIER | Cue.NUMBER)
    ]


def adds_to(claim: Claim, said: list[Claim]) -> bool:
    """Whether a line is more than a new mixture of what has been said of its story, which comes newest first."""
    known = {count for earlier in said for count in earlier.counts.items()}
    if not said or not known.issuperset(claim.counts.items()):
        return True
    nearest = nlargest(NEAREST, said, key=lambda earlier: dot(claim.gist.vector, earlier.gist.vector))
    used = {term for earlier in (*nearest, *said[:LATEST]) for term in earlier.gist.vector}
    unsaid = sum(weight**2 for term, weight in claim.gist.vector.items() if term not in used)
    return unsaid >= (UNSAID_OLD_FIGURE if claim.counts else UNSAID)


@lru_cache(maxsize=50_000)  # every round reads them all, and most were read in the last
def decode(body: bytes) -> Claim:
    return msgspec.json.decode(body, type=Claim)


class TermIndex(Generic[T]):
    """Finds the few things that share terms with a text, among many that do not."""

    def __init__(self, things: Iterable[T], keys: Callable[[T], Iterable[str]]) -> None:
        self._things = list(things)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for number, thing in enumerate(self._things):
            for term in keys(thing):
                self._by_term[term].append(number)

    def sharing(self, keys: Iterable[str], least: float) -> list[T]:
        """In the order in which they were given."""
        shared = Counter(chain.from_iterable(self._by_term.get(term, ()) for term in keys))
        return [self._things[number] for number in sorted(n for n, count in shared.items() if count >= least)]

"""The lines that each reader has been sent, so that none is repeated and each can be corrected."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from engine.facts import repeats
from engine.facts.claims import Claim, claim_of
from engine.facts.repeats import SAME_FACT_TRANSLATED
from engine.facts.standing import Standing, standing_of
from engine.facts.subjects import background_of
from engine.facts.urgency import weighty_kinds
from engine.ids import digest
from engine.notices import Credit, Line
from engine.stories.models import Headline
from engine.times import DAY

T = TypeVar("T")

REMEMBERED_SECONDS = 3 * DAY  # longer than the tracker keeps a silent story


class SentLine(Struct, frozen=True, dict=True):
    """A line that can be sent to a chat. The database stores these under their field names."""

    line: Line
    lang: str
    post: str  # its key
    story: str  # its id when the claim was made
    development: int = 0
    corrects: int = 0  # the id of an earlier claim
    standing: Standing = Standing.NONE  # of its source

    @classmethod
    def of(cls, headline: Headline, story: str) -> "SentLine":
        post = headline.lead
        standing = standing_of(post)
        return cls(Line(headline.text, Credit.of(post)), post.lang, post.key, story, headline.development, 0, standing)

    @cached_property
    def id(self) -> int:
        return line_id(self.post, self.line.text, self.corrects)

    @cached_property
    def body(self) -> str:
        return msgspec.json.encode(self).decode()

    @cached_property
    def claim(self) -> "Claim":
        return claim_of(self.line.text, self.lang)

    @cached_property
    def posted_at(self) -> float:
        return moment.timestamp() if (moment := self.line.credit.posted_at) else 0.0

    def repeats(self, earlier: "SentLine") -> bool:
        if self.post == earlier.post:
            return True
        if weighty_kinds(self.claim.keys) - earlier.claim.keys:
            return False
        if self.development and self.development == earlier.development:
            return True
        return repeats.find_repeat(self.claim.features, [earlier.claim.key]) is not None


def line_id(post: str, text: str, corrects: int = 0) -> int:
    return digest(f"{post} {corrects} {text}")


@lru_cache(maxsize=50_000)  # every round reads them all, and most were read in the last
def decode_line(body: bytes) -> SentLine:
    return msgspec.json.decode(body, type=SentLine)


class TermIndex(Generic[T]):
    """Finds the few things that share terms with a text, among many that do not."""

    def __init__(self, things: Iterable[T], keys: Callable[[T], Iterable[str]]) -> None:
        self._things = list(things)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for number, thing in enumerate(self._things):
            for term in keys(thing):
                self._by_term[term].append(number)

    def sharing(self, keys: Iterable[str], least: float) -> list[T]:
        """The things that have at least so many of these keys, in the order in which they were given."""
        shared = Counter(chain.from_iterable(self._by_term.get(term, ()) for term in keys))
        return [self._things[number] for number in sorted(n for n, count in shared.items() if count >= least)]


class SentHistory:
    """A snapshot of the lines sent to each reader.

    It is looked up by line, so many chats cost little more than one.
    """

    def __init__(
        self,
        claims: Iterable[SentLine],
        readers_of: Callable[[int], frozenset[int]],
        story_id: Callable[[str], str],
        deleted: Iterable[tuple[int, SentLine]] = (),
    ) -> None:
        self.story_id = cache(story_id)  # gives the id that a story has now
        self.readers_of = cache(readers_of)  # of a claim, by its id
        self.claims = sorted(claims, key=lambda claim: -claim.posted_at)
        self.deleted: dict[int, list[tuple[int, SentLine]]] = defaultdict(list)  # by reader, with their stored ids
        for number, claim in deleted:
            for reader in self.readers_of(number):
                self.deleted[reader].append((number, claim))
        self._index = TermIndex(self.claims, _keys)
        self._by_story: dict[str, list[SentLine]] = defaultdict(list)
        self._corrections: dict[int, list[int]] = defaultdict(list)
        for claim in self.claims:
            self._by_story[self.story_id(claim.story)].append(claim)
            self._corrections[claim.corrects].append(claim.id)
        self.background = cache(lambda story: background_of([each.claim.subject for each in self._by_story[story]]))
        self._hearers: dict[int, frozenset[int]] = {}

    def has_heard(self, reader: int, claim: SentLine) -> bool:
        """Whether this reader was sent this fact, in any wording."""
        if claim.id not in self._hearers:
            terms = claim.claim.features.vector
            alike = self._index.sharing(terms, SAME_FACT_TRANSLATED * len(terms)) + self._index.sharing(
                _names(claim), 1
            )
            self._hearers[claim.id] = self._readers_of_any(earlier.id for earlier in alike if claim.repeats(earlier))
        return reader in self._hearers[claim.id]

    def has_had_post(self, reader: int, claim: SentLine) -> bool:
        return reader in self._readers_of_any(same.id for same in self._index.sharing([claim.post], 1))

    def has_had_any(self, reader: int, developments: Iterable[int]) -> bool:
        lines = self._index.sharing(map(_development_key, developments), 1)
        return any(reader in self.readers_of(line.id) for line in lines)

    def has_had_correction(self, reader: int, claim: SentLine) -> bool:
        return reader in self._readers_of_any(self._corrections.get(claim.id, ()))

    def like(self, claim: SentLine, reader: int) -> list[SentLine]:
        """The lines that a reader has been sent and that share a term with this one, the newest first."""
        return [
            each for each in self._index.sharing(claim.claim.features.vector, 1) if reader in self.readers_of(each.id)
        ]

    def of_reader(self, reader: int) -> list[SentLine]:
        """The lines that a reader has been sent, the newest first."""
        return [claim for claim in self.claims if reader in self.readers_of(claim.id)]

    def of_story(self, reader: int, story: str) -> list[SentLine]:
        return [claim for claim in self._by_story.get(story, ()) if reader in self.readers_of(claim.id)]

    def _readers_of_any(self, claims: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*map(self.readers_of, claims))


def _names(claim: SentLine) -> list[str]:
    """The keys for a line's post and its development, spelled unlike any term."""
    return [claim.post, _development_key(claim.development)] if claim.development else [claim.post]


def _development_key(development: int) -> str:
    return f"development {development}"


def _keys(claim: SentLine) -> list[str]:
    return [*claim.claim.features.vector, *_names(claim)]


class ToldInMemory:
    """What one reader has been told, for a reader that the database keeps no record of."""

    def __init__(self, reader: int, story_id: Callable[[str], str]) -> None:
        self._reader, self._story_id = reader, story_id
        self._told: deque[tuple[float, SentLine]] = deque()
        self._history: SentHistory | None = None

    def add(self, claims: Iterable[SentLine], now: float) -> None:
        """Note some lines, and forget those that the bot would have forgotten."""
        self._told.extend((now, claim) for claim in claims)
        while self._told and self._told[0][0] < now - REMEMBERED_SECONDS:
            self._told.popleft()
        self._history = None

    def history(self) -> SentHistory:
        if self._history is None:
            told = {claim.id: claim for _, claim in self._told}
            readers = {True: frozenset([self._reader]), False: frozenset[int]()}
            self._history = SentHistory(told.values(), lambda line: readers[line in told], self._story_id)
        return self._history

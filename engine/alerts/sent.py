"""The lines that each destination has been sent, so that none is repeated and each can be corrected."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache, partial
from itertools import chain
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from engine.alerts.destinations import current_story
from engine.facts import repeats
from engine.facts.claims import Claim
from engine.facts.repeats import SAME_FACT
from engine.ids import digest
from engine.notices import Credit, Line
from engine.store import destinations, outbox, problems, sent_lines
from engine.store.database import transaction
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

    @classmethod
    def of(cls, headline: Headline, story: str) -> "SentLine":
        post = headline.lead
        return cls(Line(headline.text, Credit.of(post)), post.lang, post.key, story, headline.development)

    @cached_property
    def id(self) -> int:
        return line_id(self.post, self.line.text, self.corrects)

    @cached_property
    def body(self) -> str:
        return msgspec.json.encode(self).decode()

    @cached_property
    def claim(self) -> "Claim":
        return Claim(self.line.text, self.lang)

    @property
    def posted_at(self) -> float:
        return moment.timestamp() if (moment := self.line.credit.posted_at) else 0.0

    def repeats(self, earlier: "SentLine") -> bool:
        if self.post == earlier.post or (self.development and self.development == earlier.development):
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
    """A snapshot of the lines sent to each destination.

    It is looked up by line, so many chats cost little more than one.
    """

    def __init__(self, db: Database) -> None:
        self.story_id = cache(partial(current_story, db))
        self.destinations_of = cache(partial(sent_lines.destinations_of, db))  # of a claim, by its id
        self.claims: list[SentLine] = []  # the newest first
        self.deleted: dict[int, list[tuple[int, SentLine]]] = defaultdict(list)  # by destination, with their stored ids
        for number, body, is_deleted in sent_lines.all_lines(db):
            if not (
                claim := problems.decoded(
                    db, decode_line, body, f"record of sent line {number}", "it may be sent again"
                )
            ):
                continue
            if not is_deleted:
                self.claims.append(claim)
                continue
            for destination_id in self.destinations_of(number):
                self.deleted[destination_id].append((number, claim))
        self.claims.sort(key=lambda claim: -claim.posted_at)
        self._index = TermIndex(self.claims, _keys)
        self._by_story: dict[str, list[SentLine]] = defaultdict(list)
        self._corrections: dict[int, list[int]] = defaultdict(list)
        for claim in self.claims:
            self._by_story[self.story_id(claim.story)].append(claim)
            self._corrections[claim.corrects].append(claim.id)
        self._hearers: dict[int, frozenset[int]] = {}

    def has_heard(self, destination: int, claim: SentLine) -> bool:
        """Whether this destination was sent this fact, in any wording."""
        if claim.id not in self._hearers:
            terms = claim.claim.features.vector
            alike = self._index.sharing(terms, SAME_FACT * len(terms)) + self._index.sharing(_names(claim), 1)
            self._hearers[claim.id] = self._destinations_of_any(
                earlier.id for earlier in alike if claim.repeats(earlier)
            )
        return destination in self._hearers[claim.id]

    def has_had_post(self, destination: int, claim: SentLine) -> bool:
        return destination in self._destinations_of_any(same.id for same in self._index.sharing([claim.post], 1))

    def has_had_correction(self, destination: int, claim: SentLine) -> bool:
        return destination in self._destinations_of_any(self._corrections.get(claim.id, ()))

    def of_story(self, destination: int, story: str) -> list[SentLine]:
        return [claim for claim in self._by_story.get(story, ()) if destination in self.destinations_of(claim.id)]

    def _destinations_of_any(self, claims: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*map(self.destinations_of, claims))


def record_sent(db: Database, destination: int, claims: list[SentLine], now: float) -> None:
    """Record that a destination has been sent some lines. The caller holds a transaction."""
    sent_lines.add_lines(db, ((claim.id, claim.post, claim.body) for claim in claims))
    sent_lines.add(db, destination, (claim.id for claim in claims), now)
    destinations.raise_revision(db, destination)


def forget_old(db: Database, now: float) -> None:
    """Forget what is old. A deleted post's words go at once, though a quiet chat has still to hear of it."""
    with transaction(db):
        sent_lines.forget(db, now - REMEMBERED_SECONDS)
        sent_lines.erase_deleted(db)
    outbox.erase_deleted(db)


def _names(claim: SentLine) -> list[str]:
    """The keys for a line's post and its development, spelled unlike any term."""
    return [claim.post, f"development {claim.development}"] if claim.development else [claim.post]


def _keys(claim: SentLine) -> list[str]:
    return [*claim.claim.features.vector, *_names(claim)]

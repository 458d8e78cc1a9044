"""What every destination has been told. It is looked up by claim, so a thousand chats cost little more than one."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial

from sqlite_utils import Database

from engine.alerts.claims import Claim, TermIndex, decode
from engine.alerts.destination import current_story
from engine.store import destinations, letters, problems, told
from engine.store.database import transaction
from engine.stories.facts import SAME_FACT
from engine.times import DAY

REMEMBERED = 3 * DAY  # longer than the tracker keeps a silent story


class Memory:
    """As it stood when the round began."""

    def __init__(self, db: Database) -> None:
        self.story_id = cache(partial(current_story, db))
        self.readers = cache(partial(told.readers, db))  # of a claim, by its id
        self.claims: list[Claim] = []  # the newest first
        self.deleted: dict[int, list[tuple[int, Claim]]] = defaultdict(list)  # by destination, with their stored ids
        for number, body, is_deleted in told.claims(db):
            if not (
                claim := problems.decoded(db, decode, body, f"record of sent line {number}", "it may be sent again")
            ):
                continue
            if not is_deleted:
                self.claims.append(claim)
                continue
            for reader in self.readers(number):
                self.deleted[reader].append((number, claim))
        self.claims.sort(key=lambda claim: -claim.posted_at)
        self._index = TermIndex(self.claims, _keys)
        self._by_story: dict[str, list[Claim]] = defaultdict(list)
        self._corrections: dict[int, list[int]] = defaultdict(list)
        for claim in self.claims:
            self._by_story[self.story_id(claim.story)].append(claim)
            self._corrections[claim.corrects].append(claim.id)
        self._hearers: dict[int, frozenset[int]] = {}

    def has_heard(self, destination: int, claim: Claim) -> bool:
        """In these words or in others."""
        if claim.id not in self._hearers:
            terms = claim.gist.vector
            alike = self._index.sharing(terms, SAME_FACT * len(terms)) + self._index.sharing(_names(claim), 1)
            self._hearers[claim.id] = self._readers_of(earlier.id for earlier in alike if claim.repeats(earlier))
        return destination in self._hearers[claim.id]

    def has_had_post(self, destination: int, claim: Claim) -> bool:
        return destination in self._readers_of(same.id for same in self._index.sharing([claim.post], 1))

    def has_had_correction(self, destination: int, claim: Claim) -> bool:
        return destination in self._readers_of(self._corrections.get(claim.id, ()))

    def of_story(self, destination: int, story: str) -> list[Claim]:
        return [claim for claim in self._by_story.get(story, ()) if destination in self.readers(claim.id)]

    def _readers_of(self, claims: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*map(self.readers, claims))


def remember(db: Database, destination: int, claims: list[Claim], now: float) -> None:
    """Inside a transaction."""
    told.add_claims(db, ((claim.id, claim.post, claim.body) for claim in claims))
    told.add(db, destination, (claim.id for claim in claims), now)
    destinations.raise_revision(db, destination)


def tidy(db: Database, now: float) -> None:
    """Forget what is old. A deleted post's words go at once, though a quiet chat has still to hear of it."""
    with transaction(db):
        told.forget(db, now - REMEMBERED)
        told.erase_deleted(db)
    letters.erase_deleted(db)


def _names(claim: Claim) -> list[str]:
    """Its post and its development, spelled unlike any term."""
    return [claim.post, f"development {claim.development}"] if claim.development else [claim.post]


def _keys(claim: Claim) -> list[str]:
    return [*claim.gist.vector, *_names(claim)]

"""Keep the record of what each destination has been sent."""

from collections.abc import Collection
from functools import partial

from sqlite_utils import Database

from engine.alerts.destinations import Destination, current_story
from engine.notices import Bulletin
from engine.store import destinations, outbox, problems, sent_lines
from engine.store.database import transaction
from engine.telling.bulletins import BulletinBuilder
from engine.telling.reader import Subscription
from engine.telling.sent import REMEMBERED_SECONDS, SentHistory, SentLine, decode_line


def load_history(db: Database) -> SentHistory:
    standing, deleted = [], []
    for number, body, is_deleted in sent_lines.all_lines(db):
        if claim := problems.decoded(db, decode_line, body, f"record of sent line {number}", "it may be sent again"):
            if is_deleted:
                deleted.append((number, claim))
            else:
                standing.append(claim)
    return SentHistory(standing, partial(sent_lines.destinations_of, db), partial(current_story, db), deleted)


def post_bulletin(
    db: Database, destination: Destination, builder: BulletinBuilder, bulletin: Bulletin, now: float
) -> bool:
    """Put a bulletin in the outbox and record it as told, inside the caller's transaction.

    Returns False, and does neither, if the destination has meanwhile been removed or told something else.
    """
    if destinations.revision(db, destination.id) != destination.revision:
        return False
    if builder:
        outbox.add(db, destination.id, bulletin)
        record_sent(db, destination.id, builder.claims, now)
        sent_lines.remove(db, destination.id, builder.deleted)
    return True


def record_sent(db: Database, destination: int, claims: list[SentLine], now: float) -> None:
    """Record that a destination has been sent some lines. The caller holds a transaction."""
    sent_lines.add_lines(db, ((claim.id, claim.post, claim.body) for claim in claims))
    sent_lines.add(db, destination, (claim.id for claim in claims), now)
    destinations.raise_revision(db, destination)


def record_told_until(db: Database, destination: int, subscriptions: Collection[Subscription], until: float) -> None:
    """Record how far some subscriptions have been told. The caller holds a transaction."""
    destinations.update_subscriptions(db, (each.id for each in subscriptions if not each.story), told_until=until)
    if any(each.story for each in subscriptions):
        destinations.update(db, destination, told_until=until)


def forget_old(db: Database, now: float) -> None:
    """Forget what is old. A deleted post's words go at once, though a quiet chat has still to hear of it."""
    with transaction(db):
        sent_lines.forget(db, now - REMEMBERED_SECONDS)
        sent_lines.erase_deleted(db)
    outbox.erase_deleted(db)

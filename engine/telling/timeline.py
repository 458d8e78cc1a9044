"""Play some posts to a subscriber with the default settings, and list what the bot would tell them."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from engine.facts.analysis import REPORT
from engine.facts.citation import Citation
from engine.facts.corrections import Change
from engine.ids import format_id, parse_id
from engine.notices import Occasion
from engine.placements import Placement, Successors, id_at
from engine.post import Post
from engine.query import Query
from engine.settings import Settings
from engine.telling.breaking import CHECK_SECONDS, next_alert
from engine.telling.bulletins import BulletinBuilder
from engine.telling.reader import Reader, Subscription
from engine.telling.sent import ToldInMemory
from engine.telling.slots import ClosedSlots
from engine.telling.turning_points import RecentReports, TurningPoint
from engine.times import DAY, UNDATED, slot_start, to_datetime

_RELATIONS = {Change.DENIED: "denies", Change.FIGURE: "updates"}


@dataclass(frozen=True, slots=True)
class ToldLine:
    """One line of a timeline."""

    at: datetime | None  # when it would go out; None for posts without a time
    story_id: str
    headline: str
    lead: Post  # whose words these are
    relation: str
    about: Post | None  # the lead of the line that it corrects
    earlier: str | None  # the words of that line
    urgent: bool

    def to_json(self) -> dict[str, Any]:
        return {
            "at": self.at and self.at.isoformat(),
            "story_id": self.story_id,
            "headline": self.headline,
            "lead_post_id": self.lead.id,
            "relation": self.relation,
            "about": self.about and self.about.id,
            "urgent": self.urgent,
            "author": Citation.of(self.lead).author,
            "url": self.lead.link,
        }


def tell(placements: list[Placement], successors: Successors, query: Query, settings: Settings) -> Iterator[ToldLine]:
    """Tell placements that come in time order, by a clock that runs from the first to the close of the last slot."""
    matching, slot = [each for each in placements if query.matches(each.post)], settings.slot_seconds
    subscriber = _Subscriber(placements, matching, successors, query, settings)
    # A slot without any of these posts may still have merged stories, so the one before each is closed too.
    starts = {slot_start(each.post.at, slot) for each in placements}
    closes = {start + slot for start in starts} | {start for start in starts if start > UNDATED}
    arrivals: dict[int, list[Placement]] = defaultdict(list)
    for each in matching:
        if each.news >= REPORT and each.post.at > UNDATED:
            arrivals[math.ceil(each.post.at / CHECK_SECONDS) * CHECK_SECONDS].append(each)
    recent = RecentReports()
    for now in sorted(closes | arrivals.keys()):
        if now in closes:
            yield from subscriber.close_slot(now)
        if [each for each in arrivals.get(now, ()) if recent.add(each)]:
            yield from subscriber.check(recent.turning_points(now), now)


class _Subscriber:
    """Stands in for the bot's record of what a chat has been sent."""

    def __init__(
        self,
        placements: list[Placement],
        matching: list[Placement],
        successors: Successors,
        query: Query,
        settings: Settings,
    ) -> None:
        self._placements, self._successors, self._settings = placements, successors, settings
        self._query, self._matching = str(query), matching
        self._reader = Reader(0, (Subscription(0, self._query, UNDATED),))
        self._posts = {each.post.original.key: each.post.original for each in placements}
        self._told = ToldInMemory(self._reader.id, self._story_id)
        self._alerted: list[float] = []
        self._closed_until = UNDATED

    def close_slot(self, end: float) -> Iterator[ToldLine]:
        start = end - self._settings.slot_seconds
        self._closed_until = end
        self._told.add((), end)
        placements, matching = (
            _between(each, start - self._settings.slot_seconds, end) for each in (self._placements, self._matching)
        )
        slots = ClosedSlots(
            self._settings, placements, self._successors, self._told.history(), {self._query: matching}, start, end
        )
        yield from self._record(slots.write(self._reader, Occasion.SLOT, start, start), end, urgent=False)

    def check(self, points: list[TurningPoint], now: float) -> Iterator[ToldLine]:
        spent = {self._query: len(self._alerted) - bisect_right(self._alerted, now - DAY)}
        if alert := next_alert(
            self._reader, {self._query: points}, self._told.history(), spent, now, self._settings.language
        ):
            self._alerted.append(now)
            yield from self._record(alert.builder, now, urgent=True)

    def _story_id(self, story: str) -> str:
        return format_id(id_at(parse_id(story), self._successors, self._closed_until))

    def _record(self, builder: BulletinBuilder, now: float, *, urgent: bool) -> Iterator[ToldLine]:
        self._told.add(builder.claims, now)
        bulletin, at = builder.bulletin(Occasion.SLOT, now, now), to_datetime(now)
        for item in bulletin.items:
            for line in item.lines:
                yield ToldLine(at, item.story, line.text, self._posts[line.credit.post], "new", None, None, urgent)
        for correction in bulletin.corrections:
            if later := correction.line:
                lead, about = self._posts[later.credit.post], self._posts[correction.earlier.post]
                relation = _RELATIONS[correction.change]
                yield ToldLine(at, correction.story, later.text, lead, relation, about, correction.earlier_text, urgent)


def _between(placements: list[Placement], start: float, end: float) -> list[Placement]:
    first, last = (bisect_left(placements, at, key=lambda placement: placement.post.at) for at in (start, end))
    return placements[first:last]

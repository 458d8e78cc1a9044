"""Answers for someone who asks now. These read every timeline, and may take seconds."""

import dataclasses
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from engine.alerts.beats import DEEPEST_RANK, Lead, parsed
from engine.alerts.claims import Claim
from engine.alerts.destination import Destination
from engine.alerts.notices import Bulletin, Occasion
from engine.alerts.slots import LINES
from engine.desk import WHOLE_PERIOD, Desk
from engine.errors import InputError
from engine.query import Query
from engine.settings import Settings
from engine.sources.health import Status
from engine.sources.wire import Wire
from engine.store.stored import Store
from engine.stories.dossier import Dossier
from engine.summaries.summary import Fetched, Summary
from engine.times import ALL_TIME, Period, to_datetime


class Answer(NamedTuple):
    bulletin: Bulletin
    claims: list[Claim]
    fetched: Sequence[Fetched]


class Lookups:
    """Each call opens the database for itself, so any thread may make one."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self._path, self._settings = path, settings

    def headlines(
        self, destination: Destination, text: str, spans: Sequence[float], is_new: bool, now: float
    ) -> Answer:
        """The top stories of the first span that has any. Without a query, those of the subscriptions.

        A query that is new is always fetched: it is being collected, but nothing may have come yet.
        """
        queries = [text] if text else [subscription.query for subscription in destination.subscriptions]
        query = Query(tuple(alternative for each in queries for alternative in parsed(each).alternatives))
        fetched = self._fetch(query, _last(spans[-1], now), always=is_new) if text else []
        if any(source.posts for source in fetched):
            self._find_fetched_stories()
        with Desk.open(self._path, self._settings) as desk:
            for span in spans:
                if leads := _top(desk, destination, query, _last(span, now), [] if text else queries):
                    break
        items = tuple(lead.item for lead in leads)
        bulletin = Bulletin(Occasion.ASKED, destination.preferences.tzinfo.key, now - span, now, items)
        return Answer(bulletin, [claim for lead in leads for claim in lead.claims], fetched)

    def summary(self, text: str, span: float | None, keywords: int, now: float) -> Summary:
        query, period = Query.parse(text), _last(span, now) if span else ALL_TIME
        fetched = self._fetch(query, period)
        with Desk.open(self._path, self._settings) as desk:
            return dataclasses.replace(desk.summarize(query, period, keywords=keywords), fetched=tuple(fetched))

    def story(self, story_id: str) -> Dossier:
        with Desk.open(self._path, self._settings) as desk:
            try:
                dossier = desk.story(story_id)
            except InputError:
                raise InputError(f"There is no story '{story_id[:40]}'; each one's id is under its headline.") from None
        _ = dossier.timeline  # written here, and not by whoever reads it first
        return dossier

    def status(self) -> Status:
        with Wire(self._path, self._settings) as wire:
            return wire.status()

    def _fetch(self, query: Query, period: Period, *, always: bool = False) -> list[Fetched]:
        with Wire(self._path, self._settings) as wire:
            return wire.fetch(query) if always or wire.needs_fetching(query, period) else []

    def _find_fetched_stories(self) -> None:
        from engine.sources.running import find_history_stories

        with closing(Store(self._path)) as store:
            find_history_stories(store.db, self._path, self._settings.slot_seconds)


def _last(span: float, now: float) -> Period:
    return Period(to_datetime(max(now - span, 0)))


def _top(desk: Desk, destination: Destination, query: Query, period: Period, subscriptions: list[str]) -> list[Lead]:
    leads: list[Lead] = []
    for story in desk.stories(query, period, slot=WHOLE_PERIOD, top=DEEPEST_RANK):
        lead = Lead.of(story)
        claims = [claim for claim in lead.claims if destination.taste.admits(claim.lang, claim.line.credit.author)]
        if claims and story.id not in destination.muted_stories:
            matched = tuple(each for each in subscriptions if any(map(parsed(each).matches, story.posts)))
            item = replace(lead.item, lines=tuple(claim.line for claim in claims[:LINES]), matched=matched)
            leads.append(Lead(item, tuple(claims[:LINES])))
        if len(leads) == destination.preferences.headlines:
            break
    return leads

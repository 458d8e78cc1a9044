"""Write a reader's alert for the largest turning point that is news to them."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.facts.urgency import RECALLED_SECONDS, read_happenings
from engine.stories.models import Story
from engine.telling.bulletins import BulletinBuilder
from engine.telling.reader import Reader
from engine.telling.sent import SentHistory
from engine.telling.turning_points import TurningPoint

CHECK_SECONDS = 3  # between one look for turning points and the next


class Alert(NamedTuple):
    """A bulletin of one turning point."""

    builder: BulletinBuilder
    query: str  # the subscription that it counts against
    story: Story


def next_alert(
    reader: Reader,
    points: Mapping[str, list[TurningPoint]],
    history: SentHistory,
    spent: Mapping[str, int],
    now: float,
    desk_language: str | None,
) -> Alert | None:
    """A reader's next alert, given each subscription's turning points and its number of alerts in the last day."""
    allowed = [
        (point, query)
        for query in points
        if spent.get(query, 0) < reader.alerts_a_day
        for point in points[query]
        if not point.is_only_a_correction or history.has_had_any(reader.id, point.placements[-1].verdict.denies)
    ]
    told = history.of_reader(reader.id) if allowed else []
    lately = [
        read_happenings(claim.line.text, claim.lang).terms for claim in told if claim.posted_at > now - RECALLED_SECONDS
    ]
    language = reader.post_filter.reading_language(desk_language)
    for point, query in sorted(allowed, key=lambda each: -each[0].accounts):
        if not (point.is_only_a_correction or point.is_new_after(lately)) or not (story := point.story(language)):
            continue
        builder = BulletinBuilder(reader, history)
        builder.add_turning_point(story, point.placements, only_as_correction=point.is_only_a_correction)
        if builder:
            builder.name_matches({each: {point.story_id for point in found} for each, found in points.items()})
            return Alert(builder, query, story)
    return None

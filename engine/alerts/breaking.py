"""Alert each destination to a turning point, without waiting for its slot to close."""

from collections import Counter
from functools import cache, partial

from sqlite_utils import Database

from engine import ids
from engine.alerts.destinations import active_destinations
from engine.alerts.sent import load_history, post_bulletin
from engine.facts.analysis import REPORT
from engine.language_choice import desk_language
from engine.notices import Occasion
from engine.settings import Settings
from engine.store import outbox, sent_lines, stories
from engine.store.database import transaction
from engine.store.destinations import Audience
from engine.telling.breaking import next_alert
from engine.telling.rankings import RankingKey, sort_by_query
from engine.telling.turning_points import WINDOW_SECONDS, RecentReports
from engine.times import DAY


def publish(db: Database, settings: Settings, now: float, audience: Audience = Audience.EVERYONE) -> int:
    """Put an alert in the outbox for each destination that has not heard of a turning point, and return how many."""
    waiting = outbox.waiting(db)
    listening = [
        destination
        for destination in active_destinations(db, audience)
        if destination.preferences.breaking
        and destination.is_listening(now, breaking=True)
        and waiting.get(destination.id, 0) <= 1  # more means that nothing is getting through
    ]
    if not listening or not (recent := stories.live_reports(db, now - WINDOW_SECONDS, REPORT)):
        return 0
    matching = sort_by_query(recent, (each.query for destination in listening for each in destination.subscriptions))
    points_of = cache(lambda key: RecentReports(filter(key.admits, matching.get(key.query, ()))).turning_points(now))
    history, alerts = cache(partial(load_history, db)), []
    for destination in listening:
        reader = destination.reader
        points = {each.query: points_of(RankingKey.of(reader, each, 0)) for each in reader.subscriptions}
        if any(points.values()):
            spent = Counter(sent_lines.alerted_queries(db, reader.id, now - DAY))
            if alert := next_alert(reader, points, history(), spent, now, desk_language(settings, db)):
                alerts.append((destination, alert))
    with transaction(db):
        for destination, (builder, query, story) in alerts:
            bulletin = builder.bulletin(Occasion.BREAKING, now - WINDOW_SECONDS, now)
            if post_bulletin(db, destination, builder, bulletin, now):
                sent_lines.add_alert(db, destination.id, query, ids.parse_id(story.id), now)
    return len(alerts)

import pytest

from engine import Query
from engine.alerts.destinations import ChatAddress
from engine.notices import Outage, Recovery
from engine.sources.bluesky import BlueskySettings
from engine.sources.mastodon import MastodonSettings
from engine.sources.registry import name_sources
from engine.sources.x import XSettings
from engine.status import State
from engine.store import sources
from tests.builders import post
from tests.engine.alerts.day import ME, Day
from tests.engine.alerts.news import FERRY, REPORTS

NOWHERE = "http://127.0.0.1:9"
SOURCES = (
    BlueskySettings(name="sky", url=NOWHERE),
    MastodonSettings(name="town", url=NOWHERE),
    XSettings(name="paid", url=NOWHERE, token="secret"),
)
IDS = {identity.name: identity.id for identity in name_sources(SOURCES)}


@pytest.fixture
def day(tmp_path):
    with Day(tmp_path / "desk.db", sources=SOURCES) as day:
        day.subscribe("ferry")
        day.subscribe("tram", place=ChatAddress(8))
        day.subscribe("from:ann.bsky.social", place=ChatAddress(9))
        day.collect(post(FERRY, source="mastodon"), post(REPORTS[0], source="bluesky"))
        yield day


def notices(day, minute):
    day.close_slots(minute)
    day.run(day.alerts.publish_outages(day.now))
    return day.delivered()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("#ferry", [("sky", False), ("town", False), ("paid", False)]),
        ("ferry", [("sky", False), ("town", True), ("paid", False)]),
        ("from:ann@town.example", [("town", False)]),
        ("from:ann", [("paid", False)]),
    ],
)
def test_which_sources_collect_a_query(day, query, expected):
    assert day.run(day.alerts.coverage(Query.parse(query))) == expected


def test_a_main_source_that_is_down_for_ten_minutes_is_told_once_and_so_is_its_return(day):
    sources.fail(day.db, IDS["town"], State.UNREACHABLE, "it does not answer", day.now, None)
    assert notices(day, 9) == {}
    [(place, [outage])] = notices(day, 10).items()
    assert (place, outage.source, outage.queries, outage.reason) == (ME, "town", ("ferry",), "it does not answer")
    assert notices(day, 30) == {}
    sources.succeed(day.db, IDS["town"], State.OK, day.now)
    assert notices(day, 31) == {ME: [Recovery("town")]}
    assert notices(day, 32) == {}


def test_a_spent_cap_is_told_at_once_to_every_chat_that_it_collects_for(day):
    sources.fail(day.db, IDS["paid"], State.OUT_OF_CREDIT, "today's cap is spent", day.now, None)
    told = notices(day, 1)
    assert {place: [type(notice) for notice in told[place]] for place in told} == {
        ME: [Outage],
        ChatAddress(8): [Outage],
    }
